"""The keys in reply addresses: making them, and finding what a reply's key stands for."""

import re
import secrets
from base64 import b32encode
from collections.abc import Iterable

from pbp import clock
from pbp.play.keys import digest_of
from pbp.settings import REPLY_KEY_LENGTH
from pbp.store.mail import ReplyKey, Sent

MOST_LOOKED_UP = 20
# One letter case, since mail programs lower-case addresses.
KEY_IN_ADDRESS = re.compile(rf"(?:\+|%2b)([a-z2-7]{{{REPLY_KEY_LENGTH}}})(?:@|%40)", re.I)


def new_key() -> str:
    return b32encode(secrets.token_bytes(REPLY_KEY_LENGTH)).decode().lower()[:REPLY_KEY_LENGTH]


def keyed(reply_address: str, key: str) -> str:
    local, _, domain = reply_address.rpartition("@")
    return f"{local}+{key}@{domain}" if reply_address else ""


def key_in(recipients: Iterable[str]) -> ReplyKey | None:
    found = [key.lower() for address in recipients for key in KEY_IN_ADDRESS.findall(address)]
    for key in found[:MOST_LOOKED_UP]:
        is_live = (ReplyKey.digest == digest_of(key)) & (Sent.expires_at > clock.now())
        if row := ReplyKey.select().join(Sent).where(is_live).first():
            return row  # type: ignore[no-any-return]
    return None


def sent_among(message_ids: Iterable[str]) -> Sent | None:
    """Our ids are as hard to guess as keys, so one serves when a reply has lost its key."""
    for message_id in list(message_ids)[:MOST_LOOKED_UP]:
        is_live = (Sent.message_id == message_id.strip("<> ")) & (Sent.expires_at > clock.now())
        if message_id.isprintable() and (sent := Sent.get_or_none(is_live)):
            return sent
    return None


def keys_of(sent: Sent) -> list[ReplyKey]:
    """The first is the one in its Reply-To."""
    return list(ReplyKey.select().where(ReplyKey.sent == sent.id).order_by(ReplyKey.id))
