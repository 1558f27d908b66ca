"""A character's fields in the sections of the game's sheet, for a page."""

from typing import NamedTuple

from pbp.characters.characters import Profile
from pbp.common.words import name_key
from pbp.rules.setup.model import Fighter
from pbp.rules.sheets.fields import Amount, Kind, amount_in, kind_of
from pbp.rules.sheets.layout import Layout, Slot


class Entry(NamedTuple):
    name: str
    kind: Kind
    value: str
    """Empty for a field of the game's sheet that is not filled in."""

    @property
    def amount(self) -> Amount | None:
        return amount_in(self.value)

    @property
    def is_long(self) -> bool:
        """Too long to share a row on a phone."""
        return len(self.name) > 24 or max(map(len, (*self.name.split(), self.value))) > 12


class Group(NamedTuple):
    title: str
    entries: list[Entry]


def arranged(layout: Layout, profile: Profile) -> list[Group]:
    """An NPC's sections and blanks would hint at its secrets, so players get neither."""
    sheet = profile.sheet
    sections = layout.of(Fighter(sheet.name, npc=profile.npc)).sections if sheet.is_whole else ()
    left = {name_key(name): Entry(name, kind_of(v), v) for name, v in sheet.fields.items()}
    groups = [
        Group(
            each.title, [_entry(slot, left.pop(name_key(slot.name), None)) for slot in each.fields]
        )
        for each in sections
    ]
    last = "Their own" if sections else "Sheet" if sheet.is_whole else "What is known"
    return [each for each in (*groups, Group(last, list(left.values()))) if each.entries]


def _entry(slot: Slot, held: Entry | None) -> Entry:
    """A value from before its field changed kind is shown as what it is."""
    assert slot.kind
    if not held:
        return Entry(slot.name, slot.kind, "")
    is_as_laid_out = slot.kind == "words" or (slot.kind, held.kind) == ("roll", "words")
    return held._replace(kind=slot.kind) if is_as_laid_out else held
