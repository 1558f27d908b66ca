"""Where a token can get to, by which route and at what cost."""

from functools import lru_cache
from heapq import heappop, heappush
from typing import NamedTuple

from pbp.rules.map.fog import SeenMap
from pbp.rules.map.squares import Area, Size, Square, whole

TAILS_A_SECOND = 5

_DIRECTIONS = ((0, -1), (-1, 0), (1, 0), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1))


class Arrival(NamedTuple):
    cost: int
    """In tails, from the start."""
    after: Square | None
    """The square before this one on the cheapest route. None for the start."""


class Ground(NamedTuple):
    """A map as it bears on one person's moves."""

    seen: SeenMap
    fog: Area
    """Where they may not go. It is empty for a GM."""

    def walls(self, with_check: bool) -> Area:
        opposed = frozenset() if with_check else self.seen.area("opposed")
        return self.seen.area("blocked") | self.fog | opposed

    def routes(
        self, start: Square | None, with_check: bool, most: int | None = None
    ) -> dict[Square, Arrival]:
        """Every square that costs no more than `most`. A token off the map may enter anywhere."""
        if start is None:
            open_squares = whole(self.seen.size) - self.walls(with_check)
            return dict.fromkeys(sorted(open_squares), Arrival(0, None))
        exits = _exits(self.seen.size, self.walls(with_check))
        slow, tails = self.seen.area("slow"), self.seen.tails
        found = {start: Arrival(0, None)}
        # Of routes that cost the same, the one with the fewest diagonals looks the straightest.
        frontier = [(0, 0, start)]
        while frontier:
            cost, diagonals, square = heappop(frontier)
            for step, is_diagonal in exits[square]:
                if step in found:  # Entering it costs the same from any side, so the first wins.
                    continue
                total = cost + tails * (2 if step in slow else 1)
                if most is None or total <= most:
                    found[step] = Arrival(total, square)
                    heappush(frontier, (total, diagonals + is_diagonal, step))
        return found


@lru_cache(maxsize=4)
def _exits(size: Size, walls: Area) -> dict[Square, list[tuple[Square, bool]]]:
    """A diagonal is one square like any other, but cannot squeeze between two walls."""
    squares = whole(size)
    ways_in = {each: ((each, False), (each, True)) for each in squares - walls}
    return {
        (x, y): [
            ways[bool(across and down)]
            for across, down in _DIRECTIONS
            if (ways := ways_in.get((x + across, y + down)))
            and not (across and down and (x + across, y) in walls and (x, y + down) in walls)
        ]
        for x, y in squares
    }
