"""Emptying the outbox. A notice is leased, sent outside any transaction, and only then removed."""

import logging
from contextlib import closing

from peewee import ModelSelect

from pbp import clock
from pbp.mail.carriers import Carrier, Undelivered
from pbp.mail.composing import compose, sender_for
from pbp.mail.letters import letter_for
from pbp.rules.lengths import DAY, HOUR, MINUTE
from pbp.settings import Settings
from pbp.store.database import is_sqlite, writing
from pbp.store.prepared import prepared
from pbp.store.schedule import Bookmark, Notice
from pbp.store.site import site_address

log = logging.getLogger(__name__)

BATCH = 50
LEASE = 4 * MINUTE
TRIED_FOR = 5 * DAY


def send_due_mail(settings: Settings) -> None:
    with closing(Carrier(settings)) as carrier:
        while batch := _lease():
            site, lease_ends = site_address(settings), clock.now() + LEASE
            for done, notice in enumerate(batch):
                # Past half the lease a slow send could outlast it, and another worker send it too.
                if clock.now() > lease_ends - LEASE // 2:
                    _put_off(batch[done:], seconds=0)
                    break
                try:
                    _send(notice, carrier, settings, site)
                except Undelivered as failure:
                    _note_failure(notice, failure)
                    if failure.server_is_down:
                        _put_off(batch[done + 1 :], seconds=_backoff(notice))
                        return
                except Exception:
                    log.exception("Notice %s could not be written", notice.id)
                    _note_failure(notice, Undelivered("it could not be written"))


@prepared
def _due(now: int) -> "ModelSelect[Notice]":
    due = (
        Notice.select().where(Notice.due_at <= now).order_by(Notice.due_at, Notice.id).limit(BATCH)
    )
    return due if is_sqlite() else due.for_update(skip_locked=True)


def _lease() -> list[Notice]:
    if not _due(clock.now()):  # Most ticks find nothing, and need not wait for the writer's lock.
        return []
    with writing():
        batch = _due(clock.now())
        _put_off(batch, seconds=LEASE)
    return batch


def _send(notice: Notice, carrier: Carrier, settings: Settings, site: str) -> None:
    letter = letter_for(notice)
    if letter:
        carrier.carry(compose(letter, sender_for(settings.mail_from, site), site))
    with writing():
        notice.remove()
        if letter and letter.told_until:
            Bookmark.insert(
                thread=notice.thread_id, member=notice.member_id, told=letter.told_until
            ).on_conflict(
                conflict_target=[Bookmark.thread, Bookmark.member], preserve=[Bookmark.told]
            ).execute()


def _note_failure(notice: Notice, failure: Undelivered) -> None:
    now = clock.now()
    gives_up = failure.for_good or now > notice.created_at + TRIED_FOR
    log.warning(
        "Notice %s was not sent (%s): %s",
        notice.id,
        "giving up" if gives_up else "will try again",
        failure,
    )
    with writing():
        due_at = None if gives_up else now + _backoff(notice)
        notice.change(
            due_at=due_at,
            attempts=notice.attempts + 1,
            failure=str(failure)[:500].replace("\0", ""),
        )


def _backoff(notice: Notice) -> int:
    """Half as long again as it has waited so far: seconds after a blip, an hour after a day."""
    return min(HOUR, max(5, (clock.now() - notice.created_at) // 2))


def _put_off(notices: list[Notice], seconds: int) -> None:
    with writing():
        for notice in notices:
            notice.change(due_at=clock.now() + seconds)
