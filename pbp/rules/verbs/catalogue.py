"""Every verb that a post may declare: those of any thread, of any fight, and of each system."""

from pbp.rules import undoing
from pbp.rules.cards import verbs as card_verbs
from pbp.rules.fight import (
    absence,
    aftermath,
    ahead,
    corrections,
    lifecycle,
    roster,
    skipping,
    starts,
)
from pbp.rules.map import verbs as map_verbs
from pbp.rules.map.moving import is_under_a_wheel
from pbp.rules.progress import verbs as progress_verbs
from pbp.rules.random_tables import verbs as table_verbs
from pbp.rules.sheets import verbs as sheet_verbs
from pbp.rules.state import Fight
from pbp.rules.system_interface import play_of
from pbp.rules.systems import SYSTEMS
from pbp.rules.verbs import awaiting, calling, thread_verbs
from pbp.rules.verbs.kinds import Move, ThreadVerb, Verb
from pbp.rules.wheel import moves as wheel_moves

THREAD_VERBS: dict[str, ThreadVerb] = {
    **thread_verbs.THREAD_VERBS,
    **sheet_verbs.THREAD_VERBS,
    **map_verbs.THREAD_VERBS,
    **undoing.THREAD_VERBS,
    **starts.THREAD_VERBS,
    **ahead.THREAD_VERBS,
    **aftermath.THREAD_VERBS,
    **calling.THREAD_VERBS,
    **awaiting.THREAD_VERBS,
    **progress_verbs.THREAD_VERBS,
    **card_verbs.THREAD_VERBS,
    **table_verbs.THREAD_VERBS,
}
_OF_ANY_FIGHT: dict[str, Move] = {
    **wheel_moves.MOVES,
    **skipping.MOVES,
    **roster.MOVES,
    **absence.MOVES,
    **corrections.MOVES,
    **undoing.MOVES,
    **lifecycle.MOVES,
}
_OF_A_SYSTEM: dict[str, Move] = {
    verb: move
    for system in SYSTEMS.values()
    for verb, move in system.play.moves.items()
    if verb not in _OF_ANY_FIGHT
}

MOVES = _OF_A_SYSTEM | _OF_ANY_FIGHT
VERBS: dict[str, Verb] = {**THREAD_VERBS, **MOVES}

PRIVATE_VERBS = tuple(verb for verb, each in VERBS.items() if each.secrecy)
"""Taking one of these for prose would publish a secret, or who called for safety."""
SECRET_VERBS = tuple(verb for verb in PRIVATE_VERBS if verb != "safety")


def is_a_move(fight: Fight | None, verb: str) -> bool:
    """A verb such as /check or /wheel is a move in a fight, and something else between fights."""
    if verb == "move":
        return is_under_a_wheel(fight)
    if verb == "undo" and fight and fight.status == "setup":  # A GM is preparing its map.
        return False
    if verb in MOVES and verb in THREAD_VERBS:
        return bool(fight and (fight.status != "over" or verb == "undo"))
    return verb in MOVES


def move_in(fight: Fight, verb: str) -> Move:
    return play_of(fight).moves.get(verb) or MOVES[verb]


def why_not_in_play(fight: Fight | None, verb: str) -> str | None:
    """For a verb that belongs to a system which this fight does not use."""
    if verb not in _OF_A_SYSTEM or (fight and verb in play_of(fight).moves):
        return None
    return next(each.play.not_in_play for each in SYSTEMS.values() if verb in each.play.moves)
