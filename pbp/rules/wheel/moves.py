"""The PCs' actions and the world's answers. Checks, passes and /world need no Wheel."""

import re
from typing import cast, get_args

from msgspec.structs import replace

from pbp.common.refusal import Refusal
from pbp.rules.cast import Person
from pbp.rules.fight.checks import CHECK_INPUTS, declare_check, skill_chips, skills_to_try
from pbp.rules.map import moving
from pbp.rules.parsing.segment import Segment, required_text
from pbp.rules.posting import Posting
from pbp.rules.setup.model import Fighter, Script, Segments
from pbp.rules.state import Fight, Wheel
from pbp.rules.verbs.inputs import Input, asked_as
from pbp.rules.verbs.kinds import FighterMove, Move, PersonMove
from pbp.rules.wheel import turning

MOST_ANCHOR = 200


def _act(posting: Posting, fighter: Fighter, segment: Segment) -> None:
    turning.note_action(posting, fighter, required_text(segment, "I grab the reins."))


def _check(posting: Posting, fighter: Fighter, segment: Segment) -> None:
    turning.note_action(posting, fighter, f"tries {declare_check(posting, fighter, segment)}")


def _move(posting: Posting, fighter: Fighter, segment: Segment) -> None:
    turning.note_action(posting, fighter, f"makes for {moving.move(posting, fighter, segment)}")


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
        barred=_act_barred,
        barred_by_scene=moving.no_map_for,
        named_in=moving.named_mover,
        stale_with=("turn",),
    ),
    "world": PersonMove(
        meaning="say how the world answers",
        title="The world answers",
        is_timely=lambda asking: bool(asking.fight.wheel and asking.fight.wheel.unanswered),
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
