"""`/skip`, by a GM or a deadline: play goes on without a late move."""

from pbp.common.refusal import Refusal
from pbp.common.words import pick_several
from pbp.rules.cast import CLOCK, Person
from pbp.rules.fight.absence import note_miss
from pbp.rules.fight.duty import ACTION, Duty
from pbp.rules.fight.turns import duties
from pbp.rules.parsing.segment import Segment
from pbp.rules.posting import Posting, with_one
from pbp.rules.state import GM, Fight, Pause
from pbp.rules.system_interface import play_of
from pbp.rules.verbs.inputs import Input
from pbp.rules.verbs.kinds import PersonMove


def skippable(fight: Fight) -> list[Duty]:
    return [duty for duty in duties(fight) if duty.kind.skippable]


def skippable_of(fight: Fight | None, person: Person) -> list[Duty]:
    return [duty for duty in skippable(fight) if duty.falls_on(person)] if fight else []


def _skip_barred(fight: Fight, person: Person) -> str | None:
    return None if skippable(fight) else "Nobody is holding up a move that can be skipped."


def _skip(posting: Posting, segment: Segment) -> None:
    owed, play = _duties_named(posting, segment.line), play_of(posting.fight)
    posting.skipped += [duty.fighter for duty in owed if duty.fighter]
    for duty in owed:
        if not duty.kind.shared:
            _skip_own_duty(posting, duty, quietly=sum(each.name == duty.name for each in owed) > 1)
    if posting.poster == CLOCK and _everyone_timed_out(posting.fight):
        posting.pause_due = "Everyone missed the deadline"
    if shared := next((duty for duty in owed if duty.kind.shared), None):
        play.skip(posting, shared)


def _duties_named(posting: Posting, typed: str) -> list[Duty]:
    """Found before any is skipped, since one skip may make another duty fall due."""
    fight = posting.fight
    # Unless the GM can be skipped, "G" is the start of a fighter's name.
    gm = [GM] if any(not duty.fighter for duty in skippable(fight)) else []
    names = pick_several(typed, [*fight.names, *gm], "fighter")
    owed = [
        duty
        for duty in skippable(fight)
        if duty.name in names and not play_of(fight).is_being_done(posting, duty)
    ]
    if idle := [name for name in names if all(duty.name != name for duty in owed)]:
        raise Refusal(f"No move is awaited from {idle[0]}, so there is nothing to skip.")
    return owed


def _skip_own_duty(posting: Posting, duty: Duty, quietly: bool) -> None:
    if duty.kind == ACTION:
        posting.set_wheel(acted=with_one(posting.wheel.acted, duty.name))
        if not quietly:
            posting.tell(f"The Turn goes on without {duty.name}.")
    else:
        play_of(posting.fight).skip(posting, duty)
    if posting.poster == CLOCK:
        posting.set_fight(timed_out=with_one(posting.fight.timed_out, duty.name))
        note_miss(posting, duty.name)


def _everyone_timed_out(fight: Fight) -> bool:
    awaited = {each.name for each in play_of(fight).awaited_each_turn(fight)}
    return bool(fight.timed_out) and awaited <= set(fight.timed_out)


def pause_for_deadlines(posting: Posting) -> None:
    if posting.pause_due and posting.fight.status == "running":
        posting.set_scene(pause=Pause(None, CLOCK.name))
        posting.tell(f"{posting.pause_due}, so the fight is paused until the GM resumes it.")


SKIP = PersonMove(
    meaning="go on without them",
    inputs=(
        Input(
            "NAME",
            "choice",
            choices=lambda fight, _: [d.name for d in skippable(fight)],
            label="Whom",
        ),
    ),
    gm_only=True,
    make=_skip,
    barred=_skip_barred,
    stale_with=("contest", "turn"),
)
MOVES = {"skip": SKIP}
