"""A round's arithmetic, on bare numbers. Play and the forecast both go through it."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from pbp.rules.setup.model import Setup
from pbp.rules.state import Result
from pbp.rules.systems.pool.defences import Throw, defence_of
from pbp.rules.systems.pool.state import Order, PoolRules
from pbp.rules.systems.pool.tracks import track_of


class Position(NamedTuple):
    """Wounds in the order of the fighters, and banks in the order of the sides."""

    wounds: tuple[int, ...]
    banks: tuple[int, ...]


Orders = dict[int, Order]
"""By the fighter's place in the fight, for those still in."""


class Arena:
    def __init__(self, setup: Setup) -> None:
        assert isinstance(setup.rules, PoolRules)
        self.rules = setup.rules
        self.fighters = setup.fighter
        self.sides = list(setup.sides)
        self.side_of = [self.sides.index(fighter.side) for fighter in self.fighters]
        self.place_of = {fighter.name: place for place, fighter in enumerate(self.fighters)}
        self.track = track_of(self.rules)
        self.defence = defence_of(self.rules)

    def standing(self, position: Position) -> list[int]:
        return [
            place for place, wound in enumerate(position.wounds) if not self.track.is_out(wound)
        ]

    def enemies(self, position: Position, place: int) -> list[int]:
        return [
            each for each in self.standing(position) if self.side_of[each] != self.side_of[place]
        ]

    def paid_for(self, position: Position, orders: Orders) -> Orders:
        """Teammates order in secret, so the bank may run out. Earlier fighters get it first."""
        banks, paid = list(position.banks), {}
        for place, order in orders.items():
            spend = min(order.spend, banks[self.side_of[place]])
            block = min(order.block, banks[self.side_of[place]] - spend)
            banks[self.side_of[place]] -= spend + block
            paid[place] = replace(order, spend=spend, block=block)
        return paid

    def dice(self, place: int, order: Order) -> int:
        return self.defence.dice(order, self.fighters[place]) if order.kind == "attack" else 0

    def thrown(self, place: int, order: Order, faces: Sequence[int]) -> Throw:
        if order.kind != "attack":
            return Throw(guard=self.fighters[place].pool if order.kind == "guard" else 0)
        throw = self.defence.thrown(order, faces)
        return throw._replace(hit=throw.hit + order.spend) if throw.hit else throw

    def attackers(self, orders: Orders, place: int) -> list[int]:
        name = self.fighters[place].name
        return [each for each, order in orders.items() if order.target == name]

    def guards_of(self, orders: Orders) -> dict[int, list[int]]:
        """Whose guard dice and blocks each fighter gets. Those for an ally who left stay home."""
        guards: dict[int, list[int]] = {place: [] for place in orders}
        for place, order in orders.items():
            ward = self.place_of[order.ward] if order.ward else place
            guards[ward if ward in orders else place].append(place)
        return guards

    def parries(self, orders: Orders, place: int) -> bool:
        """Whoever is attacked rolls to parry, unless every die of theirs is already a guard die."""
        may_parry = self.defence.parries and orders[place].kind != "guard"
        return may_parry and bool(self.attackers(orders, place))

    def wounded(self, wound: int, hits: Sequence[int], guard: int, blocked: int) -> int:
        return self.track.after(wound, hits, guard, blocked, self.defence.mends)

    def banks_after(
        self, position: Position, orders: Orders, banked: Sequence[int]
    ) -> tuple[int, ...]:
        """`banked` is what each side's dice added. Opposing banks then cancel one for one."""
        banks = [bank + added for bank, added in zip(position.banks, banked, strict=True)]
        for place, order in orders.items():
            banks[self.side_of[place]] -= order.spend + order.block
        runner_up = sorted(banks)[-2]
        return tuple(max(0, bank - runner_up) for bank in banks)

    def result(self, position: Position) -> Result | None:
        sides = {self.side_of[place] for place in self.standing(position)}
        if not sides:
            return Result("mutual")
        if len(sides) > 1 and self.rules.objective:
            sides = {side for side in sides if position.banks[side] >= self.rules.objective}
        return Result("win", self.sides[sides.pop()]) if len(sides) == 1 else None
