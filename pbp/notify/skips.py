"""Telling GMs of every skip: by mail, and for a week on their desk."""

from pbp.common import clock
from pbp.common.lengths import DAY
from pbp.common.words import listing
from pbp.notify import outbox
from pbp.rules.posting import Posting
from pbp.store.tables.games import Member
from pbp.store.tables.schedule import Skip
from pbp.store.tables.threads import Thread

SHOWN_FOR = 7 * DAY


def note_skip(thread: Thread, posting: Posting, other_gms: list[Member]) -> None:
    # Every move that can be skipped belongs to a fighter, or else to the GM.
    names = listing(list(dict.fromkeys(each.name for each in posting.skipped))) or "the GM"
    now = clock.now()
    Skip.add(
        thread=thread.id, post=posting.number, names=names, made_at=now, expires_at=now + SHOWN_FOR
    )
    outbox.tell(other_gms, "skip_made", thread, names)
