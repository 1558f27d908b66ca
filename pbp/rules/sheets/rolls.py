"""Rolls that name fields, skills and saved rolls."""

from typing import NamedTuple

from msgspec.structs import replace

from pbp.common.refusal import Refusal
from pbp.common.words import whole_name
from pbp.rules.dice.named_parts import Part, WrittenOut, names_a_part, written_out
from pbp.rules.dice.notation import Expression, read_rolls
from pbp.rules.events import Event, Rolled
from pbp.rules.posting import Posting
from pbp.rules.setup.model import Fighter
from pbp.rules.sheets.events import SecretWorking
from pbp.rules.sheets.fields import amount_in
from pbp.rules.sheets.live import Edited, live_sheet
from pbp.rules.sheets.naming import may_change, own_fighter, sheets_by_name
from pbp.rules.sheets.secrecy import is_secret


class SheetRoll(NamedTuple):
    expression: Expression
    by: str = ""
    """Whose sheet it uses, if any."""
    is_secret: bool = False
    """It uses a field or a skill that the players have not been shown."""
    public_label: str = ""
    """Its label, with nothing in it that came from the sheet."""

    def events(self, rolled: Rolled) -> list[Event]:
        """How it is told. With a secret in it, players get only its total and whether that won."""
        if not self.is_secret or rolled.blind:
            return [rolled]
        verdict = rolled.verdict and replace(rolled.verdict, target=())
        total = replace(rolled, label=self.public_label, working=(), verdict=verdict)
        return [total, SecretWorking(rolled)]


def writers_rolls(posting: Posting, typed: str) -> list[SheetRoll]:
    """The rolls on a line. Names are looked up only if it cannot be read without them."""
    try:
        return [SheetRoll(each) for each in read_rolls(typed)]
    except Refusal:
        fighter, rest = _whose(posting, typed)
        if fighter:
            return rolls_from(posting, fighter, rest)
        if names_a_part(typed) and (example := _someone_with_fields(posting)):
            raise Refusal(
                f"Say whose sheet the roll uses, like “{example}: {typed[:60]}”, or write each "
                "bonus as a number."
            ) from None
        raise


def rolls_from(
    posting: Posting, fighter: Fighter, typed: str, takes_a_number: bool = False
) -> list[SheetRoll]:
    """The rolls on a line, by this fighter's live sheet. The caller decides who may use that."""
    sheet = live_sheet(posting, fighter)
    parts = {name: Part(dice, f"{dice}d6") for name, dice in sheet.skills.items()}
    for name, value in sheet.fields.items():
        amount = amount_in(value)
        parts[name] = Part(amount.now, "") if amount else Part(None, value)
    found = written_out(typed, parts, sheet.name, takes_a_number)
    return [roll for each in found for roll in _read(posting, sheet, each, typed)]


def _read(posting: Posting, sheet: Fighter, roll: WrittenOut, typed: str) -> list[SheetRoll]:
    for name in roll.used:
        refuse_if_awaiting_dice(posting, sheet, name)
    items = (f"{'field' if name in sheet.fields else 'skill'}:{name}" for name in roll.used)
    is_hidden = any(is_secret(posting, sheet, each) for each in items)
    return [
        SheetRoll(
            replace(each, label=_label(roll.title, each.label)),
            sheet.name,
            is_hidden,
            each.label if each.label in typed else "",
        )
        for each in read_rolls(roll.text)
    ]


def _label(title: str, label: str) -> str:
    return f"{title}, {label}" if title and label else title or label


def refuse_if_awaiting_dice(posting: Posting, fighter: Fighter, field: str) -> None:
    if (fighter.name, field) in posting.notes(Edited).awaiting_dice:
        raise Refusal(
            f"Dice earlier in this post change {fighter.name}’s {field}, so its value is not known "
            "yet. Send this line in your next post."
        )


def _whose(posting: Posting, typed: str) -> tuple[Fighter | None, str]:
    """The sheet that `NAME: DICE` names, or else the writer's own."""
    head, colon, rest = typed.replace("：", ":").partition(":")
    known = sheets_by_name(posting) if colon else {}
    if not (name := whole_name(head, known)):
        return own_fighter(posting), typed
    if not may_change(posting, known[name]):
        raise Refusal(f"{name} is not yours, so you cannot roll from that sheet.")
    return known[name], rest


def _someone_with_fields(posting: Posting) -> str | None:
    usable = (each for each in sheets_by_name(posting).values() if may_change(posting, each))
    return next(
        (each.name for each in usable if each.skills or live_sheet(posting, each).fields), None
    )
