"""Which NPCs share one roll for initiative. That keeps them together, and so saves waits."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from pbp.common.words import name_key
from pbp.rules.setup.extras import kind_of
from pbp.rules.setup.model import Fighter
from pbp.rules.systems.initiative.formula import Formula
from pbp.rules.systems.initiative.state import InitiativeRules

WIDEST_GAP = 10
"""An NPC whose bonus is further than this from their side's middling one rolls apart."""


class Entrant(NamedTuple):
    fighter: Fighter
    formula: Formula | None
    """None if their score is fixed."""
    score: int


@dataclass
class Group:
    """Fighters who share one roll, or one fighter."""

    names: list[str]
    formula: Formula | None
    score: int
    is_secret: bool = False


def grouped(entrants: Sequence[Entrant], rules: InitiativeRules) -> list[Group]:
    middling = cache(lambda side: _middling(entrants, side))
    groups: dict[object, Group] = {}
    for fighter, own, score in entrants:
        key: object = fighter.name
        formula = own
        if own and fighter.npc and rules.blocks and rules.share != "nobody":
            shared = middling(fighter.side)
            if rules.share == "side" and abs(own.typical - shared.typical) <= WIDEST_GAP:
                key, formula = (fighter.side,), shared
            elif not own.uses_the_sheet:
                key = (fighter.side, own.expression)
            elif kind := name_key(kind_of(fighter)):
                key = (fighter.side, kind, own.expression)
        group = groups.setdefault(key, Group([], formula, score))
        group.names.append(fighter.name)
        # Even an open roll, once chosen as the middling one, would tell of the others' bonuses.
        group.is_secret |= bool(own and own.is_secret)
    return list(groups.values())


def _middling(entrants: Sequence[Entrant], side: str) -> Formula:
    """Of two in the middle it is the slower, which favours the players."""
    npcs = (each for each in entrants if each.fighter.npc and each.fighter.side == side)
    ranked = sorted((each.formula for each in npcs if each.formula), key=lambda each: each.typical)
    return ranked[(len(ranked) - 1) // 2]
