"""Renaming, pinning, locking and archiving a thread."""

from msgspec.structs import replace

from pbp.common import clock
from pbp.common.refusal import Refusal
from pbp.common.value import as_json
from pbp.deadlines.waits import update_waits
from pbp.games.seats import Forbidden, Visit
from pbp.store.tables.threads import posts_between
from pbp.threads.storing import headline_of
from pbp.threads.submitting import lock_and_reload
from pbp.writing.short_fields import a_title


def require_may_change(at: Visit) -> None:
    """A GM may change any thread, and a player may rename one that they started."""
    if at.seat.is_gm:
        return
    starters = [post.author_id for post in posts_between(at.thread.id, 1, 1)]
    if at.scene.current_fight or not at.may_post or at.seat.person.id not in starters:
        raise Forbidden("Only a GM, or whoever started a thread, can change it.")


def change_thread(
    stale: Visit, title: str, is_pinned: bool, is_locked: bool, is_archived: bool
) -> None:
    with lock_and_reload(stale) as at:
        require_may_change(at)
        if not at.seat.is_gm:
            if is_locked or is_archived or is_pinned > at.thread.is_pinned:
                raise Forbidden("Only a GM can pin, lock or archive a thread.")
            is_pinned = bool(at.thread.is_pinned)
        is_closed = is_locked or is_archived
        if is_closed and at.thread.status == "running":
            raise Refusal(
                "A thread cannot be locked or archived during its fight. "
                "Choose “End the fight” first, or “Pause play” to hold it."
            )
        title = a_title(title)
        at.thread.change(
            title=title, is_pinned=is_pinned, is_locked=is_locked, is_archived=is_archived
        )
        if at.scene.fight and at.thread.status == "setup":  # The set-up has the title too.
            fight = replace(at.scene.fight, setup=replace(at.scene.fight.setup, title=title))
            at.thread.change(scene=as_json(replace(at.scene, fight=fight)))
            at = Visit(at.seat, at.thread)
        if is_closed and (at.scene.asked or at.scene.pause or at.scene.awaiting):
            # Players could not answer.
            scene = replace(at.scene, asked={}, calls=(), pause=None, awaiting=None)
            at.thread.change(scene=as_json(scene), headline=headline_of(scene, at.thread.status))
            update_waits(at.thread, scene, at.seat.members, clock.now())
