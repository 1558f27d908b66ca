"""Skill checks."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from pbp.common.refusal import Refusal, Stale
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
from pbp.rules.fight.calls import change_calls
from pbp.rules.parsing.segment import Segment
from pbp.rules.posting import Posting
from pbp.rules.setup.model import Fighter
from pbp.rules.state import Call, Fight, Scene
from pbp.rules.verbs.inputs import Asking, Chip, Input

MOST_SKILL_NAME = 60
LONGEST_STAKES = 200

_AGAINST = re.compile(r"\b(?:vs|versus|against)(?![a-z])\.?:? ?(?:dc ?)?|\bdc:? ?(?=[0-9])", re.I)
_STAKES = re.compile(r" \(?(?:at )?stakes?(?: ?:|(?= ))", re.I)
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
    Input("STAKES", keyword="stakes:", optional=True, label="What is at stake, if you like"),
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


def difficulty_in(scene: Scene) -> int:
    fight = scene.current_fight
    return fight.setup.difficulty if fight else 4


def read_check(posting: Posting, fighter: Fighter, line: str) -> tuple[str, int | None, str]:
    """The skill, and any difficulty and stakes."""
    # "High Stakes Poker" may be a skill.
    names = [each for each in (*fighter.skills, *posting.cast.skills) if _STAKES.search(each)]
    start = max((len(each) for each in names if fold(line).startswith(fold(each))), default=0)
    found = _STAKES.search(line, start)
    line, stakes = (line[: found.start()], line[found.end() :].strip()) if found else (line, "")
    if found and "(" in found[0]:
        stakes = stakes.removesuffix(")")
    if len(stakes) > LONGEST_STAKES:
        raise Refusal(
            f"What is at stake takes at most {LONGEST_STAKES} characters. Tell the rest as prose."
        )
    typed, *against = _AGAINST.split(line.rstrip(" -–—"), maxsplit=1)
    skill = read_skill(posting, fighter, typed.rstrip(" ,("))
    return skill, whole_number(against[0], "The number after vs") if against else None, stakes


def declare_check(posting: Posting, fighter: Fighter, segment: Segment) -> str:
    """One that the GM has called for is on the GM's terms."""
    calls = [each for each in posting.scene.open_calls if each.is_on(fighter)]
    line = segment.line or (calls[0].skill if len(calls) == 1 else "")
    with_theirs = replace(fighter, skills={each.skill: 1 for each in calls} | fighter.skills)
    skill, against, stakes = read_check(posting, with_theirs, line)
    if not (call := next((each for each in calls if fold(each.skill) == fold(skill)), None)):
        plan_check(posting, fighter, skill, against, stakes=stakes)
    elif against in (None, call.against) and fold(stakes) in ("", fold(call.stakes)):
        answer_call(posting, fighter, call)
    else:
        raise Refusal(
            f"The GM called for {skill} against {call.against}, and sets its difficulty and "
            "stakes. Leave yours out."
        )
    return skill


def answer_call(posting: Posting, fighter: Fighter, call: Call) -> None:
    if posting.seen is not None and call.post > posting.seen:
        raise Stale(
            f"While you were writing, the GM called for {call.skill} (#{call.post}), so nothing "
            "was rolled. Read what is new, then post again."
        )
    change_calls(posting, ended=[call])
    unrolled = Checked(fighter.name, call.skill, (), call.against, call.stakes, was_called=True)
    _plan_roll(posting, fighter, unrolled)


def plan_check(
    posting: Posting,
    fighter: Fighter,
    skill: str,
    against: int | None = None,
    on_success: Callable[[], None] | None = None,
    stakes: str = "",
) -> None:
    fight, difficulty = posting.scene.current_fight, difficulty_in(posting.scene)
    if against is not None and against < difficulty:
        raise Refusal(
            f"The difficulty here is {difficulty}. A check can ask for more, but not less."
        )
    if fight and (fighter.name, skill) in fight.failed:
        raise Refusal(
            f"{fighter.name} failed at {skill}, and cannot try it again until the world moves."
        )
    unrolled = Checked(fighter.name, skill, (), against or difficulty, stakes)
    _plan_roll(posting, fighter, unrolled, on_success)


def _plan_roll(
    posting: Posting,
    fighter: Fighter,
    unrolled: Checked,
    on_success: Callable[[], None] | None = None,
) -> None:
    fight, attempt = posting.scene.current_fight, (fighter.name, unrolled.skill)
    if attempt in posting.skills_tried:
        raise Refusal(f"{fighter.name} cannot try {unrolled.skill} twice in one post.")
    posting.skills_tried.append(attempt)
    dice = dice_in(fighter, unrolled.skill)
    posting.dice_needed += dice

    def roll(roller: Roller) -> None:
        checked = replace(unrolled, faces=tuple(roller.dice(6) for _ in range(dice)))
        posting.events.append(checked)
        if checked.success and on_success:
            on_success()
        if not checked.success and fight and fighter.name in fight.names:
            posting.set_fight(failed=(*posting.fight.failed, attempt))

    posting.rolls.append(roll)
