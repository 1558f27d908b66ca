"""A fight as the API and `pbp play --json` give it. It holds no secret."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, NotRequired, TypedDict

from pbp.rules.fight.turns import waiting_on
from pbp.rules.map.fog import SeenMap
from pbp.rules.state import Fight, Wheel
from pbp.rules.system_interface import system_of
from pbp.rules.systems import SYSTEMS


class ResultSummary(TypedDict):
    kind: Literal["win", "withdrawn", "mutual", "ended"]
    winner: str | None


class WheelSummary(TypedDict):
    segments: int
    filled: int
    turn: int
    phase: Literal["acting", "world", "revolution"]
    revolutions: int
    tokens: NotRequired[dict[str, str]]


# It has a key for each system, which the API's description can follow and a type checker cannot.
if TYPE_CHECKING:
    FightSummary = dict[str, Any]
else:
    FightSummary = TypedDict(
        "FightSummary",
        {
            "status": Literal["setup", "running", "over"],
            "result": ResultSummary | None,
            "waiting_on": list[str],
            "out": list[str],
            "xp": dict[str, int],
            **{name: system.display.summary_type | None for name, system in SYSTEMS.items()},
            "wheel": WheelSummary | None,
        },
    )


def summary(
    fight: Fight, seen: SeenMap | None = None, shown_as: Callable[[str], str] = str
) -> FightSummary:
    """`shown_as` is applied to whatever in it players wrote."""
    by_system: dict[str, object] = dict.fromkeys(SYSTEMS)
    if fight.contest and (system := system_of(fight.setup)):
        by_system[system.name] = system.display.summary(fight, shown_as)
    result = fight.result
    return {
        "status": fight.status,
        "result": result and ResultSummary(kind=result.kind, winner=result.winner),
        "waiting_on": waiting_on(fight),
        "out": fight.taken_out,
        "xp": fight.xp,
        **by_system,
        "wheel": fight.wheel and _wheel(fight.wheel, seen),
    }


def _wheel(wheel: Wheel, seen: SeenMap | None) -> WheelSummary:
    summary = WheelSummary(
        segments=wheel.segments,
        filled=wheel.filled,
        turn=wheel.turn,
        phase=wheel.phase,
        revolutions=wheel.revolutions,
    )
    if seen:
        summary["tokens"] = {each.name: each.square for each in seen.tokens}
    return summary
