"""Undo in a pool fight. Orders that everyone has seen are never restored."""

from msgspec.structs import replace

from pbp.rules.posting import Posting
from pbp.rules.state import Fight, Step
from pbp.rules.system_interface.play import Undoing
from pbp.rules.systems.pool.state import pool_of

_GIVE_ORDERS = {"attack", "guard", "pass", "skip"}


def without_orders(fight: Fight) -> Fight:
    return replace(fight, contest=replace(pool_of(fight), orders={}, sealed=()), timed_out=())


def undoing(posting: Posting, step: Step) -> Undoing:
    fight = step.before
    assert fight
    # Only the posts of a round that was rolled come at or before `secrets_seen`.
    if posting.scene.head <= posting.scene.secrets_seen:
        fight = without_orders(fight)
    changes_nothing = step.verbs and set(step.verbs) <= _GIVE_ORDERS and fight == posting.fight
    unrolls_a_round = pool_of(fight).round < pool_of(posting.fight).round
    return Undoing(
        fight,
        "whose move was already cleared" if changes_nothing else "",
        "Everyone has seen those moves, so everyone chooses again." if unrolls_a_round else "",
    )
