"""The one way in which a post changes a thread: `check` with no dice, then `settle` with them."""

from msgspec.structs import replace

from pbp.common.refusal import Refusal, Stale
from pbp.common.words import listing
from pbp.rules import speakers
from pbp.rules.cast import CLOCK
from pbp.rules.dice.notation import MOST_DICE
from pbp.rules.dice.picks import CountedDice
from pbp.rules.dice.rolling import Roller
from pbp.rules.dice.seeds import Dice
from pbp.rules.fight import aftermath, ahead, starts, vacancies
from pbp.rules.fight.absence import note_presence
from pbp.rules.fight.ending import finish, last_side_standing
from pbp.rules.fight.skipping import pause_for_deadlines
from pbp.rules.fight.standings import wait_for_again
from pbp.rules.fight.turns import duties
from pbp.rules.map.changing import tell_changes
from pbp.rules.parsing.asides import is_only_asides
from pbp.rules.parsing.declarations import read_post
from pbp.rules.parsing.secret_leaks import refuse_leaks
from pbp.rules.parsing.segment import Segment
from pbp.rules.parsing.unread_words import refuse_unread_words
from pbp.rules.posting import Posting
from pbp.rules.progress.changes import announce_full_clocks, refuse_whispered_clocks
from pbp.rules.setup.model import Fighter
from pbp.rules.sheets.secrecy import is_only_for_gms, whisper_if_all_is_hidden
from pbp.rules.sheets.xp import refuse_taking_spent_xp
from pbp.rules.state import LeftAhead, Scene, Situation, Step
from pbp.rules.system_interface import play_of
from pbp.rules.verbs import awaiting, calling, thread_verbs
from pbp.rules.verbs.asides import hide_asides
from pbp.rules.verbs.catalogue import (
    MOVES,
    THREAD_VERBS,
    VERBS,
    is_a_move,
    move_in,
    why_not_in_play,
)
from pbp.rules.verbs.kinds import FighterMove, PersonMove
from pbp.rules.verbs.legal_moves import advice, made_as_the_gm, why_not
from pbp.rules.wheel import turning

_WHAT_CHANGED: dict[Situation, str] = {
    "undo": "the GM took something back",
    "turn": "the Wheel turned",
    "fight": "the fight moved on",
    "step": "something else changed",
}
_ONCE_IN_A_POST = ("away", "voice", "winner")
_FOR_ALL_TO_SEE = ("pause", "resume", "away", "back", "try", "ahead", "retract")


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
        if posting.poster != CLOCK:  # Its lines are not typed, and hold nothing but names.
            refuse_leaks(segments, before.fight, posting.cast)
            refuse_unread_words(segments)
        _refuse_bad_combinations(before, segments, is_whisper=posting.whispered_to is not None)
        _refuse_stale_moves(before, segments, seen)
        is_here = not any(each.verb in ("whisper", "away") for each in segments)
        is_whisper = posting.whispered_to is not None or is_only_asides(segments)
        if before.fight and is_here and not is_whisper:
            note_presence(posting)
        posting.step = Step(posting.scene.fight, before.head)
        if speaker:
            thread_verbs.speak_as(posting, speaker)
        _declare_each(posting, segments)
        tell_changes(posting)
        if posting.asides:
            hide_asides(posting, segments)
        if posting.cast.outsiders and posting.poster != CLOCK:
            _refuse_outsiders_pcs(posting)
        if (fight := posting.scene.fight) and fight.contest:
            play_of(fight).after_declarations(posting, segments)
        if {"begin", "in"} & set(posting.moves):
            _refuse_unplayed_pcs(posting)
        aftermath.refuse_changing_a_written_end(posting, before)
        refuse_taking_spent_xp(posting, before.fight)
        whisper_if_all_is_hidden(posting, segments)
        refuse_whispered_clocks(posting)
        posting.is_in_the_story = awaiting.is_in_the_story(posting, segments)
        posting.was_fighting = bool(before.current_fight)
        if posting.scene.ahead:
            _check_moves_ahead(posting, segments)
        if posting.dice_needed > MOST_DICE:
            raise Refusal(
                f"This post rolls {posting.dice_needed:,} dice, and the limit is {MOST_DICE:,}."
            )
    except Refusal as refusal:
        if not (with_advice and any(_is_move(before, segment) for segment in segments)):
            raise
        refusal.args = (f"{refusal} {advice(before, posting.poster, posting.is_typed)}".strip(),)
        raise


def settle(posting: Posting, dice: Dice) -> None:
    """Roll what the check left to be rolled, and see where that leaves the fight. Never refuses."""
    roller = Roller(CountedDice(dice), spare=MOST_DICE - posting.dice_needed)
    for roll in posting.rolls:
        roll(roller)
    tell_changes(posting)
    moves, unsettled = set(posting.moves) - {"undo", "outcome"}, posting.scene.fight
    if moves:
        _settle_fight(posting, dice)
        tell_changes(posting)  # Those that a beat made.
        pause_for_deadlines(posting)
    awaiting.review(posting)
    # Coming back is not a move to be undone, unless it lets the Wheel turn or a round roll.
    if moves - {"back"} or posting.scene.fight != unsettled:
        _record_step(posting)
    elif posting.changes:
        _record_changes_alone(posting)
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


def _check_moves_ahead(posting: Posting, segments: list[Segment]) -> None:
    """A mistake in a new one is refused now, while its writer is here to mend it."""
    ahead.note_names(posting, segments)
    for left in (each for each in posting.scene.ahead if each.post == posting.number):
        turn = read_post(as_a_whole_turn(posting.scene, left))
        check(ahead.rehearsal(posting, left), turn, speaker=left.fighter, with_advice=False)


def _declare_each(posting: Posting, segments: list[Segment]) -> None:
    for posting.place, segment in enumerate(segments):
        latest = posting.scene.fight
        _declare(posting, segment)
        if (fight := posting.scene.fight) and fight.began > (latest.began if latest else 0):
            _check_for_the_new_fight(posting, segments)


def _check_for_the_new_fight(posting: Posting, segments: list[Segment]) -> None:
    """The rest of the post was read before it was known which moves it could hold."""
    refuse_leaks(segments, posting.fight, posting.cast)
    play_of(posting.fight).check_post(posting.fight, segments)
    if posting.speaker:  # They may now be a fighter, with a side.
        thread_verbs.speak_as(posting, posting.speaker.name)


def _is_move(scene: Scene, segment: Segment) -> bool:
    if segment.verb == "check":
        return scene.current_fight is not None
    return segment.verb in MOVES or (segment.declares and VERBS[segment.verb].gm_only)


def _refuse_bad_combinations(scene: Scene, segments: list[Segment], is_whisper: bool) -> None:
    """Refuse declarations that cannot share a post."""
    verbs = [segment.verb for segment in segments]
    moves = [segment.verb for segment in segments if _is_move(scene, segment)]
    rolls = sum(
        len(each.rolls) + (each.verb in ("roll", "blind", "check", "try")) for each in segments
    )
    public = [*moves, *(verb for verb in verbs if verb in _FOR_ALL_TO_SEE)]
    if public and is_whisper:
        raise Refusal(
            f"A reply to a whisper is whispered too, and everyone must see /{public[0]}. Send the "
            "move by itself, with the reply link that is not for the whisper."
        )
    if public and "whisper" in verbs:
        raise Refusal(
            f"Everyone must see /{public[0]}, so it cannot be whispered. Post it by itself."
        )
    if "blind" in verbs and (moves or rolls > 1):
        raise Refusal("A post with a /blind roll holds no other roll and no move.")
    if twice := next((verb for verb in _ONCE_IN_A_POST if verbs.count(verb) > 1), None):
        raise Refusal(f"A post holds one /{twice}.")
    if "concede" in verbs and len(moves) > 1:
        raise Refusal("A post that concedes holds no other move.")
    if scene.fight:
        play_of(scene.fight).check_post(scene.fight, segments)


def _refuse_outsiders_pcs(posting: Posting) -> None:
    """No PC enters a fight that their player cannot see. An undo may leave one there, unplayed."""
    seated = {person.id for person in posting.cast.people}
    for name in vacancies.unplayed(posting.scene.fight, seated):
        if name not in posting.scene.vacant and "undo" not in posting.moves:
            player = posting.fight.fighter(name).player
            posting.cast.refuse_outsiders([player], so=f"{name} cannot fight here")


def _refuse_unplayed_pcs(posting: Posting) -> None:
    """No PC enters a fight with nobody to post for them."""
    unplayed = vacancies.unplayed(posting.fight, {person.id for person in posting.cast.people})
    if newly := [name for name in unplayed if name not in posting.scene.vacant]:
        raise Refusal(
            f"That would leave {listing(newly)} in the fight with no player. Add a line like "
            f"“/correct player {newly[0]} PERSON” or “/out {newly[0]}”."
        )


def _refuse_stale_moves(scene: Scene, segments: list[Segment], seen: int | None) -> None:
    if seen is None:
        return
    fight = scene.fight
    what_changed = _WHAT_CHANGED | ({"contest": play_of(fight).moved_on} if fight else {})
    for verb in (each.verb for each in segments):
        if verb in starts.THREAD_VERBS and not scene.current_fight:
            return  # Any further move is for the fight that this post starts.
        if verb == "aftermath":
            aftermath.refuse_if_stale(fight, seen)
        if not (verb == "undo" or (fight and is_a_move(fight, verb))):
            continue
        if fight and fight.began > seen:
            raise Stale(
                f"While you were writing, a new fight began (#{fight.began}), so your move was "
                "not played. Read what is new, then post again."
            )
        move = move_in(fight, verb) if fight else MOVES[verb]
        stale_with = () if why_not_in_play(fight, verb) else move.stale_with
        for situation in ("undo", *stale_with):
            if (post := scene.changed.get(situation, 0)) > seen:
                raise Stale(
                    f"While you were writing, {what_changed[situation]} (#{post}), so your "
                    "move was not played. Read what is new, then post again."
                )


def _declare(posting: Posting, segment: Segment) -> None:
    verb = segment.verb
    if verb in THREAD_VERBS and not _is_made_as_a_move(posting, segment):
        if VERBS[verb].gm_only and not posting.poster.is_gm:
            raise Refusal(f"Only a GM may /{verb}.")
        THREAD_VERBS[verb].make(posting, segment)
    elif verb in MOVES:
        _move(posting, segment)
        posting.moves.append(verb)
    for place, inline in enumerate(segment.rolls):
        thread_verbs.plan_inline_roll(posting, inline, (posting.place, place))
    if speaker := posting.speaker or speakers.only_character(posting):
        is_own_voice = verb == "ooc" or isinstance(MOVES.get(verb), PersonMove)
        if not is_own_voice:
            posting.actors.setdefault(posting.place, speaker.name)


def _is_made_as_a_move(posting: Posting, segment: Segment) -> bool:
    """Someone who is not in the fight tries a skill as they would in a story."""
    verb, fight = segment.verb, posting.scene.fight
    if not (fight and is_a_move(fight, verb)):
        return False
    if not isinstance(move := MOVES[verb], FighterMove) or fight.status == "setup":
        return True
    writer = move.named_in(posting, segment) or posting.speaker or speakers.only_character(posting)
    return not writer or writer.name in fight.names


def _move(posting: Posting, segment: Segment) -> None:
    verb, fight = segment.verb, posting.scene.fight
    move = move_in(fight, verb) if fight else MOVES[verb]
    if fight and not posting.speaker and (instead := made_as_the_gm(fight, move, posting.poster)):
        instead.make(posting, segment)
        return
    fighter = _mover(posting, segment, move) if fight and isinstance(move, FighterMove) else None
    if why := why_not(posting.scene, verb, posting.poster, fighter):
        raise Refusal(f"You cannot /{verb} now. {why}" if posting.is_typed else why)
    if isinstance(move, PersonMove):
        move.make(posting, segment)
    elif fighter:
        posting.actors[posting.place] = fighter.name
        move.make(posting, fighter, segment)
        play = play_of(posting.fight)
        if play.round_of and verb in play.moves:
            wait_for_again(posting, fighter.name)


def _mover(posting: Posting, segment: Segment, move: FighterMove) -> Fighter | None:
    """The fighter who makes this move: the one named, or the only one that it can be."""
    verb, fight, poster = segment.verb, posting.fight, posting.poster
    if speaker := move.named_in(posting, segment) or posting.speaker:
        if not (fighter := fight.copy_of(speaker)):
            raise Refusal(f"{speaker.name} is not in this fight.")
        return fighter
    own = [fighter for fighter in fight.fighters if poster.runs(fighter)]
    able = [fighter for fighter in own if not why_not(posting.scene, verb, poster, fighter)]
    if len(able) <= 1:
        return next(iter(able or [each for each in own if each.name not in fight.out] or own), None)
    awaited = {duty.name for duty in duties(fight)}
    likely = [each for each in able if each.name in awaited and not move.never_guess_who] or able
    one_team = len({(each.side, each.npc) for each in likely}) == 1
    if len(likely) == 1 or (move.for_the_side and one_team and likely[0].npc):
        return likely[0]
    names = [fighter.name for fighter in likely]
    raise Refusal(
        f"This /{verb} could be from {listing(names, 'or')}. "
        f"Put a line before it like: /as {names[0]}"
    )


def _settle_fight(posting: Posting, dice: Dice) -> None:
    play_of(posting.fight).settle(posting, dice)
    if round_ended := _has_ended_a_round(posting):
        posting.set_fight(failed=(), timed_out=())
    fight = posting.fight
    if fight.status != "running":
        return
    named = posting.ending if posting.ending and posting.ending.winner else None
    if result := named or last_side_standing(fight) or posting.ending:
        finish(posting, result)
    elif turning.is_ready_to_turn(posting, round_ended):
        turning.turn(posting)


def _has_ended_a_round(posting: Posting) -> bool:
    assert posting.step
    before, round_of = posting.step.before, play_of(posting.fight).round_of
    if not (round_of and posting.fight.contest):
        return False
    was_running = before and before.contest and "begin" not in posting.moves
    return round_of(posting.fight) > (round_of(before) if before and was_running else 1)


def _record_step(posting: Posting) -> None:
    assert posting.step
    play_of(posting.fight).after_step(posting)
    verbs = tuple(dict.fromkeys(posting.moves))
    changes = tuple(each for each in posting.changes if not each.goes_back_with_the_fight)
    posting.step = replace(posting.step, verbs=verbs, changes=changes)
    posting.set_scene(head=posting.number)
    posting.mark_changed("fight")


def _record_changes_alone(posting: Posting) -> None:
    """Such a post makes nobody's move stale, and nor does its undo."""
    posting.step = Step(
        None,
        posting.scene.head,
        changes=tuple(posting.changes),
        moved_fight=False,
        was_for_gms=is_only_for_gms(posting),
    )
    posting.set_scene(head=posting.number)
    posting.mark_changed("step")
