"""The one way in which a post changes a thread: `check` with no dice, then `settle` with them."""

from pbp.common.refusal import Refusal
from pbp.rules.cast import CLOCK
from pbp.rules.dice.notation import MOST_DICE
from pbp.rules.dice.picks import CountedDice
from pbp.rules.dice.rolling import Roller
from pbp.rules.dice.seeds import Dice
from pbp.rules.engine import refusals
from pbp.rules.engine.declaring import declare_each
from pbp.rules.engine.settling import record_changes_alone, record_step, settle_fight
from pbp.rules.fight import aftermath, ahead, vacancies
from pbp.rules.fight.absence import note_presence
from pbp.rules.fight.skipping import pause_for_deadlines
from pbp.rules.map.changing import tell_changes
from pbp.rules.parsing.asides import is_only_asides
from pbp.rules.parsing.declarations import read_post
from pbp.rules.parsing.secret_leaks import refuse_leaks
from pbp.rules.parsing.segment import Segment
from pbp.rules.parsing.unread_words import refuse_unread_words
from pbp.rules.posting import Posting
from pbp.rules.progress.changes import announce_full_clocks, refuse_whispered_clocks
from pbp.rules.sheets.secrecy import whisper_if_all_is_hidden
from pbp.rules.sheets.xp import refuse_taking_spent_xp
from pbp.rules.state import LeftAhead, Scene, Step
from pbp.rules.system_interface import play_of
from pbp.rules.verbs import awaiting, calling, thread_verbs
from pbp.rules.verbs.asides import hide_asides
from pbp.rules.verbs.legal_moves import advice


def check(
    posting: Posting,
    segments: list[Segment],
    seen: int | None = None,
    speaker: str | None = None,
    with_advice: bool = True,
) -> None:
    """Apply every declaration in order, or refuse. `seen` is the last post that its writer saw."""
    before, posting.seen = posting.scene, seen
    try:
        _check_as_written(posting, segments)
        is_here = not any(each.verb in ("whisper", "away") for each in segments)
        is_whisper = posting.whispered_to is not None or is_only_asides(segments)
        if before.fight and is_here and not is_whisper:
            note_presence(posting)
        posting.step = Step(posting.scene.fight, before.head)
        if speaker:
            thread_verbs.speak_as(posting, speaker)
        declare_each(posting, segments)
        _check_as_declared(posting, segments, before)
    except Refusal as refusal:
        if not (with_advice and any(refusals.is_move(before, segment) for segment in segments)):
            raise
        if more := advice(before, posting.poster, posting.is_typed):
            # A refusal that ends in an example has no full stop of its own.
            stop = "" if str(refusal).rstrip("”)").endswith((".", "?", "!")) else "."
            refusal.args = (f"{refusal}{stop} {more}",)
        raise


def settle(posting: Posting, dice: Dice) -> None:
    """Roll what the check left to be rolled, and see where that leaves the fight. Never refuses."""
    roller = Roller(CountedDice(dice), spare=MOST_DICE - posting.dice_needed)
    for roll in posting.rolls:
        roll(roller)
    tell_changes(posting)
    moves, unsettled = set(posting.moves) - {"undo", "outcome"}, posting.scene.fight
    if moves:
        settle_fight(posting, dice)
        tell_changes(posting)  # Those that a beat made.
        pause_for_deadlines(posting)
    awaiting.review(posting)
    # Coming back is not a move to be undone, unless it lets the Wheel turn or a round roll.
    if moves - {"back"} or posting.scene.fight != unsettled:
        record_step(posting)
    elif posting.changes:
        record_changes_alone(posting)
    else:
        posting.step = None
    vacancies.review(posting)
    calling.review(posting)
    announce_full_clocks(posting)
    if posting.scene.ahead:
        ahead.review(posting)


def as_a_whole_turn(scene: Scene, left: LeftAhead) -> str:
    """The text to post for a move that was left ahead."""
    turns = ahead.turns_in(scene)
    assert turns
    has_ending = any(each.verb in turns.ended_by for each in read_post(left.text))
    return left.text if has_ending else f"{left.text}\n\n/{turns.ended_by[0]}"


def _check_as_written(posting: Posting, segments: list[Segment]) -> None:
    scene = posting.scene
    if posting.poster != CLOCK:  # Its lines are not typed, and hold nothing but names.
        refuse_leaks(segments, scene.fight, posting.cast)
        refuse_unread_words(segments)
    refusals.refuse_bad_combinations(scene, segments, is_whisper=posting.whispered_to is not None)
    refusals.refuse_stale_moves(scene, segments, posting.seen)


def _check_as_declared(posting: Posting, segments: list[Segment], before: Scene) -> None:
    """What can be known only once every declaration has been applied."""
    tell_changes(posting)
    if posting.asides:
        hide_asides(posting, segments)
    if (fight := posting.scene.fight) and fight.contest:
        play_of(fight).after_declarations(posting, segments)
    refusals.refuse_fighters_with_no_player(posting)
    aftermath.refuse_changing_a_written_end(posting, before)
    refuse_taking_spent_xp(posting, before.fight)
    whisper_if_all_is_hidden(posting, segments)
    refuse_whispered_clocks(posting)
    posting.is_in_the_story = awaiting.is_in_the_story(posting, segments)
    posting.was_fighting = bool(before.current_fight)
    if posting.scene.ahead:
        _check_moves_ahead(posting, segments)
    refusals.refuse_too_many_dice(posting)


def _check_moves_ahead(posting: Posting, segments: list[Segment]) -> None:
    """A mistake in a new one is refused now, while its writer is here to mend it."""
    ahead.note_names(posting, segments)
    for left in (each for each in posting.scene.ahead if each.post == posting.number):
        turn = read_post(as_a_whole_turn(posting.scene, left))
        check(ahead.rehearsal(posting, left), turn, speaker=left.fighter, with_advice=False)
