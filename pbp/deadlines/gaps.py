"""Making up for a gap in the worker's heartbeat: the site was down, or its clock jumped."""

from pbp.common.lengths import DAY
from pbp.deadlines import mailbox_state
from pbp.deadlines.timing import bridge_gap
from pbp.deadlines.waits import hours_of
from pbp.store.database import is_sqlite
from pbp.store.heartbeat import MOST_SKEW, Beat
from pbp.store.tables.accounts import Session
from pbp.store.tables.channels import Contact, Delivery
from pbp.store.tables.deletions import DAYS_KEPT, Deletion
from pbp.store.tables.games import Member
from pbp.store.tables.links import Link
from pbp.store.tables.mail import Sent
from pbp.store.tables.schedule import Notice, Wait
from pbp.store.tables.site import Tally
from pbp.store.tables.webhooks import Announcement

BRIEFLY_WRONG = DAY // 4
"""If the machine's clock was wrong for longer than this, the old due times are not restored.

People keep the time that they were shown to have left.
"""
_LONGEST_LIFE = 31 * DAY
"""No link or tally lasts longer than this."""


def make_up_for_gap(last: Beat, now: int, is_undoing: bool) -> None:
    """`is_undoing` means that this gap reverses the previous one: the clock was put right."""
    restores = is_undoing and last.at - last.gap_to <= BRIEFLY_WRONG
    _bridge_waits(_locked_waits(), last.at, now, restores)
    if abs(now - last.at) > DAY:
        _keep_ages(last, now)
    if now < last.at:
        mailbox_state.follow_clock_back(last.at - now)
        for queue in (Notice, Delivery, Announcement):
            queue.update(due_at=now).where(queue.due_at > now).execute()
        Contact.update(next_try=0).where(Contact.next_try > now).execute()
    if is_undoing:
        _correct_dates(last.gap_to, last.expected_by, now - last.at)


def mend_future_dates(now: int) -> None:
    """Correct rows that were dated while the clock was briefly ahead, between two beats.

    Otherwise they would not fall due until that future date.
    """
    future = now + MOST_SKEW
    for wait in _locked_waits(Wait.running_since > future, Wait.stopped_at.is_null()):
        _bridge_waits([wait], wait.running_since, now, False)
        wait.change(since=min(wait.since, now))
    for queue in (Notice, Delivery, Announcement):
        is_waiting = (queue.created_at > future) & queue.due_at.is_null(False)
        queue.update(created_at=now, due_at=now).where(is_waiting).execute()


def _locked_waits(*conditions: object) -> list[Wait]:
    waits = Wait.select().order_by(Wait.thread, Wait.member)
    waits = waits.where(*conditions) if conditions else waits
    return list(waits if is_sqlite() else waits.for_update())


def _bridge_waits(waits: list[Wait], gap_from: int, now: int, restores: bool) -> None:
    for wait in waits:
        if member := Member.find(wait.member_id):
            bridge_gap(wait, hours_of(member), gap_from, now, restores)
            wait.change(wake_at=now)


def _keep_ages(last: Beat, now: int) -> None:
    """Leave the gap out of the age of queued news, or its next failure would give up on it."""
    queues = ((Notice, Notice.email.is_null()), (Delivery, True), (Announcement, True))
    for queue, is_news in queues:
        was_waiting = (queue.created_at <= last.expected_by) & queue.due_at.is_null(False) & is_news
        queue.update(created_at=queue.created_at + (now - last.at)).where(was_waiting).execute()


def _correct_dates(first: int, last: int, error: int) -> None:
    """Correct what was dated between these two times, while the clock was wrong."""
    Wait.update(since=Wait.since + error).where(Wait.since.between(first, last)).execute()
    was_deleted_then = (Deletion.expires_at - DAYS_KEPT * DAY).between(first, last)
    Deletion.update(expires_at=Deletion.expires_at + error).where(was_deleted_then).execute()
    if error > 0:  # The clock was behind, so these would expire too soon.
        for table, made_at in ((Session, Session.created_at), (Sent, Sent.sent_at)):
            later = {made_at: made_at + error, table.expires_at: table.expires_at + error}
            table.update(later).where(made_at.between(first, last)).execute()
    else:  # The clock was ahead, so these would last too long.
        for brief in (Link, Tally):
            too_late = brief.expires_at > last + error + _LONGEST_LIFE
            brief.update(expires_at=brief.expires_at + error).where(too_late).execute()
