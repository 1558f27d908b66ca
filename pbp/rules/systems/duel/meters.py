"""The ways in which a roll can move the meter."""

from msgspec.structs import replace

from pbp.common.value import Value
from pbp.rules.systems.duel.state import Meter

Ends = tuple[int, int]
MOST_HEAT = 5


class Exchange(Value, frozen=True):
    """One gamble's outcome. Sides are 0, who win at the low end, and 1."""

    winner: int
    gambler_won: bool
    power: int = 1

    @property
    def direction(self) -> int:
        return 1 if self.winner else -1


class Shift:
    explained = "Each gamble moves the meter one step toward whoever won it."
    by_side: str | None = None
    """The field of Meter, if any, in which this variant keeps a number for each side."""

    def moved(self, meter: Meter, ends: Ends, exchange: Exchange) -> Meter:
        return _placed(meter, ends, meter.at + exchange.direction)

    def with_head_starts(self, ends: Ends, steps: tuple[int, int]) -> Meter:
        """Where a duel starts if each side is given so many steps. Nobody has won yet."""
        return _placed(Meter(), (ends[0] + 1, ends[1] - 1), steps[1] - steps[0])

    def winner(self, meter: Meter, ends: Ends) -> int | None:
        return 0 if meter.at <= ends[0] else 1 if meter.at >= ends[1] else None

    def won_outright(self, meter: Meter, ends: Ends, side: int) -> Meter:
        return replace(meter, at=ends[side])

    def most(self, ends: Ends, side: int) -> int:
        """How high a side's own number goes."""
        return abs(ends[side])

    def corrected(self, meter: Meter, side: int, number: int) -> Meter:
        """With a side's own number put right."""
        assert self.by_side
        return replace(
            meter, **{self.by_side: with_side(getattr(meter, self.by_side), side, number)}
        )


class Flip(Shift):
    explained = "A successful gamble flips the meter to the gambler’s side, just as far from 0."

    def moved(self, meter: Meter, ends: Ends, exchange: Exchange) -> Meter:
        if not exchange.gambler_won:
            return super().moved(meter, ends, exchange)
        return _placed(meter, ends, exchange.direction * max(1, abs(meter.at)))


class Tracks(Shift):
    explained = "Whoever wins a gamble marks their own track. The first full track wins."
    by_side = "tracks"

    def moved(self, meter: Meter, ends: Ends, exchange: Exchange) -> Meter:
        return self.corrected(meter, exchange.winner, meter.tracks[exchange.winner] + 1)

    def corrected(self, meter: Meter, side: int, number: int) -> Meter:
        tracks = with_side(meter.tracks, side, number)
        return Meter(tracks[1] - tracks[0], tracks)

    def with_head_starts(self, ends: Ends, steps: tuple[int, int]) -> Meter:
        first, second = (min(steps[side], abs(ends[side]) - 1) for side in (0, 1))
        return Meter(second - first, (first, second))

    def winner(self, meter: Meter, ends: Ends) -> int | None:
        return next((side for side in (0, 1) if meter.tracks[side] >= abs(ends[side])), None)

    def won_outright(self, meter: Meter, ends: Ends, side: int) -> Meter:
        return Meter(ends[side], with_side(meter.tracks, side, abs(ends[side])))


class Heat(Shift):
    explained = "The meter moves by the winner’s power plus the loser’s heat, and losing adds heat."
    by_side = "heat"

    def moved(self, meter: Meter, ends: Ends, exchange: Exchange) -> Meter:
        winner, loser = exchange.winner, 1 - exchange.winner
        at = meter.at + exchange.direction * (exchange.power + meter.heat[loser])
        heat = with_side(meter.heat, loser, min(MOST_HEAT, meter.heat[loser] + 1))
        if exchange.gambler_won:
            heat = with_side(heat, winner, max(0, heat[winner] - 1))
        return _placed(Meter(heat=heat), ends, at)

    def most(self, ends: Ends, side: int) -> int:
        return MOST_HEAT


METERS: dict[str, Shift] = {"shift": Shift(), "flip": Flip(), "tracks": Tracks(), "heat": Heat()}


def with_side(pair: tuple[int, int], side: int, value: int) -> tuple[int, int]:
    return (pair[0], value) if side else (value, pair[1])


def _placed(meter: Meter, ends: Ends, at: int) -> Meter:
    return replace(meter, at=max(ends[0], min(ends[1], at)))
