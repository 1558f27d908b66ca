"""A random table, once it has been read."""

from pbp.common.value import Value
from pbp.rules.dice.sealed_lists import SealedList


class Entry(Value, frozen=True):
    low: int
    high: int
    text: str


class Entries(Value, frozen=True):
    dice: str
    """What it is rolled with, like "d20" or "2d6"."""
    rows: tuple[Entry, ...]
    totals: tuple[int, ...]
    """Each way in which the dice can fall, as its total. All are equally likely."""

    def chance_of(self, entry: Entry) -> float:
        return sum(entry.low <= each <= entry.high for each in self.totals) / len(self.totals)

    def sealed(self, key: str) -> SealedList:
        texts = {n: each.text for each in self.rows for n in range(each.low, each.high + 1)}
        return SealedList([texts[total] for total in self.totals], key)


class RandomTable(Value, frozen=True):
    entries: Entries
    key: str
    """Salts its entries, so that its seal tells nothing of them."""
