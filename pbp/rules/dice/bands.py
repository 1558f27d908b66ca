"""Outcome bands: the names that a roll's results are given."""

from collections.abc import Sequence
from typing import Literal, get_args

from pbp.common.value import Value

Judges = Literal["total", "highest", "ladder"]
"""The total, the highest die of a pool, or the total as a rung of a ladder."""
ALL_JUDGES: tuple[Judges, ...] = get_args(Judges)


class Band(Value, frozen=True):
    name: str
    low: int | None = None
    high: int | None = None
    """Either is None at an open end."""
    alike: int = 0
    """If not 0, the band is for this many dice, or more, that all show `low`."""

    def holds(self, number: int) -> bool:
        is_above = self.low is None or self.low <= number
        return is_above and (self.high is None or number <= self.high)

    @property
    def span(self) -> str:
        if self.alike:
            return f"{self.alike} dice showing {self.low}"
        if self.low is None or self.high is None:
            span = f"{self.high} or less" if self.low is None else f"{self.low} or more"
        else:
            span = str(self.low) if self.low == self.high else f"{self.low} to {self.high}"
        return span.replace("-", "−")


class Bands(Value, frozen=True):
    bands: tuple[Band, ...] = ()
    judges: Judges = "total"

    def name_for(self, total: int, faces: Sequence[int]) -> str:
        """Empty if the total falls in no band. Matching dice come before any total."""
        matched = [each for each in self.bands if 0 < each.alike <= faces.count(each.low)]
        if matched:
            return max(matched, key=lambda each: (each.alike, each.low)).name
        spans = [each for each in self.bands if not each.alike]
        if name := next((each.name for each in spans if each.holds(total)), ""):
            return name
        return _off_the_ladder(spans, total) if self.judges == "ladder" else ""

    @property
    def in_words(self) -> str:
        judged = "highest die" if self.judges == "highest" else "result"
        return f"Its {judged} is named: {self}."

    def __str__(self) -> str:
        return "; ".join(f"{each.span}: {each.name}" for each in self.bands)


def _off_the_ladder(rungs: list[Band], total: int) -> str:
    """Counts on from the rung below, or down from the lowest: "Superb +2"."""
    below = [
        (each.high, each.name) for each in rungs if each.high is not None and each.high < total
    ]
    above = [(each.low, each.name) for each in rungs if each.low is not None]
    if not (below or above):
        return ""
    number, name = max(below) if below else min(above)
    return f"{name} {'+' if total > number else '−'}{abs(total - number)}"
