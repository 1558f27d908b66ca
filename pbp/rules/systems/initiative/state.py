"""The settings and the state of a fight in turn order."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from pbp.common.value import SystemValue
from pbp.rules.posting import Posting
from pbp.rules.setup.model import MOST_FIGHTERS, Line, Name, Rules
from pbp.rules.state import Contest, Fight

HIGHEST_SCORE = 9999
Score = Annotated[int, Meta(ge=-HIGHEST_SCORE, le=HIGHEST_SCORE)]


class InitiativeRules(SystemValue, Rules, frozen=True, tag="initiative"):
    roll: Line = "d20"
    blocks: bool = True
    share: Literal["side", "alike", "nobody"] = "side"
    health: Line = ""
    numbers: bool = False
    fixed: Annotated[dict[Name, Score], Meta(max_length=MOST_FIGHTERS)] = {}


class Initiative(SystemValue, Contest, frozen=True, tag="initiative"):
    round: int = 1
    order: tuple[str, ...] = ()
    """Those who are out keep their places. It is empty until the opening post's dice fall."""
    scores: dict[str, int] = {}
    unshown: tuple[str, ...] = ()
    """Those whose score would give a secret away, or is only borrowed from a neighbour."""
    block: tuple[str, ...] = ()
    """Those whose turn is open, and any of them who have since ended it."""
    reached: tuple[str, ...] = ()
    """Those whose place has come in this round, the block among them."""
    done: tuple[str, ...] = ()
    """Those who have had their turn in this round."""
    looks: dict[str, str] = {}
    """The health of each fighter who is hurt, as a word, when the thread was last told."""


@dataclass
class Unsettled:
    ended: list[str] = field(default_factory=list)
    """Those whose turn this post ends."""
    declared: list[str] = field(default_factory=list)
    """Those of them who said /done, which is told after their rolls."""
    is_reordered: bool = False


def unsettled(posting: Posting) -> Unsettled:
    return posting.notes(Unsettled)


def rules_of(fight: Fight) -> InitiativeRules:
    assert isinstance(fight.setup.rules, InitiativeRules)
    return fight.setup.rules


def state_of(fight: Fight) -> Initiative:
    assert isinstance(fight.contest, Initiative)
    return fight.contest


def set_state(posting: Posting, **changes: object) -> None:
    posting.set_fight(contest=replace(state_of(posting.fight), **changes))


def is_awaited(fight: Fight, name: str) -> bool:
    return name not in fight.out and name not in fight.excused


def up(fight: Fight) -> list[str]:
    """Those whose turn it is."""
    state = state_of(fight)
    owing = less(state.block, state.done) if fight.status == "running" else ()
    return [name for name in state.order if name in owing and is_awaited(fight, name)]


def to_come(fight: Fight) -> list[str]:
    """Those whose turn is later in this round."""
    state = state_of(fight)
    later = less(state.order, (*state.reached, *state.done))
    return [name for name in later if is_awaited(fight, name)]


def less(names: Iterable[str], others: Iterable[str]) -> tuple[str, ...]:
    unwanted = set(others)
    return tuple(name for name in names if name not in unwanted)
