"""Skill checks."""

import re
from collections.abc import Callable

from pbp.common.refusal import Refusal
from pbp.common.words import (
    fold,
    names_that_fit,
    pick,
    quoted,
    typo_of,
    unquoted,
    whole_name,
    whole_number,
)
from pbp.rules.cast import Person
from pbp.rules.dice.rolling import Roller
from pbp.rules.events import Checked
from pbp.rules.parsing.segment import Segment
from pbp.rules.posting import Posting
from pbp.rules.setup.model import Fighter
from pbp.rules.state import Fight
from pbp.rules.verbs.inputs import Asking, Chip, Input

MOST_SKILL_NAME = 60

_AGAINST = re.compile(r"\b(?:vs|versus|against)(?![a-z])\.?:? ?(?:dc ?)?|\bdc:? ?(?=[0-9])", re.I)
_MORE_THAN_A_SKILL = re.compile(r" (?:again$|to \w++ \w)")
_MODIFIER = re.compile(r"[0-9+]|\b(?:adv|dis|(?:dis)?advantage)\b")


def skills_to_try(fight: Fight, person: Person) -> list[str]:
    mine = list(filter(person.runs, fight.still_in()))
    skills = [*(skill for each in mine for skill in each.skills), *fight.setup.skills]
    return [
        skill for skill in skills if any((each.name, skill) not in fight.failed for each in mine)
    ]


def skill_chips(asking: Asking) -> list[Chip]:
    fight, fighter = asking.fight, asking.fighter
    assert fighter
    return [
        Chip(skill, f"{skill} {dice_in(fighter, skill)}d6")
        for skill in dict.fromkeys((*fighter.skills, *fight.setup.skills))
        if (fighter.name, skill) not in fight.failed
    ]


CHECK_INPUTS = (
    Input("SKILL", "choice", choices=skills_to_try, label="Which skill", chips=skill_chips),
    Input(
        "N", "number", keyword="vs", optional=True, label="Difficulty, if it is harder than usual"
    ),
)


def read_skill(posting: Posting, fighter: Fighter, typed: str) -> str:
    fight = posting.scene.current_fight
    listed = (*(fight.setup.skills if fight else ()), *posting.cast.skills)
    known = {fold(skill): skill for skill in (*fighter.skills, *listed)}
    if not unquoted(typed):
        raise Refusal("Name the skill, like: /check Athletics")
    # A game with no list takes any skill, so long as it was not meant for one on the sheet.
    key = fold(typed)
    is_near = typo_of(key, known) or any(key.startswith(f"{each} ") for each in known)
    if listed or is_near or names_that_fit(typed, known.values()):
        return pick(typed, known.values(), "skill")
    if _MODIFIER.search(key):
        raise Refusal(
            f"{quoted(typed)} is more than a skill’s name. A check rolls the d6 on the sheet, and "
            "takes only a difficulty, like: /check Athletics vs 7. For other dice, use /roll."
        )
    if len(key) > MOST_SKILL_NAME or _MORE_THAN_A_SKILL.search(key):
        raise Refusal(
            f"{quoted(typed)} is too long for a skill’s name. Put the rest on the next line."
        )
    return unquoted(typed).capitalize()


def dice_in(fighter: Fighter, skill: str) -> int:
    return fighter.skills.get(whole_name(skill, fighter.skills) or skill, 1)


def declare_check(posting: Posting, fighter: Fighter, segment: Segment) -> str:
    typed, *against = _AGAINST.split(segment.line, maxsplit=1)
    skill = read_skill(posting, fighter, typed.rstrip(" ,("))
    plan_check(
        posting,
        fighter,
        skill,
        whole_number(against[0], "The number after vs") if against else None,
    )
    return skill


def plan_check(
    posting: Posting,
    fighter: Fighter,
    skill: str,
    against: int | None = None,
    on_success: Callable[[], None] | None = None,
) -> None:
    fight, attempt = posting.scene.current_fight, (fighter.name, skill)
    difficulty = fight.setup.difficulty if fight else 4
    if against is not None and against < difficulty:
        raise Refusal(
            f"The difficulty here is {difficulty}. A check can ask for more, but not less."
        )
    if attempt in posting.skills_tried:
        raise Refusal(f"{fighter.name} cannot try {skill} twice in one post.")
    if fight and attempt in fight.failed:
        raise Refusal(
            f"{fighter.name} failed at {skill}, and cannot try it again until the world moves."
        )
    posting.skills_tried.append(attempt)
    posting.dice_needed += dice_in(fighter, skill)

    def roll(roller: Roller) -> None:
        faces = tuple(roller.dice(6) for _ in range(dice_in(fighter, skill)))
        checked = Checked(fighter.name, skill, faces, against or difficulty)
        posting.events.append(checked)
        if checked.success and on_success:
            on_success()
        if not checked.success and fight and fighter.name in fight.names:
            posting.set_fight(failed=(*posting.fight.failed, attempt))

    posting.rolls.append(roll)
