"""The geometry of the meter, the Wheel and the grid. The templates turn it into SVG."""

from functools import cache
from math import cos, pi, sin
from typing import NamedTuple

from pbp.rules.duel.meters import Ends
from pbp.rules.state import Fight, Wheel
from pbp.rules.wheel.grid import read_square

Point = tuple[float, float]
CELL = 40


class Wedge(NamedTuple):
    value: int
    path: str
    label: Point | None
    degrees: float
    """Where its middle is, clockwise from straight up."""


@cache
def dial(ends: Ends) -> list[Wedge]:
    """Half a ring round (0, 0), with a wedge for each place on the meter."""
    low, high = ends
    width = 180 / (high - low + 1)
    every = 1 if high - low <= 12 else 5 if high - low <= 50 else 10
    wedges = []
    for place, value in enumerate(range(low, high + 1)):
        start = -90 + place * width
        is_labelled = value in ends or (
            value % every == 0 and min(value - low, high - value) >= every / 2
        )
        label = _at(start + width / 2, 112) if is_labelled else None
        wedges.append(
            Wedge(value, _ring(start, start + width, 62, 100), label, round(start + width / 2, 1))
        )
    return wedges


@cache
def wheel(segments: int) -> list[str]:
    width = 360 / segments
    return [_ring(n * width, (n + 1) * width, 25, 48) for n in range(segments)]


class Token(NamedTuple):
    name: str
    square: str
    initials: str
    side: int
    centre: Point
    radius: float


def tokens(fight: Fight, state: Wheel) -> list[Token]:
    """Tokens that share a square are drawn smaller, in a ring."""
    grid = fight.wheel_rules.grid
    placed = [
        (each, state.tokens[each.name]) for each in fight.still_in() if each.name in state.tokens
    ]
    drawn = []
    for fighter, square in placed if grid else ():
        assert grid
        sharing = [each.name for each, other in placed if other == square]
        shift = _at(90 + 360 * sharing.index(fighter.name) / len(sharing), 9 if sharing[1:] else 0)
        column, row = read_square(square, grid)
        centre = ((column + 0.5) * CELL + shift[0], (row + 0.5) * CELL + shift[1])
        words = fighter.name.split()
        initials = words[0][0] + words[-1][0] if words[1:] else fighter.name[:2]
        drawn.append(
            Token(
                fighter.name,
                square,
                initials,
                fight.sides.index(fighter.side),
                centre,
                11 if sharing[1:] else 16,
            )
        )
    return drawn


def _at(degrees: float, radius: float) -> Point:
    angle = degrees * pi / 180
    return round(radius * sin(angle), 1), round(-radius * cos(angle), 1)


def _ring(start: float, end: float, inner: int, outer: int) -> str:
    a, b, c, d = (
        "{:g} {:g}".format(*_at(*each))
        for each in ((start, outer), (end, outer), (end, inner), (start, inner))
    )
    return f"M{a}A{outer} {outer} 0 0 1 {b}L{c}A{inner} {inner} 0 0 0 {d}Z"
