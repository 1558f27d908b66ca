"""A fighter's fields and conditions as two boxes of a form, one to a line."""

from msgspec.structs import replace

from pbp.common.form_values import Form, lines_in
from pbp.common.refusal import Refusal
from pbp.common.words import quoted
from pbp.rules.setup.model import Fighter, mistakes_in_sheet
from pbp.rules.sheets.fields import checked_conditions, checked_pairs, name_and_value


def living_fields(fighter: Fighter, prefix: str) -> dict[str, str]:
    return {
        f"{prefix}fields": "\n".join(f"{name} = {value}" for name, value in fighter.fields.items()),
        f"{prefix}conditions": "\n".join(fighter.conditions),
    }


def with_living_from(form: Form, prefix: str, fighter: Fighter) -> Fighter:
    with mistakes_in_sheet(fighter, "fields"):
        fields = checked_pairs([_field(line) for line in lines_in(form.get(f"{prefix}fields", ""))])
    with mistakes_in_sheet(fighter, "conditions"):
        conditions = checked_conditions(lines_in(form.get(f"{prefix}conditions", "")))
    return replace(fighter, fields=fields, conditions=conditions)


def _field(line: str) -> tuple[str, str]:
    if not (found := name_and_value(line)):
        raise Refusal(f"{quoted(line)} needs = and a value, like “HP = 12/20”.")
    return found
