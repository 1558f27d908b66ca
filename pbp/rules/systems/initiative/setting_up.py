"""The section of a set-up for a fight in turn order."""

from collections.abc import Callable

from msgspec.structs import replace

from pbp.common.form_values import Form, filled_in, lines_in
from pbp.common.refusal import Mistake, Refusal, mistakes_at
from pbp.common.words import exact_name, quoted
from pbp.rules.setup.model import Setup
from pbp.rules.system_interface.setting_up import FighterKey, FormField, Preset, SettingUp
from pbp.rules.systems.initiative.formula import checked_roll
from pbp.rules.systems.initiative.health import checked_field
from pbp.rules.systems.initiative.state import InitiativeRules, Score
from pbp.rules.verbs.inputs import Input

_FIXED = ("initiative", "fixed")


def _validate(setup: Setup, rules: InitiativeRules) -> InitiativeRules:
    if len(setup.sides) < 2:
        raise Refusal("A fight in turn order needs at least two sides.")
    with mistakes_at("initiative", "roll"):
        roll = checked_roll(rules.roll)
    with mistakes_at(*_FIXED):
        names = [each.name for each in setup.fighter]
        fixed = {exact_name(name, names, "fighter"): n for name, n in rules.fixed.items()}
    return replace(rules, roll=roll, fixed=fixed, health=checked_field(rules.health))


def _from_form(form: Form, sides: list[str]) -> dict[str, object]:
    return filled_in(form, "", ("roll", "share", "health")) | {
        "blocks": "blocks" in form,
        "numbers": "numbers" in form,
        "fixed": dict(map(_name_and_score, lines_in(form.get("fixed", "")))),
    }


def _name_and_score(line: str) -> tuple[str, str]:
    name, _, score = line.replace("=", " ").rpartition(" ")
    if not name.strip():
        raise Mistake(_FIXED, f"{quoted(line)} needs a name and a number, like “Mira 15”.")
    return name.strip(" :"), score


def _to_form(setup: Setup, rules: InitiativeRules) -> dict[str, object]:
    return {
        **{name: getattr(rules, name) for name in ("roll", "blocks", "share", "health", "numbers")},
        "fixed": "\n".join(f"{name} {score}" for name, score in rules.fixed.items()),
    }


def _rename(rules: InitiativeRules, new_name: Callable[[str], str]) -> InitiativeRules:
    return replace(rules, fixed={new_name(name): score for name, score in rules.fixed.items()})


SETTING_UP = SettingUp(
    rules=InitiativeRules,
    about="For any other game: pbp rolls initiative and keeps the turns, and you keep the rules.",
    has_two_sides=False,
    validate=_validate,
    validate_fighter=lambda setup, rules, fighter: fighter,
    sheet_fields={"hurt": "In turn order, a step is a quarter of their health."},
    from_form=_from_form,
    to_form=_to_form,
    field_at={
        ("roll",): FormField("roll", "Initiative"),
        ("health",): FormField("health", "The counter that stands for health"),
        ("fixed",): FormField("fixed", "Fixed initiatives"),
    },
    presets={"skirmish": Preset("A skirmish", "Turn order for any game, against three goblins.")},
    fighter_keys={"initiative": FighterKey("fixed", Score)},
    in_a_line={
        "roll": Input(
            "DICE", keyword="roll:", optional=True, label="Initiative, if not d20, like d20+Dex"
        )
    },
    rename=_rename,
)
