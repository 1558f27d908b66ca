"""Removing a deleted post's messages from Discord, one in each call."""

from functools import partial

import msgspec

from pbp.common.value import as_json
from pbp.store.tables.threads import posts_between
from pbp.store.tables.webhooks import Announcement, RemoteMessage
from pbp.webhooks.discord import protocol
from pbp.webhooks.http_calls import CallFailed, Request
from pbp.webhooks.payload import Destination, Step

_Messages = list[tuple[str, str | None]]
"""The id of each, and of the forum post that it is in."""


def prepare(withdrawal: Announcement) -> Step | None:
    unsent = withdrawal.unsent
    left = msgspec.json.decode(unsent, type=_Messages) if unsent else _messages_of(withdrawal)
    if not left:
        return None
    first, *rest = left
    return Step(partial(_remove, *first), as_json(rest) if rest else "")


def _messages_of(withdrawal: Announcement) -> _Messages:
    """None if the post has been restored meanwhile."""
    thread, post = withdrawal.thread_id, withdrawal.post
    if not any(each.deleted for each in posts_between(thread, post, post)):
        return []
    sent = RemoteMessage.select().where(
        RemoteMessage.thread == thread,
        RemoteMessage.post == post,
        RemoteMessage.webhook == withdrawal.webhook_id,
    )
    return [(each.remote_id, each.remote_thread) for each in sent.order_by(RemoteMessage.id)]


def _remove(message: str, remote_thread: str | None, destination: Destination) -> None:
    query = {"thread_id": remote_thread} if remote_thread else {}
    content, headers = protocol.encoded(None, destination.site)
    request = Request(content, headers, query, method="DELETE", path=f"/messages/{message}")
    try:
        destination.rests_for = destination.send(request).wait
    except CallFailed as failure:
        if failure.status != 404:  # A 404 means that someone has removed it already.
            failure.wait = protocol.wait_after(failure)
            raise
