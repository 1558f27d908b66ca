"""Each side's chance, and the length of a fight, from where it stands."""

from math import sqrt
from typing import Literal

from pbp.rules.course import begun
from pbp.rules.duel.standing import winning_side
from pbp.rules.odds.duels import duel_endings
from pbp.rules.odds.endings import Endings
from pbp.rules.odds.exact import exact_endings
from pbp.rules.odds.simulated import simulated_endings
from pbp.rules.odds.sparring import OverBudget, Sparring
from pbp.rules.pool.arena import Arena
from pbp.rules.pool.rounds import position_of
from pbp.rules.refusal import Refusal
from pbp.rules.state import Fight, Pool, Result
from pbp.rules.value import Value
from pbp.rules.words import counted

MOST_ROUNDS = 1000
# The work allowed for the exact answer, and then for simulating, in Sparring's units.
ONE_AGAINST_ONE_BUDGETS = 60_000, 30_000
FEW_FIGHTERS_BUDGETS = 1_200_000, 250_000
CROWD_BUDGETS = 150_000, 900_000
FEW_FIGHTERS = 4


class Forecast(Value, frozen=True):
    win: dict[str, float]
    mutual: float
    stalemate: float
    length: float
    """The mean number of gambles or rounds still to come, in the fights that end."""
    unit: Literal["gamble", "round"]
    lengths: tuple[float, ...]
    """The chance of ending after exactly 1, 2, … units. A long duel's stops short."""
    long: int
    """Nine in ten of the fights that end are over by this many units."""
    trials: int
    """How many fights were simulated. 0 when the forecast is exact."""
    error: float
    """The 95% margin on every chance."""
    assumes: str


def forecast(fight: Fight, chance: int = 5, rounds: int = 20) -> Forecast:
    """`chance` is every gamble's. A pool fight that outlasts `rounds` more is a stalemate."""
    _check(fight, chance, rounds)
    fight = begun(fight) if fight.status == "setup" else fight
    if result := _decided(fight):
        return _forecast(fight, Endings({result: 1.0}, (), 0.0, 0), "The fight is over.")
    if fight.duel:
        assumes = (
            f"Every gamble has a chance of {chance} in 10 and power 1, "
            "and nobody makes a comeback or withdraws."
        )
        return _forecast(fight, duel_endings(fight, fight.duel, chance), assumes)
    assert fight.pool
    endings = _pool_endings(fight, fight.pool, rounds)
    assumes = (
        "Everyone follows their tactic, or else makes a bare attack, and a fight still going "
        f"after {counted(rounds, 'more round')} is a stalemate."
    )
    if endings.trials:
        assumes += (
            f" This is an estimate from {counted(endings.trials, 'simulated fight')}, so each "
            f"chance may be off by {100 * _error(endings.trials):.1f} percentage points."
        )
    return _forecast(fight, endings, assumes)


def _check(fight: Fight, chance: int, rounds: int) -> None:
    if not (fight.setup.duel or fight.setup.pool):
        raise Refusal("A Wheel alone has no winner to forecast. Add a duel or a pool fight.")
    if chance not in range(1, 10):
        raise Refusal(f"A gamble’s chance is from 1 to 9, not {chance}.")
    if rounds not in range(1, MOST_ROUNDS + 1):
        raise Refusal(f"A forecast looks from 1 to {MOST_ROUNDS:,} rounds ahead, not {rounds}.")


def _decided(fight: Fight) -> Result | None:
    if fight.result:
        return fight.result
    if fight.pool:
        return Arena(fight.setup).result(position_of(fight, fight.pool))
    winner = winning_side(fight, fight.duel.meter) if fight.duel else None
    return Result("win", winner) if winner else None


def _pool_endings(fight: Fight, pool: Pool, rounds: int) -> Endings:
    # A position holds wounds and banks only, so sealed orders never reach the forecast.
    arena, start = Sparring(fight.setup), position_of(fight, pool)
    arena.budget, for_simulating = _budgets(len(arena.standing(start)))
    try:
        return exact_endings(arena, start, rounds)
    except OverBudget:
        arena.budget = for_simulating
    try:
        return simulated_endings(arena, start, rounds)
    except OverBudget:
        raise Refusal(
            f"This fight is too large to forecast {counted(rounds, 'round')} ahead. Try fewer "
            "rounds, or fewer fighters with the tactic mixed-defensive."
        ) from None


def _budgets(fighters: int) -> tuple[int, int]:
    if fighters == 2:
        return ONE_AGAINST_ONE_BUDGETS
    return FEW_FIGHTERS_BUDGETS if fighters <= FEW_FIGHTERS else CROWD_BUDGETS


def _error(trials: int) -> float:
    """The margin on an even chance, which is the widest."""
    return 1.96 * sqrt(0.25 / trials) if trials else 0.0


def _forecast(fight: Fight, endings: Endings, assumes: str) -> Forecast:
    win = {side: endings.results.get(Result("win", side), 0.0) for side in fight.sides}
    mutual = endings.results.get(Result("mutual"), 0.0)
    undecided = 1 - mutual - sum(win.values())
    return Forecast(
        win=win,
        mutual=mutual,
        stalemate=undecided if undecided > 1e-10 else 0.0,  # Less than this is rounding.
        length=endings.length,
        unit="gamble" if fight.setup.duel else "round",
        lengths=tuple(endings.lengths),
        long=endings.long,
        trials=endings.trials,
        error=_error(endings.trials),
        assumes=assumes,
    )
