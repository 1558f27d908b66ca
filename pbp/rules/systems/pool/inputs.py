"""What `/attack` and `/guard` take. It depends on the fight's defence."""

from collections.abc import Callable, Iterable

from pbp.common.words import counted
from pbp.rules.cast import Person
from pbp.rules.fight.checks import skill_chips, skills_to_try
from pbp.rules.setup.model import Fighter
from pbp.rules.state import Fight
from pbp.rules.systems.pool.defences import defence_of
from pbp.rules.systems.pool.state import pool_of, rules_of
from pbp.rules.verbs.inputs import Asking, Chip, Input

MOST_OFFERED_FROM_BANK = 9


def _mine(fight: Fight, person: Person) -> list[Fighter]:
    return list(filter(person.runs, fight.still_in()))


def _enemies(fight: Fight, person: Person) -> list[str]:
    sides = {each.side for each in _mine(fight, person)}
    return [each.name for each in fight.still_in() if sides - {each.side}]


def allies_of(fight: Fight, fighter: Fighter) -> list[str]:
    return [each.name for each in fight.still_in(fighter.side) if each.name != fighter.name]


def _allies(fight: Fight, person: Person) -> list[str]:
    return [name for each in _mine(fight, person) for name in allies_of(fight, each)]


def _ally_chips(asking: Asking) -> list[Chip]:
    assert asking.fighter
    return [Chip(name, name) for name in allies_of(asking.fight, asking.fighter)]


def _aims(fight: Fight, person: Person) -> list[int]:
    aims = defence_of(rules_of(fight)).aims
    return aims if aims[1:] else []


def _dice_to_hold_back(fight: Fight, person: Person) -> range:
    return range(1, max(each.pool for each in _mine(fight, person)))


def _from_the_bank(fight: Fight, person: Person) -> range:
    bank = max(pool_of(fight).banks.get(each.side, 0) for each in _mine(fight, person))
    return range(1, min(bank, MOST_OFFERED_FROM_BANK) + 1)


def _uses(keyword: str) -> Callable[[Fight], bool]:
    def applies(fight: Fight) -> bool:
        defence = defence_of(rules_of(fight))
        return keyword in defence.keywords and not defence.parries  # There, the aim is fixed.

    return applies


def _target_chips(asking: Asking) -> list[Chip]:
    assert asking.fighter
    enemies = (each for each in asking.fight.still_in() if each.side != asking.fighter.side)
    return [Chip(each.name, each.name) for each in enemies]


def _aim_chips(asking: Asking) -> list[Chip]:
    return [
        Chip(str(aim), f"{aim}: {counted(steps, 'step')} of harm")
        for steps, aim in enumerate(_aims(asking.fight, asking.person), 1)
    ]


def _dice_chips(most: int) -> list[Chip]:
    return [Chip(str(count), counted(count, "die", "dice")) for count in range(1, most + 1)]


def _held_back_chips(asking: Asking) -> list[Chip]:
    assert asking.fighter
    return _dice_chips(asking.fighter.pool - 1)


def _bank_chips(asking: Asking) -> list[Chip]:
    assert asking.fighter
    bank = pool_of(asking.fight).banks.get(asking.fighter.side, 0)
    return [Chip(str(each), str(each)) for each in range(1, min(bank, MOST_OFFERED_FROM_BANK) + 1)]


def _number(
    keyword: str,
    label: str,
    choices: Callable[[Fight, Person], Iterable[int]],
    chips: Callable[[Asking], list[Chip]],
    if_unchosen: str = "None",
) -> Input:
    return Input(
        "N",
        "number",
        keyword,
        optional=True,
        choices=choices,
        only_if=_uses(keyword),
        label=label,
        chips=chips,
        if_unchosen=if_unchosen,
    )


_BLOCK = _number("block", "From the bank, to block", _from_the_bank, _bank_chips)
OF_GUARD = (
    Input(
        "NAME",
        "choice",
        optional=True,
        choices=_allies,
        label="Whom",
        chips=_ally_chips,
        if_unchosen="Myself",
    ),
    _BLOCK,
)
OF_ATTACK = (
    Input("NAME", "choice", optional=True, choices=_enemies, label="Whom", chips=_target_chips),
    _number("aim", "Aim for", _aims, _aim_chips, "What the dice usually reach"),
    _number("guard", "Hold back", _dice_to_hold_back, _held_back_chips),
    _number("spend", "From the bank, to attack", _from_the_bank, _bank_chips),
    _BLOCK,
    Input(
        "SKILL",
        "choice",
        "with",
        optional=True,
        choices=skills_to_try,
        only_if=_uses("with"),
        label="Manoeuvre with a skill",
        chips=skill_chips,
        if_unchosen="None",
    ),
)
