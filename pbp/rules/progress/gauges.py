"""Progress clocks as rings, for the pictures in mail."""

from collections.abc import Iterable

from pbp.rules.cast import Person
from pbp.rules.progress.clock import ProgressClock, seen_by
from pbp.rules.system_interface.display import Cell, Gauge


def clock_gauges(person: Person, clocks: Iterable[ProgressClock]) -> list[Gauge]:
    return [
        Gauge(
            "ring",
            tuple(Cell(None, place < each.filled) for place in range(each.size)),
            (f"{each}{' (hidden)' if each.is_hidden else ''}",),
        )
        for each in seen_by(person, clocks)
    ]
