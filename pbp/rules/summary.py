"""A fight as the API and `pbp play --json` give it. It holds no secret."""

from typing import Literal, NotRequired, TypedDict

from pbp.rules.duel.standing import by_side
from pbp.rules.pool.defences import defence_of
from pbp.rules.pool.tracks import track_of
from pbp.rules.state import Duel, Fight, Pool, Wheel
from pbp.rules.turns import waiting_on


class ResultSummary(TypedDict):
    kind: Literal["win", "withdrawn", "mutual", "ended"]
    winner: str | None


class DuelSummary(TypedDict):
    meter: int
    control: str
    phase: Literal["fact", "gamble", "ruling"]
    facts: list[str]
    tracks: NotRequired[dict[str, int]]
    heat: NotRequired[dict[str, int]]


class PoolSummary(TypedDict):
    round: int
    status: dict[str, str]
    bank: NotRequired[dict[str, int]]
    boxes: NotRequired[dict[str, list[int]]]


class WheelSummary(TypedDict):
    segments: int
    filled: int
    turn: int
    phase: Literal["acting", "world", "revolution"]
    revolutions: int
    tokens: NotRequired[dict[str, str]]


class FightSummary(TypedDict):
    status: Literal["setup", "running", "over"]
    result: ResultSummary | None
    waiting_on: list[str]
    out: list[str]
    xp: dict[str, int]
    duel: DuelSummary | None
    pool: PoolSummary | None
    wheel: WheelSummary | None


def summary(fight: Fight) -> FightSummary:
    return {
        "status": fight.status,
        "result": {"kind": fight.result.kind, "winner": fight.result.winner}
        if fight.result
        else None,
        "waiting_on": waiting_on(fight),
        "out": fight.taken_out,
        "xp": fight.xp,
        "duel": _duel(fight, fight.duel) if fight.duel else None,
        "pool": _pool(fight, fight.pool) if fight.pool else None,
        "wheel": _wheel(fight, fight.wheel) if fight.wheel else None,
    }


def _duel(fight: Fight, duel: Duel) -> DuelSummary:
    facts = [fact.text for fact in duel.facts]
    told = DuelSummary(meter=duel.meter.at, control=duel.control, phase=duel.phase, facts=facts)
    told.update(by_side(fight, duel.meter))  # type: ignore[typeddict-item]
    return told


def _pool(fight: Fight, pool: Pool) -> PoolSummary:
    track = track_of(fight.pool_rules)
    told = PoolSummary(
        round=pool.round, status={name: track.status(w) for name, w in fight.wounds.items()}
    )
    if defence_of(fight.pool_rules).banks:
        told["bank"] = {side: pool.banks.get(side, 0) for side in fight.sides}
    if fight.pool_rules.track == "boxes":
        told["boxes"] = {name: track.marks(wound) for name, wound in fight.wounds.items()}
    return told


def _wheel(fight: Fight, wheel: Wheel) -> WheelSummary:
    told = WheelSummary(
        segments=wheel.segments,
        filled=wheel.filled,
        turn=wheel.turn,
        phase=wheel.phase,
        revolutions=wheel.revolutions,
    )
    if fight.wheel_rules.grid:
        told["tokens"] = wheel.tokens
    return told
