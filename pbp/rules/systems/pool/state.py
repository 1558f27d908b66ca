"""A pool fight's settings and its state."""

from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from pbp.common.value import SystemValue, Value
from pbp.rules.posting import Posting
from pbp.rules.setup.model import DiceCount, Name, Rules, Small
from pbp.rules.state import Contest, Fight, SegmentPlace

TAKEN_OUT = "taken out"


class PoolRules(SystemValue, Rules, frozen=True, tag="pool"):
    defence: Literal["spare", "reserve", "parry", "advantage"] = "spare"
    statuses: Annotated[tuple[tuple[Name, Small], ...], Meta(max_length=10)] = ()
    track: Literal["ladder", "boxes"] = "ladder"
    block: DiceCount = 1
    repair: DiceCount | Annotated[tuple[DiceCount, ...], Meta(min_length=1, max_length=10)] = 1
    objective: Small | None = None
    narrate: bool = False

    @property
    def ladder(self) -> tuple[tuple[str, int], ...]:
        """Each rung above fresh, with the sum that a hit of that many steps needs."""
        needs = (7, 13, 19) if self.defence == "advantage" else (4, 7, 13)
        return self.statuses or tuple(
            zip(("inconvenienced", "harmed", TAKEN_OUT), needs, strict=True)
        )


class Order(Value, frozen=True):
    kind: Literal["attack", "guard", "pass"]
    target: str | None = None
    aim: int | None = None
    guard: int = 0
    spend: int = 0
    block: int = 0
    skill: str | None = None
    ward: str | None = None
    """The ally who gets a guard's dice."""


class Pool(SystemValue, Contest, frozen=True, tag="pool"):
    wounds: dict[str, int]
    """Each fighter's harm, in the form that the fight's track gives it."""
    round: int = 1
    banks: dict[str, int] = {}
    orders: dict[str, Order] = {}
    sealed: tuple[SegmentPlace, ...] = ()
    """Every line of orders written this round, to be opened when it is rolled."""
    benched_wounds: dict[str, int] = {}
    """The wound that each benched fighter comes back with. In `wounds` they count as out."""
    hurts: dict[str, dict[int, str]] = {}
    """What each fighter's marked rungs are in the story, where someone has said."""
    awaits_narration: bool = False

    @property
    def heading(self) -> str:
        return f"After round {self.round - 1}" if self.awaits_narration else f"Round {self.round}"

    @property
    def shown_wounds(self) -> dict[str, int]:
        return self.wounds | self.benched_wounds


@dataclass
class Unsettled:
    """What a post does about the round."""

    is_called: bool = False
    """It is to be rolled even though nobody is being waited for."""


def unsettled(posting: Posting) -> Unsettled:
    return posting.notes(Unsettled)


def rules_of(fight: Fight) -> PoolRules:
    assert isinstance(fight.setup.rules, PoolRules)
    return fight.setup.rules


def pool_of(fight: Fight) -> Pool:
    assert isinstance(fight.contest, Pool)
    return fight.contest


def set_pool(posting: Posting, **changes: object) -> None:
    posting.set_fight(contest=replace(pool_of(posting.fight), **changes))
