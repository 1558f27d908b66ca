"""The geometry of the Wheel and the grid. Pages draw it as SVG, and mail as a picture."""

from typing import NamedTuple

from pbp.rules.geometry import Point, point_at, ring_segment
from pbp.rules.state import Fight, Wheel
from pbp.rules.wheel.grid import read_square

CELL = 40


def wheel(segments: int) -> list[str]:
    width = 360 / segments
    return [ring_segment(n * width, (n + 1) * width, 25, 48) for n in range(segments)]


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
        shift = point_at(
            90 + 360 * sharing.index(fighter.name) / len(sharing), 9 if sharing[1:] else 0
        )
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
