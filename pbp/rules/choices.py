"""Whole declarations that a button can write, for the moves whose words can be listed."""

from pbp.rules.cast import Person
from pbp.rules.pool.defences import defence_of
from pbp.rules.setup import Fighter
from pbp.rules.skipping import skippable
from pbp.rules.state import Fight

MOST_OFFERED = 24


def choices(fight: Fight, verb: str, person: Person) -> list[str]:
    """What may follow the verb. Empty where it takes the writer's own words."""
    mine = [each for each in fight.still_in() if person.runs(each)]
    in_now = [each.name for each in fight.still_in()]
    found = {
        "attack": lambda: [
            each.name for each in fight.still_in() if any(each.side != own.side for own in mine)
        ],
        "check": lambda: _skills(fight, mine),
        "skip": lambda: [duty.name for duty in skippable(fight)],
        "excuse": lambda: [
            name for name in in_now if not fight.fighter(name).npc and name not in fight.excused
        ],
        "out": lambda: in_now,
        "in": lambda: list(fight.out),
        "winner": lambda: fight.sides,
    }
    return list(dict.fromkeys(found[verb]()))[:MOST_OFFERED] if verb in found else []


def attack_details(fight: Fight, person: Person) -> dict[str, list[int]]:
    """The numbers that each keyword of an attack can take."""
    mine = [each for each in fight.still_in() if person.runs(each)]
    if not fight.pool or not mine:
        return {}
    defence = defence_of(fight.pool_rules)
    bank = list(range(1, min(9, max(fight.pool.banks.get(each.side, 0) for each in mine)) + 1))
    numbers = {
        "aim": defence.aims if defence.aims[1:] else [],
        "guard": list(range(1, max(each.pool for each in mine))),
        "spend": bank,
        "block": bank,
    }
    return {word: numbers[word] for word in defence.keywords if numbers.get(word)}


def _skills(fight: Fight, mine: list[Fighter]) -> list[str]:
    skills = [*(skill for each in mine for skill in each.skills), *fight.setup.skills]
    return [
        skill for skill in skills if any((each.name, skill) not in fight.failed for each in mine)
    ]
