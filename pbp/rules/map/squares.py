"""Squares and areas, as people write them: "C4", or "A1:H8 J2"."""

import re
from collections.abc import Collection
from functools import lru_cache
from itertools import product
from string import ascii_uppercase
from typing import NamedTuple

from pbp.common.refusal import Refusal
from pbp.common.words import fold, quoted
from pbp.rules.setup.model import WIDEST_GRID

COLUMNS = [*ascii_uppercase, *(f"A{letter}" for letter in ascii_uppercase)]
MOST_NAMED = 4 * WIDEST_GRID**2
"""Squares in one line, counting those of overlapping ranges again."""

Square = tuple[int, int]
"""Column and row, from 0."""
Size = tuple[int, int]
Area = frozenset[Square]

_LARGEST = (WIDEST_GRID, WIDEST_GRID)
_COLUMN_AT = {name: place for place, name in enumerate(COLUMNS)}
_AROUND = " .,;!()\"'"
_SQUARE = re.compile(r"([a-z]{1,2}) ?-?([0-9]{1,3})")
_BROKEN_SQUARE = re.compile(r"\b(?!to\b)([a-z]{1,2}) ?-?(?=[0-9])")
_RANGE_MARK = re.compile(r"(?<=[0-9]) ?(?::|-|\.{2,3}|to\b) ?(?=[a-z])")
_SEPARATOR = re.compile(r"(?:[ ,;&]|\band\b)+")


class Block(NamedTuple):
    """A rectangle of squares. Its right and bottom are the first that lie outside it."""

    left: int
    top: int
    right: int
    bottom: int

    def __str__(self) -> str:
        corners = (self.left, self.top), (self.right - 1, self.bottom - 1)
        return ":".join(dict.fromkeys(map(square_name, corners)))


def square_name(square: Square) -> str:
    return f"{COLUMNS[square[0]]}{square[1] + 1}"


def extent(size: Size) -> str:
    return f"from A1 to {square_name((size[0] - 1, size[1] - 1))}"


def read_square(typed: str, size: Size = _LARGEST) -> Square:
    found = _SQUARE.fullmatch(fold(typed).strip(_AROUND))
    column = _COLUMN_AT.get(found[1].upper(), WIDEST_GRID) if found else WIDEST_GRID
    if not found or column >= size[0] or not 1 <= int(found[2]) <= size[1]:
        raise Refusal(f"{quoted(typed)} is not a square of this grid, which runs {extent(size)}.")
    return column, int(found[2]) - 1


def read_area(typed: str, size: Size = _LARGEST) -> Area:
    """Squares, ranges between two corners, or "all"."""
    words = fold(typed).strip(_AROUND)
    if words in ("all", "everything", "everywhere"):
        return whole(size)
    words = _RANGE_MARK.sub(":", _BROKEN_SQUARE.sub(r"\1", words))
    named: list[Square] = []
    for each in dict.fromkeys(filter(None, _SEPARATOR.split(words))):
        corners = [read_square(corner.upper(), size) for corner in each.split(":", 1)]
        columns, rows = (range(min(ends), max(ends) + 1) for ends in zip(*corners, strict=True))
        named += product(columns, rows)
        if len(named) > MOST_NAMED:
            raise Refusal(f"One line names at most {MOST_NAMED:,} squares. Its ranges overlap.")
    return frozenset(named)


@lru_cache(maxsize=32)
def stored_area(written: str) -> Area:
    return read_area(written)


def whole(size: Size) -> Area:
    return frozenset(product(range(size[0]), range(size[1])))


def blocks_of(area: Collection[Square]) -> list[Block]:
    """A few rectangles that cover it exactly. The same area always gives the same ones."""
    left, blocks = set(area), []
    for x, y in sorted(area, key=lambda square: square[::-1]):
        if (x, y) not in left:
            continue
        right, bottom = x + 1, y + 1
        while (right, y) in left:
            right += 1
        while all((column, bottom) in left for column in range(x, right)):
            bottom += 1
        left.difference_update(product(range(x, right), range(y, bottom)))
        blocks.append(Block(x, y, right, bottom))
    return blocks


def write_area(area: Collection[Square]) -> str:
    return " ".join(map(str, blocks_of(area)))
