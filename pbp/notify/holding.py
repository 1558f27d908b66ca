"""Holding notices for the morning: quiet hours and digests."""

from pbp import clock
from pbp.notify.hours import Hours
from pbp.store.people import Account, Member
from pbp.store.schedule import Notice

# A link, or the answer to one's own mail, is wanted now.
_NEVER_HELD = ("sign_in", "address", "invitation", "answer")
# A warning that came with tomorrow's digest could come after its deadline.
_NOT_DIGESTED = ("reminder", "paused")


def held_until(notice: Notice) -> int | None:
    if notice.kind in _NEVER_HELD:
        return None
    hours, member, now = (
        Hours.of(Account.find(notice.account_id)),
        Member.find(notice.member_id),
        clock.now(),
    )
    is_digested = member and member.mail == "digest" and notice.kind not in _NOT_DIGESTED
    release = hours.awake_at(max(now, hours.next_digest(notice.created_at)) if is_digested else now)
    return release if release > now else None


def look_again(account_id: int) -> None:
    """After a change of zone, hours or preference, each held notice is timed afresh."""
    held = (Notice.account == account_id) & Notice.is_held
    Notice.update(due_at=clock.now(), is_held=False).where(held).execute()
