"""Sending each webhook its game's posts, in order."""

from functools import partial

from pbp.common import clock
from pbp.common.lengths import DAY, HOUR, MINUTE
from pbp.games.seats import clocks_visit, sees_thread
from pbp.notify.parallel import ParallelSender
from pbp.settings import Settings
from pbp.store.database import connected
from pbp.store.locks import writing
from pbp.store.site import site_address
from pbp.store.tables.threads import Thread
from pbp.store.tables.webhooks import Announcement, RemoteMessage, RemoteThread, Webhook
from pbp.threads.visibility import shown_between
from pbp.webhooks.discord import withdrawing
from pbp.webhooks.http_calls import CallFailed, call
from pbp.webhooks.payload import Destination, News, Step
from pbp.webhooks.services import SERVICES

AT_ONCE = 32
LEASE = 2 * MINUTE
TRIED_FOR = DAY
LONGEST_REST = HOUR
GONE = "It no longer exists, so nothing more is sent. Remove it, and add a new one."


def announcer(settings: Settings) -> ParallelSender:
    return ParallelSender(_webhooks_due, partial(_send_oldest, settings=settings), AT_ONCE)


def _webhooks_due() -> list[int]:
    due = Announcement.select(Announcement.webhook).where(Announcement.due_at <= clock.now())
    return [each.webhook_id for each in due.distinct()]


def _send_oldest(webhook_id: int, settings: Settings) -> bool:
    """False if none was due. No connection to the database is held during the call."""
    with connected():
        webhook = Webhook.find(webhook_id)
        if not webhook or _is_resting(webhook) or not (leased := _lease_oldest(webhook_id)):
            return False
        step = _next_step(leased, webhook, settings)
        destination = _destination(webhook, leased.thread_id, settings)
    failure = None
    try:
        if step:
            step.send(destination)
    except CallFailed as error:
        failure = error
    with connected(), writing():
        # It may have been deleted meanwhile, and SQLite gives a deleted row's id to the next.
        is_ours = (Announcement.id == leased.id) & (Announcement.due_at == leased.due_at)
        if Announcement.select().where(is_ours).exists():
            if step:
                _note_result(webhook, leased, destination, failure)
            if step and step.unsent and not failure:
                leased.change(unsent=step.unsent, due_at=clock.now())
            else:
                _retry_or_remove(leased, failure)
    return True


def _is_resting(webhook: Webhook) -> bool:
    """A rest that ends further off than any can was set before the clock was put back."""
    return bool(clock.now() < webhook.rests_until <= clock.now() + LONGEST_REST)


def _destination(webhook: Webhook, thread_id: int, settings: Settings) -> Destination:
    remote = RemoteThread.get_or_none(thread=thread_id, webhook=webhook.id)
    return Destination(
        send=partial(call, webhook.url, allows_private=settings.private_webhooks),
        secret=webhook.secret,
        site=site_address(settings),
        remote_thread=remote.remote_id if remote else None,
    )


def _lease_oldest(webhook_id: int) -> Announcement | None:
    """Only the oldest is ever sent, which keeps posts in order with any number of workers."""
    oldest: Announcement | None = (
        Announcement.select()
        .where(Announcement.webhook == webhook_id)
        .order_by(Announcement.id)
        .first()
    )
    if not oldest or oldest.due_at > clock.now():
        return None
    is_free = (Announcement.id == oldest.id) & (Announcement.due_at == oldest.due_at)
    oldest.due_at = clock.now() + LEASE
    with writing():
        is_won = Announcement.update(due_at=oldest.due_at).where(is_free).execute()
    return oldest if is_won else None


def _next_step(announcement: Announcement, webhook: Webhook, settings: Settings) -> Step | None:
    if announcement.is_withdrawal:
        return withdrawing.prepare(announcement) if webhook.failure != GONE else None
    at = clocks_visit(Thread.get_by_id(announcement.thread_id))
    is_wanted = webhook.failure != GONE and webhook.only_thread in (None, at.thread.id)
    if not is_wanted or not sees_thread(at.seat, at.thread):
        return None
    posts = shown_between(at, announcement.post, announcement.post)
    if not posts or not posts[0].parts:
        return None
    news = News(at, posts[0], webhook, site_address(settings), announcement.unsent)
    return SERVICES[webhook.service][1](news)


def _note_result(
    webhook: Webhook, leased: Announcement, destination: Destination, failure: CallFailed | None
) -> None:
    webhook.change(failure=None if not failure else GONE if failure.is_gone else str(failure))
    if destination.rests_for:  # One more, since part of this second has gone.
        webhook.change(rests_until=clock.now() + min(LONGEST_REST, destination.rests_for + 1))
    place = {"thread": leased.thread_id, "webhook": webhook.id}
    if destination.message_id:
        sent = {"remote_id": destination.message_id, "remote_thread": destination.remote_thread}
        RemoteMessage.add(**place, **sent, post=leased.post)
    if destination.remote_thread:
        row = RemoteThread.insert(**place, remote_id=destination.remote_thread)
        row.on_conflict(
            conflict_target=[RemoteThread.thread, RemoteThread.webhook],
            preserve=[RemoteThread.remote_id],
        ).execute()


def _retry_or_remove(leased: Announcement, failure: CallFailed | None) -> None:
    waited = clock.now() - leased.created_at
    if failure and failure.is_temporary and waited < TRIED_FOR:
        leased.change(due_at=clock.now() + max(failure.wait, min(HOUR, max(5, waited // 2))))
    else:
        leased.remove()
