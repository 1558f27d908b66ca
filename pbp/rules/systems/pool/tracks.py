"""How a fighter's harm is kept: one position on a ladder, or a box for each rung."""

from collections.abc import Sequence

from pbp.rules.systems.pool.state import PoolRules


class Ladder:
    """A wound is the rung that the fighter stands on."""

    def __init__(self, rules: PoolRules) -> None:
        self.rules = rules
        self.top = len(rules.ladder)

    def rung(self, wound: int) -> int:
        return wound

    def at(self, rung: int) -> int:
        """The wound of someone who stands on this rung and has no other harm."""
        return rung

    def marks(self, wound: int) -> list[int]:
        return list(range(1, wound + 1))

    def is_out(self, wound: int) -> bool:
        return self.rung(wound) >= self.top

    def status(self, wound: int) -> str:
        return self.rules.ladder[self.rung(wound) - 1][0] if wound else "fresh"

    def stops(self, hits: Sequence[int], guard: int, blocked: int) -> bool:
        return guard // self.rules.block >= sum(hits) - blocked

    def after(self, wound: int, hits: Sequence[int], guard: int, blocked: int, mends: bool) -> int:
        """A wound after a round. `blocked` steps are cancelled before any guard die is spent."""
        incoming = max(0, sum(hits) - blocked)
        if not self.stops(hits, guard, blocked):
            return self._struck(wound, hits, blocked + guard // self.rules.block)
        left = guard - incoming * self.rules.block
        while mends and wound and left >= self._price(wound):
            left, wound = left - self._price(wound), self._mended(wound)
        return wound

    def price_of_full_repair(self, wound: int) -> int:
        return self._price(wound) + self.price_of_full_repair(self._mended(wound)) if wound else 0

    def _price(self, wound: int) -> int:
        prices = self.rules.repair
        return prices if isinstance(prices, int) else prices[min(self.rung(wound), len(prices)) - 1]

    def _struck(self, wound: int, hits: Sequence[int], cancelled: int) -> int:
        return min(self.top, wound + sum(hits) - cancelled)

    def _mended(self, wound: int) -> int:
        return wound - 1


class Boxes(Ladder):
    """A wound has a bit for each marked box, the first box lowest."""

    def rung(self, wound: int) -> int:
        return wound.bit_length()

    def at(self, rung: int) -> int:
        return 1 << rung >> 1

    def marks(self, wound: int) -> list[int]:
        return [rung for rung in range(1, self.top + 1) if wound & self.at(rung)]

    def _struck(self, wound: int, hits: Sequence[int], cancelled: int) -> int:
        shrunk = list(hits)
        for _ in range(cancelled):  # The guard goes where it does most good: on the worst hit.
            shrunk[shrunk.index(max(shrunk))] -= 1
        for hit in filter(None, shrunk):
            free = (rung for rung in range(hit, self.top) if not wound & self.at(rung))
            wound |= self.at(next(free, self.top))
        return wound

    def _mended(self, wound: int) -> int:
        highest = self.rung(wound)
        return wound & ~self.at(highest) | self.at(highest - 1)


TRACKS = {"ladder": Ladder, "boxes": Boxes}


def track_of(rules: PoolRules) -> Ladder:
    return TRACKS[rules.track](rules)
