"""Applying a post's declarations in order, each as the fighter or person who makes it."""

from pbp.common.refusal import Refusal
from pbp.common.words import listing
from pbp.rules import speakers
from pbp.rules.fight.standings import wait_for_again
from pbp.rules.fight.turns import duties
from pbp.rules.parsing.secret_leaks import refuse_leaks
from pbp.rules.parsing.segment import Segment
from pbp.rules.posting import Posting
from pbp.rules.setup.model import Fighter
from pbp.rules.system_interface import play_of
from pbp.rules.verbs import thread_verbs
from pbp.rules.verbs.catalogue import (
    MOVES,
    THREAD_VERBS,
    VERBS,
    is_a_move,
    move_in,
)
from pbp.rules.verbs.kinds import FighterMove, PersonMove
from pbp.rules.verbs.legal_moves import made_as_the_gm, why_not


def declare_each(posting: Posting, segments: list[Segment]) -> None:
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
