"""Sending a post's next message. In a forum channel, each of our threads gets one of its own."""

import re
from collections.abc import Sequence
from functools import partial

import msgspec

from pbp.common.value import as_json
from pbp.common.words import one_line, shortened
from pbp.webhooks.discord import protocol
from pbp.webhooks.discord.markup import escaped, length
from pbp.webhooks.discord.messages import Message, messages_for
from pbp.webhooks.discord.pictures import File, files_of
from pbp.webhooks.discord.protocol import Json, Said, said_in
from pbp.webhooks.http_calls import CallFailed, Request
from pbp.webhooks.payload import Destination, News, Step

# The codes in Discord's errors.
_UNKNOWN_CHANNEL, _THREAD_IS_LOCKED, _NEEDS_A_THREAD = 10003, 160005, 220001
_REFUSED, _TOO_LARGE = 400, 413
_AN_ID = re.compile("[0-9]{1,30}")
_LOOK_ALIKES = str.maketrans("@#:`", "＠＃꞉ˋ")


def prepare(news: News) -> Step | None:
    """The messages are settled when the first is sent, so an edit cannot make one come twice."""
    if news.unsent and news.post.deleted:
        return None
    left = msgspec.json.decode(news.unsent, type=list[Message]) if news.unsent else None
    if not (messages := left or messages_for(news)):
        return None
    message, *rest = messages
    body: Json = {
        "content": message.text,
        "username": allowed_name(message.name),
        "allowed_mentions": {"parse": []} | ({"users": message.pings} if message.pings else {}),
        "flags": protocol.NO_PREVIEWS,
    }
    if message.portrait:
        body["avatar_url"] = message.portrait
    if news.webhook.has_buttons and not rest:
        answer = protocol.button("Answer", f"{protocol.ANSWER}:{news.at.thread.id}")
        body["components"] = [protocol.row(answer)]
    send = partial(_send, body, files_of(news, message.pictures), news.at.thread.title)
    return Step(send, as_json(rest) if rest else "")


def allowed_name(name: str) -> str:
    """It looks the same, but holds none of the words and signs that Discord refuses in a name."""
    name = one_line(name).translate(_LOOK_ALIKES)
    name = re.sub(r"(?i)(c(?=lyde)|d(?=iscord)|^e(?=veryone$)|^h(?=ere$))", "\\1\u200a", name)
    return name if length(name) <= 80 else shortened(name, 80 if name.isascii() else 40)


def _send(body: Json, files: Sequence[File], title: str, destination: Destination) -> None:
    """If Discord refuses the name or the pictures, the words still go."""
    try:
        _send_to_its_thread(body, files, title, destination)
    except CallFailed as failure:
        failure.wait = protocol.wait_after(failure)
        if "username" in body and "username" in said_in(failure.body).errors:
            name = escaped(shortened(body.pop("username"), 25))
            _send(body | {"content": f"**{name}**\n{body['content']}"}, files, title, destination)
        elif files and failure.status in (_REFUSED, _TOO_LARGE):
            text = f"{body['content']}\n-# Its pictures are on the site."
            _send(body | {"content": text}, (), title, destination)
        else:
            raise


def _send_to_its_thread(
    body: Json, files: Sequence[File], title: str, destination: Destination
) -> None:
    """A webhook's address does not show that it is a forum's. Discord's refusal tells us."""
    if not (body["content"] or files):  # Its only picture has been deleted.
        return
    try:
        _post(body, files, destination)
    except CallFailed as failure:
        code = said_in(failure.body).code
        if code in (_UNKNOWN_CHANNEL, _THREAD_IS_LOCKED) and destination.remote_thread:
            destination.remote_thread = None
            _send_to_its_thread(body, files, title, destination)
        elif code == _NEEDS_A_THREAD:
            opened = _post(body | {"thread_name": shortened(title, 50)}, files, destination)
            is_an_id = _AN_ID.fullmatch(opened.channel_id)
            destination.remote_thread = opened.channel_id if is_an_id else None
        else:
            raise


def _post(body: Json, files: Sequence[File], destination: Destination) -> Said:
    # Unless told to wait, it reports success for a message that it then fails to save.
    query = {"wait": "true"}
    if destination.remote_thread:
        query["thread_id"] = destination.remote_thread
    attachments = [
        {"id": str(place), "filename": each.name, "description": each.description or None}
        for place, each in enumerate(files)
    ]
    whole = body | {"attachments": attachments} if files else body
    request = Request(*protocol.encoded(whole, destination.site, files), query, gone=[401, 404])
    answer = destination.send(request)
    destination.rests_for = answer.wait
    said = said_in(answer.body)
    destination.message_id = said.id if _AN_ID.fullmatch(said.id) else ""
    return said
