"""The counter that stands for a fighter's health, and the words that players get for an NPC's."""

from typing import NamedTuple

from pbp.common.refusal import Refusal
from pbp.common.words import listing, name_key, whole_name
from pbp.rules.fight.standings import set_standing
from pbp.rules.parsing.segment import Segment
from pbp.rules.posting import Posting
from pbp.rules.setup.model import Fighter
from pbp.rules.sheets.edits import FieldEdit, edit
from pbp.rules.sheets.fields import amount_in
from pbp.rules.sheets.live import live_sheet
from pbp.rules.state import Fight
from pbp.rules.systems.initiative.state import rules_of, set_state, state_of
from pbp.rules.verbs.kinds import Move, PersonMove

USUAL_FIELD, NO_FIELD = "HP", "none"
WORDS = DOWN, BLOODIED, HURT, UNHURT = ("down", "bloodied", "hurt", "unhurt")
"""From worst to best."""
_STEPS = 4


class Counter(NamedTuple):
    field: str
    now: int
    most: int

    @property
    def word(self) -> str:
        if self.now == self.most:
            return UNHURT
        return DOWN if not self.now else BLOODIED if 2 * self.now <= self.most else HURT

    def __str__(self) -> str:
        return f"{self.field} {self.now}/{self.most}"


def counters_in(fields: dict[str, str]) -> dict[str, Counter]:
    amounts = ((name, amount_in(value)) for name, value in fields.items())
    return {
        name: Counter(name, each.now, each.most) for name, each in amounts if each and each.most
    }


def health_of(fight: Fight, sheet: Fighter) -> Counter | None:
    """The counter that the GM has named. Otherwise HP, or failing that the sheet's first."""
    counters, named = counters_in(sheet.fields), rules_of(fight).health
    if field := whole_name(named or USUAL_FIELD, counters):
        return counters[field]
    return None if named else next(iter(counters.values()), None)


def checked_field(typed: str) -> str:
    return NO_FIELD if name_key(typed) in (NO_FIELD, "off") else typed


def start_hurt(posting: Posting, fighter: Fighter) -> None:
    """Each step is a quarter of their health. It never takes the last point, or adds to a wound."""
    if fighter.hurt and (health := health_of(posting.fight, live_sheet(posting, fighter))):
        left = max(1, health.most * (_STEPS - fighter.hurt) // _STEPS)
        before, after = (f"{now}/{health.most}" for now in (health.now, min(health.now, left)))
        edit(posting, fighter, FieldEdit(health.field, before, after), "started a fight hurt")


def what_lasts(fight: Fight, fighter: Fighter) -> list[str]:
    """A counter lasts by itself, so only having been taken out is left to say."""
    return ["taken out"] if fighter.name in fight.taken_out and not fighter.npc else []


def tell_of_changes(posting: Posting) -> None:
    """A change to an NPC's counter is for the GMs only, so this is how players hear of it."""
    fight, before = posting.fight, state_of(posting.fight).looks
    healths = ((each.name, health_of(fight, live_sheet(posting, each))) for each in fight.fighters)
    looks = {name: health.word for name, health in healths if health and health.word != UNHURT}
    set_state(posting, looks=looks)
    for word in WORDS:
        npcs = (each.name for each in fight.still_in() if each.npc)
        if names := [n for n in npcs if looks.get(n, UNHURT) == word != before.get(n, UNHURT)]:
            posting.tell(f"{listing(names)} {'are' if names[1:] else 'is'} {word}.")


def fallen_of(fight: Fight, sheets: list[Fighter]) -> list[str]:
    """Those at 0 whom one tap takes out. A PC may yet be saved, so any NPCs go by themselves."""
    at_nought = [each for each in sheets if (health := health_of(fight, each)) and not health.now]
    return [each.name for each in [each for each in at_nought if each.npc] or at_nought]


def _take_out_the_fallen(posting: Posting, segment: Segment) -> None:
    sheets = [live_sheet(posting, each) for each in posting.fight.still_in()]
    if not (names := fallen_of(posting.fight, sheets)):
        raise Refusal("Nobody who is still in is at 0. To take out anyone else, use /out.")
    for name in names:
        set_standing(posting, name, "out")
    posting.tell(f"{listing(names)} {'are' if names[1:] else 'is'} out of the fight.", "fate")


MOVES: dict[str, Move] = {
    "fallen": PersonMove(
        title="Take out the fallen",
        meaning="take out the NPCs who are at 0, or if there are none the PCs who are",
        gm_only=True,
        make=_take_out_the_fallen,
        stale_with=("fight",),
    )
}
