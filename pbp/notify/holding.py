"""Holding notices for quiet hours, for a digest, or for another try."""

from pbp.common import clock
from pbp.common.lengths import HOUR
from pbp.deadlines.hours import Hours
from pbp.notify.kinds import KINDS, ONLY_POSTS
from pbp.store.tables.accounts import Account
from pbp.store.tables.channels import Delivery
from pbp.store.tables.games import Member
from pbp.store.tables.schedule import Notice


def held_until(notice: Notice | Delivery, account_id: int | None) -> int | None:
    kind = KINDS[notice.kind]
    if not kind.is_held:
        return None
    hours, member, now = (
        Hours.of(Account.find(account_id)),
        Member.find(notice.member_id),
        clock.now(),
    )
    # A digest gathers mail. By other channels, only word of new posts waits for it.
    can_wait = kind.is_digested if isinstance(notice, Notice) else notice.kind in ONLY_POSTS
    is_digested = member and member.mail == "digest" and can_wait
    release = hours.awake_at(max(now, hours.next_digest(notice.created_at)) if is_digested else now)
    return release if release > now else None


def reschedule_held(account_id: int) -> None:
    """Call after a change of timezone, quiet hours or mail preference."""
    held = (Notice.account == account_id) & Notice.is_held
    Notice.update(due_at=clock.now(), is_held=False).where(held).execute()
    theirs = Delivery.member.in_(Member.select(Member.id).where(Member.account == account_id))
    Delivery.update(due_at=clock.now(), is_held=False).where(theirs, Delivery.is_held).execute()


def back_off(created_at: int) -> int:
    """Half of the time that it has waited so far, between five seconds and an hour."""
    return min(HOUR, max(5, (clock.now() - created_at) // 2))
