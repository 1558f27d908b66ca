"""Sending again a mail that the server took and then returned, through no fault of its address."""

from pbp.common import clock
from pbp.common.lengths import DAY, HOUR
from pbp.common.words import clean, shortened
from pbp.store.tables.bookmarks import bookmark_for
from pbp.store.tables.bounces import SentNotice
from pbp.store.tables.mail import Sent
from pbp.store.tables.schedule import Notice

TRIED_FOR = 5 * DAY


def keep_for_resending(notices: list[Notice], sent: Sent) -> None:
    """Call inside `writing()`, before the bookmarks move past the posts in this mail."""
    for notice in notices:
        thread, member = notice.thread_id, notice.member_id
        SentNotice.add(
            sent=sent.id,
            told=bookmark_for(thread, member).told if thread and member else None,
            expires_at=clock.now() + TRIED_FOR,
            **_contents(notice),
        )


def told_before(sent: Sent | None) -> int | None:
    """The last post that its reader had had before this mail, if that is still known."""
    kept = SentNotice.select().where(SentNotice.sent == sent.id) if sent else []
    return min((each.told for each in kept if each.told is not None), default=None)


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
        if kept.thread_id and kept.member_id and kept.told is not None:
            bookmark = bookmark_for(kept.thread_id, kept.member_id)
            bookmark.change(told=min(kept.told, bookmark.told))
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
