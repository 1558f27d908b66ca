"""Sending again a mail that the server took and then returned, through no fault of its address."""

from pbp.common import clock
from pbp.common.lengths import DAY, HOUR
from pbp.common.words import clean, shortened
from pbp.store.tables.bounces import SentNotice
from pbp.store.tables.mail import Sent
from pbp.store.tables.schedule import Notice

TRIED_FOR = 5 * DAY


def keep_for_resending(notices: list[Notice], sent: Sent) -> None:
    """Call inside `writing()`."""
    for notice in notices:
        SentNotice.add(
            sent=sent.id,
            expires_at=clock.now() + TRIED_FOR,
            **_contents(notice),
        )


def put_back(sent: Sent, reason: str) -> None:
    """Call inside `writing()`. Tries are hours apart, since each can bring another bounce."""
    now = clock.now()
    for kept in list(SentNotice.select().where(SentNotice.sent == sent.id)):
        waited = now - kept.created_at
        Notice.add(
            due_at=now + max(HOUR, waited // 4) if waited < TRIED_FOR else None,
            failure=f"it came back: {shortened(clean(reason), 400)}",
            **_contents(kept) | {"attempts": kept.attempts + 1},
        )
        kept.remove()


def _contents(notice: Notice | SentNotice) -> dict[str, object]:
    return {
        "kind": notice.kind,
        "email": notice.email,
        "account": notice.account_id,
        "member": notice.member_id,
        "thread": notice.thread_id,
        "post": notice.post,
        "detail": notice.detail,
        "created_at": notice.created_at,
        "attempts": notice.attempts,
    }
