"""A duel's settings and its state."""

from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from pbp.common.value import SystemValue, Value
from pbp.rules.posting import Posting
from pbp.rules.setup.model import Line, Name, Rules
from pbp.rules.state import Contest, Fight, SegmentPlace
from pbp.rules.systems.duel.traits import Traits

WIDEST_RANGE = 50
Ruling = Literal["trust", "referee", "opponent"]


class DuelRules(SystemValue, Rules, frozen=True, tag="duel"):
    meter: Literal["shift", "flip", "tracks", "heat"] = "shift"
    range: (
        tuple[
            Annotated[int, Meta(ge=-WIDEST_RANGE, le=-1)],
            Annotated[int, Meta(ge=1, le=WIDEST_RANGE)],
        ]
        | None
    ) = None
    control: Line | None = None
    ruling: Ruling = "trust"
    comeback: bool = False
    rotate: bool = False
    modifiers: Annotated[dict[Name, Literal[1, -1]], Meta(max_length=50)] = {}

    @property
    def ends(self) -> tuple[int, int]:
        return self.range or ((-10, 10) if self.meter == "heat" else (-3, 3))


class Fact(Value, frozen=True):
    text: str
    by: str
    place: SegmentPlace


class Gamble(Value, frozen=True):
    text: str
    by: str
    tags: tuple[str, ...] = ()
    comeback: bool = False
    traits: Traits = ()


class Meter(Value, frozen=True):
    """Pairs are by side: the first side's, then the second's."""

    at: int = 0
    tracks: tuple[int, int] = (0, 0)
    heat: tuple[int, int] = (0, 0)


class LastGamble(Value, frozen=True):
    """What an amendment needs in order to judge the same die again."""

    gamble: Gamble
    die: int
    success: bool
    post: int
    before: Fight
    since: tuple[int, ...] = ()
    """The posts that have moved the fight since."""
    is_overruled: bool = False


class Duel(SystemValue, Contest, frozen=True, tag="duel"):
    control: str
    meter: Meter = Meter()
    phase: Literal["fact", "gamble", "ruling"] = "fact"
    facts: tuple[Fact, ...] = ()
    prepared: dict[str, Fact] = {}
    pending: Gamble | None = None
    vetoed: tuple[str, ...] = ()
    """Sides whose next gamble goes to the GM, because their opponent vetoed the last."""
    comebacks: tuple[str, ...] = ()
    movers: tuple[str, ...] = ()
    """Fighters who have made or handed on their side's move, the most recent last."""
    open_to_all: bool = False
    missed: dict[str, int] = {}
    """How many times running a deadline has skipped each side."""
    last_gamble: LastGamble | None = None


@dataclass
class Unsettled:
    """What a post leaves to be done as it settles."""

    gamble: Gamble | None = None
    prepared_fact: Fact | None = None
    """Stated only as the post settles, so that no refusal or preview can betray it."""


def unsettled(posting: Posting) -> Unsettled:
    return posting.notes(Unsettled)


def rules_of(fight: Fight) -> DuelRules:
    assert isinstance(fight.setup.rules, DuelRules)
    return fight.setup.rules


def duel_of(fight: Fight) -> Duel:
    assert isinstance(fight.contest, Duel)
    return fight.contest


def set_duel(posting: Posting, **changes: object) -> None:
    posting.set_fight(contest=replace(duel_of(posting.fight), **changes))


def without_prepared_facts(fight: Fight) -> Fight:
    return replace(fight, contest=replace(duel_of(fight), prepared={}))


def opposite(fight: Fight, side: str) -> str:
    return next(other for other in fight.sides if other != side)
