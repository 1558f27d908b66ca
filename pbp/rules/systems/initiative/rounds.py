"""Passing the turn on, and counting rounds."""

from itertools import takewhile

from pbp.common.words import listing
from pbp.rules.dice.seeds import Dice
from pbp.rules.fight.ending import last_side_standing
from pbp.rules.parsing.segment import Segment
from pbp.rules.posting import Posting
from pbp.rules.state import Fight
from pbp.rules.systems.initiative.conditions import count_down
from pbp.rules.systems.initiative.health import tell_of_changes
from pbp.rules.systems.initiative.state import (
    is_awaited,
    less,
    rules_of,
    set_state,
    state_of,
    to_come,
    unsettled,
    up,
)


def settle(posting: Posting, dice: Dice) -> None:
    if posting.fight.status != "running":
        return
    notes, was_up = unsettled(posting), _up_before(posting)
    set_state(posting, done=(*state_of(posting.fight).done, *notes.ended))
    if names := notes.declared:
        posting.tell(f"{listing(names)} {'are' if names[1:] else 'is'} done.")
    count_down(posting, notes.ended)
    tell_of_changes(posting)
    if posting.ending or last_side_standing(posting.fight):
        return
    if notes.is_reordered:
        set_state(posting, block=(), reached=())
    if not up(posting.fight) and _has_anyone_to_await(posting.fight):
        _open_a_block(posting)
    _widen_the_block(posting)
    state = state_of(posting.fight)
    if was_up != (state.round, up(posting.fight)) and not _goes_on(was_up, posting.fight):
        posting.mark_changed("contest")


def after_declarations(posting: Posting, segments: list[Segment]) -> None:
    _wake(posting)
    if posting.fight.status != "running" or not posting.poster.is_gm:
        return
    # A move's own settling tells of wounds, but most are dealt by a post that makes no move.
    if not set(posting.moves) - {"undo", "outcome"}:
        if posting.rolls:
            posting.rolls.append(lambda roller: _tell_unless_whispered(posting))
        else:
            _tell_unless_whispered(posting)


def _tell_unless_whispered(posting: Posting) -> None:
    if posting.whispered_to is None:
        tell_of_changes(posting)


def _wake(posting: Posting) -> None:
    """Play had stopped with nobody to wait for, and this post has brought someone back."""
    fight = posting.fight
    is_stopped = fight.status == "running" and not (posting.moves or up(fight))
    if is_stopped and _has_anyone_to_await(fight):
        posting.moves.append("back")


def _up_before(posting: Posting) -> tuple[int, list[str]]:
    before = posting.step and posting.step.before
    if not (before and before.contest) or "begin" in posting.moves:
        return 0, []
    return state_of(before).round, up(before)


def _goes_on(was_up: tuple[int, list[str]], fight: Fight) -> bool:
    """Someone is still in the turn that they were in, so their clock and their draft stand."""
    return was_up[0] == state_of(fight).round and bool(set(was_up[1]) & set(up(fight)))


def _has_anyone_to_await(fight: Fight) -> bool:
    return any(is_awaited(fight, name) for name in state_of(fight).order)


def _open_a_block(posting: Posting) -> None:
    if not to_come(posting.fight):
        state = state_of(posting.fight)
        passed_over = less(posting.fight.excused, (*state.done, *posting.fight.out))
        count_down(posting, passed_over)
        set_state(posting, round=state.round + 1, reached=(), done=())
        posting.tell(f"Round {state.round + 1} begins.", "wheel")
    state, first = state_of(posting.fight), to_come(posting.fight)[0]
    reached = dict.fromkeys((*state.reached, *state.order[: state.order.index(first) + 1]))
    set_state(posting, block=(first,), reached=tuple(reached))


def _widen_the_block(posting: Posting) -> None:
    """It takes in each neighbour of its own kind, PC or NPC, and steps over anyone not awaited."""
    fight, state = posting.fight, state_of(posting.fight)
    if not (rules_of(fight).blocks and (open_to := up(fight))):
        return
    is_npc = fight.fighter(open_to[0]).npc
    alike = list(takewhile(lambda name: fight.fighter(name).npc == is_npc, to_come(fight)))
    if alike:
        passed = less(state.order[: state.order.index(alike[-1]) + 1], state.reached)
        between = (name for name in passed if fight.fighter(name).npc == is_npc)
        set_state(posting, block=(*state.block, *between), reached=(*state.reached, *passed))
