"""One seal for a whole list, such that any item can be shown to be in its place, and no other.

It is a Merkle tree of salted items. docs/cards.md has the method.
"""

import hashlib
import hmac
from collections.abc import Sequence

from pbp.common.value import Value
from pbp.rules.dice.seeds import SeededDice


class Proof(Value, frozen=True):
    salt: str
    path: tuple[str, ...]
    """The hash beside this item's at each level of the tree, from the bottom."""


class SealedList:
    """Places count from 1. `key` is hex, and gives every salt, so it is as secret as the items."""

    def __init__(self, items: Sequence[str], key: str) -> None:
        self.items, self._key = items, bytes.fromhex(key)
        padded = [*items, *[""] * (2 ** _depth(len(items)) - len(items))]
        self._levels = [[_hash(self._salt(place), item) for place, item in enumerate(padded, 1)]]
        while len(level := self._levels[-1]) > 1:
            self._levels.append(list(map(_hash, level[::2], level[1::2])))
        self.seal = level[0]

    def proof(self, place: int) -> Proof:
        beside = (level[((place - 1) >> up) ^ 1] for up, level in enumerate(self._levels[:-1]))
        return Proof(self._salt(place), tuple(beside))

    def _salt(self, place: int) -> str:
        return hmac.digest(self._key, f"salt {place}".encode(), "sha256").hex()


def laid_out(pile: Sequence[str], key: str) -> SealedList:
    """These cards face down in a row, in the order that the key gives."""
    left, roll = list(pile), SeededDice(bytes.fromhex(key))
    return SealedList([left.pop(roll(len(left)) - 1) for _ in pile], key)


def is_proved(seal: str, size: int, place: int, item: str, proof: Proof) -> bool:
    # With a salt of any length, part of an item could pass for part of its salt.
    if len(proof.path) != _depth(size) or {len(each) for each in (proof.salt, *proof.path)} != {64}:
        return False
    found = _hash(proof.salt, item)
    for up, beside in enumerate(proof.path):
        found = _hash(beside, found) if (place - 1) >> up & 1 else _hash(found, beside)
    return found == seal.lower()


def _depth(size: int) -> int:
    return (size - 1).bit_length()


def _hash(first: str, second: str) -> str:
    return hashlib.sha256(f"{first}{second}".encode(errors="replace")).hexdigest()
