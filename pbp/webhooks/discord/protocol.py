"""What every request to Discord has in common, and what its answers say."""

import math
import secrets
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

import msgspec

from pbp.common.lengths import DAY
from pbp.webhooks.discord.pictures import File
from pbp.webhooks.http_calls import JSON, CallFailed

Json = dict[str, Any]

NO_PREVIEWS = 4
NO_MENTIONS: Json = {"allowed_mentions": {"parse": []}}
PRIMARY, SECONDARY = 1, 2
ANSWER = "answer"
"""What the id of the button under a post starts with. Its thread's id follows."""


class Said(msgspec.Struct):
    """The fields that pbp reads, of any answer."""

    id: str = ""
    channel_id: str = ""
    code: int = 0
    errors: Json = {}
    retry_after: float = 0
    is_global: bool = msgspec.field(default=False, name="global")


def said_in(body: bytes) -> Said:
    try:
        return msgspec.json.decode(body, type=Said)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return Said()


def wait_after(failure: CallFailed) -> int:
    """A 429's body may ask for longer than its headers, which speak only of one route."""
    return max(failure.wait, math.ceil(min(DAY, said_in(failure.body).retry_after)))


def encoded(body: object, site: str, files: Sequence[File] = ()) -> tuple[bytes, dict[str, str]]:
    """A request's body and headers."""
    agent = {"User-Agent": f"DiscordBot ({quote(site, safe=':/')}, {version('pbp')})"}
    if not files:
        return b"" if body is None else msgspec.json.encode(body), JSON | agent
    boundary = secrets.token_hex(16)
    parts = [('name="payload_json"', "application/json", msgspec.json.encode(body))]
    parts += [
        (f'name="files[{place}]"; filename="{each.name}"', each.media_type, each.content)
        for place, each in enumerate(files)
    ]
    head = f"--{boundary}\r\nContent-Disposition: form-data; {{}}\r\nContent-Type: {{}}\r\n\r\n"
    whole = b"".join(
        head.format(name, kind).encode() + data + b"\r\n" for name, kind, data in parts
    )
    headers = agent | {"Content-Type": f"multipart/form-data; boundary={boundary}"}
    return whole + f"--{boundary}--\r\n".encode(), headers


def row(*components: Json) -> Json:
    return {"type": 1, "components": list(components)}


def button(label: str, custom_id: str, style: int = SECONDARY) -> Json:
    return {"type": 2, "style": style, "label": label, "custom_id": custom_id}
