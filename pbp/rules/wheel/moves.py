"""The PCs' actions and the world's answers. Checks, passes and /world need no Wheel."""

import re
from typing import cast, get_args

from msgspec.structs import replace

from pbp.common.refusal import Refusal
from pbp.common.words import counted
from pbp.rules.cast import Person
from pbp.rules.fight.checks import (
    CHECK_INPUTS,
    declare_check,
    plan_check,
    read_skill,
    skill_chips,
    skills_to_try,
)
from pbp.rules.parsing.segment import Segment, required_text
from pbp.rules.posting import Posting
from pbp.rules.setup.model import Fighter, Grid, Script, Segments
from pbp.rules.state import Fight, Wheel
from pbp.rules.verbs.inputs import Input, asked_as
from pbp.rules.verbs.kinds import FighterMove, Move, PersonMove
from pbp.rules.wheel import turning
from pbp.rules.wheel.grid import TAILS_A_SECOND, read_square, route_cost, square_name

MOST_ANCHOR = 200
_WITH_SKILL = re.compile(r"(?:to )?(.*?)(?:,? with\b ?(.*))?", re.I)


def reach_left(fight: Fight, wheel: Wheel, name: str) -> int | None:
    """The tails that a fighter can still cover this Turn. None where Turns have no length."""
    seconds = fight.wheel_rules.seconds
    return seconds and seconds * TAILS_A_SECOND - wheel.travelled.get(name, 0)


def _act(posting: Posting, fighter: Fighter, segment: Segment) -> None:
    turning.note_action(posting, fighter, required_text(segment, "I grab the reins."))


def _check(posting: Posting, fighter: Fighter, segment: Segment) -> None:
    turning.note_action(posting, fighter, f"tries {declare_check(posting, fighter, segment)}")


def _move(posting: Posting, fighter: Fighter, segment: Segment) -> None:
    grid, found = (
        posting.fight.wheel_rules.grid,
        _WITH_SKILL.fullmatch(required_text(segment, "C4")),
    )
    assert grid
    assert found
    if "move" in posting.moves:
        raise Refusal("A post holds one /move.")
    goal = square_name(read_square(found[1], grid))
    skill = None if found[2] is None else read_skill(posting, fighter, found[2])
    cost = _cost_of_move(posting, fighter, grid, goal, has_skill=skill is not None)

    def arrive() -> None:
        wheel = posting.wheel
        travelled = wheel.travelled | {fighter.name: wheel.travelled.get(fighter.name, 0) + cost}
        posting.set_wheel(tokens=wheel.tokens | {fighter.name: goal}, travelled=travelled)
        how_far = f" {counted(cost, 'tail')}" if cost else ""
        posting.tell(f"{fighter.name} moved{how_far} to {goal}.")

    if skill:
        plan_check(posting, fighter, skill, on_success=arrive)
    else:
        arrive()
    turning.note_action(posting, fighter, f"makes for {goal}")


def _cost_of_move(
    posting: Posting, fighter: Fighter, grid: Grid, goal: str, has_skill: bool
) -> int:
    needs_skill = Refusal(f"The way to {goal} is opposed. Name a skill: /move {goal} with SKILL")
    start = posting.wheel.tokens.get(fighter.name)
    if goal in grid.blocked:
        raise Refusal(f"{goal} is blocked.")
    if start is None:  # A token's first move puts it on the grid.
        if goal in grid.opposed and not has_skill:
            raise needs_skill
        return 0
    route = (grid, read_square(start, grid), read_square(goal, grid))
    direct = route_cost(*route, through_opposed=True)
    reach = reach_left(posting.fight, posting.wheel, fighter.name)
    if direct is None:
        raise Refusal(f"There is no way from {start} to {goal}.")
    if reach is not None and direct > reach:
        raise Refusal(
            f"{goal} is {counted(direct, 'tail')} from {start}, and {fighter.name} has "
            f"{counted(reach, 'tail')} of reach left this Turn."
        )
    if has_skill:
        return direct
    around = route_cost(*route, through_opposed=False)
    if around is None or (reach is not None and around > reach):
        raise needs_skill
    return around


def _world(posting: Posting, segment: Segment) -> None:
    wheel = posting.fight.wheel
    if not segment.line and not (wheel and turning.waiting_beat(posting.scene, wheel)):
        required_text(segment, "The market square fills the view.")
    posting.set_fight(failed=())
    if wheel:
        posting.set_wheel(unanswered=())
        if wheel.phase == "world":
            turning.open_next_turn(posting)


def _wheel_barred(fight: Fight, person: Person) -> str | None:
    return (
        "This Wheel has not come full circle yet."
        if fight.wheel and fight.wheel.phase != "revolution"
        else None
    )


def size_and_anchor(line: str, script: Script) -> tuple[Segments, str]:
    """Of a new Wheel. The script gives whatever the line leaves out."""
    found = re.fullmatch(r"([0-9]{0,3})[ ,.:]*(.*)", line)
    assert found
    segments, anchor = int(found[1] or script.segments or 0), found[2] or script.anchor
    if segments not in get_args(Segments) or not anchor:
        raise Refusal(
            "A Wheel has 4, 6 or 8 segments and an anchor, like: /wheel 6 The tide comes in"
        )
    if len(anchor) > MOST_ANCHOR:
        raise Refusal(
            f"An anchor has at most {MOST_ANCHOR} characters. Put the rest on the next line."
        )
    return cast(Segments, segments), anchor


def _wheel(posting: Posting, segment: Segment) -> None:
    spent = posting.fight.wheel or Wheel(0, "")
    script = turning.script_for(posting.scene, spent.revolutions)
    segments, anchor = size_and_anchor(segment.line, script)
    posting.set_fight(wheel=replace(spent, segments=segments, anchor=anchor, filled=0))
    posting.tell(f"A new Wheel of {segments} Turns: {anchor}", "wheel")
    turning.open_turn(posting, 1)


def _act_barred(fight: Fight, fighter: Fighter) -> str | None:
    return None if fight.wheel else "This fight has no Wheel."


def _move_barred(fight: Fight, fighter: Fighter) -> str | None:
    return None if fight.wheel_rules.grid else "This fight has no grid."


PASS = FighterMove(
    meaning="do nothing for now",
    make=lambda posting, fighter, segment: turning.note_action(posting, fighter),
    stale_with=("turn",),
)

MOVES: dict[str, Move] = {
    "act": FighterMove(
        meaning="do something this Turn",
        inputs=(asked_as("What you do"),),
        is_story=True,
        make=_act,
        barred=_act_barred,
        stale_with=("turn",),
    ),
    "move": FighterMove(
        meaning="move your token",
        inputs=(
            Input("SQUARE", label="To which square"),
            Input(
                "SKILL",
                "choice",
                keyword="with",
                optional=True,
                choices=skills_to_try,
                label="With a skill, if the way is opposed",
                chips=skill_chips,
                if_unchosen="None",
            ),
        ),
        make=_move,
        barred=_move_barred,
        stale_with=("turn",),
    ),
    "world": PersonMove(
        meaning="say how the world answers",
        title="The world answers",
        is_handy=True,
        inputs=(asked_as("What the world does"),),
        is_story=True,
        gm_only=True,
        is_the_worlds=True,
        make=_world,
        stale_with=("turn",),
    ),
    "wheel": PersonMove(
        meaning="start a Wheel of 4, 6 or 8 segments",
        title="A new Wheel",
        inputs=(
            Input("N", "number", choices=lambda *_: get_args(Segments), label="How many Turns"),
            Input("ANCHOR", label="What is coming"),
        ),
        gm_only=True,
        make=_wheel,
        barred=_wheel_barred,
        stale_with=("turn",),
    ),
    "check": FighterMove(
        meaning="try a skill",
        title="Try a skill",
        inputs=CHECK_INPUTS,
        make=_check,
        stale_with=("turn",),
    ),
    "pass": PASS,
}
