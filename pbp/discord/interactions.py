"""What Discord sends when someone uses a command, a button or a form, and the proof that it did."""

import re
from collections.abc import Iterator
from contextlib import suppress

import msgspec
from msgspec import Struct, field

from pbp.common import clock
from pbp.common.lengths import MINUTE
from pbp.common.words import clean
from pbp.settings import Settings

PING, COMMAND, COMPONENT, FORM = 1, 2, 3, 5
FRESH_FOR = 5 * MINUTE
MOST_BYTES = 256 * 1024


class User(Struct):
    id: str
    username: str = ""


class Member(Struct):
    user: User
    permissions: str = "0"


class Channel(Struct):
    type: int = 0
    parent_id: str | None = None


class Data(Struct):
    """A command, a button, a menu or a form, or a piece of a form."""

    name: str = ""
    custom_id: str = ""
    value: str | None = None
    values: list[str] | None = None
    component: "Data | None" = None
    components: "list[Data]" = []

    def pieces(self) -> "Iterator[Data]":
        for each in [*filter(None, [self.component]), *self.components]:
            yield each
            yield from each.pieces()


class Interaction(Struct):
    type: int
    id: str = ""
    application_id: str = ""
    token: str = ""
    data: Data = field(default_factory=Data)
    channel_id: str = ""
    channel: Channel = field(default_factory=Channel)
    member: Member | None = None
    """In a server. Elsewhere there is only a `user`."""
    user: User | None = None

    @property
    def sender(self) -> User:
        return self.member.user if self.member else self.user or User("")

    @property
    def typed(self) -> dict[str, str]:
        """What is in each text box of a form."""
        return {each.custom_id: clean(each.value) for each in self.data.pieces() if each.value}

    @property
    def all_typed(self) -> str:
        return "\n\n".join(self.typed.values())

    @property
    def picked(self) -> dict[str, list[str]]:
        return {each.custom_id: each.values for each in self.data.pieces() if each.values}


def is_from_discord(body: bytes, signature: str, timestamp: str, settings: Settings) -> bool:
    """Whether Discord signed this for the host's application, and did so just now."""
    # Imported here, since most sites never need it.
    from cryptography.exceptions import InvalidSignature
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

    if re.fullmatch("[0-9]{1,12}", timestamp) and abs(clock.now() - int(timestamp)) <= FRESH_FOR:
        with suppress(ValueError, InvalidSignature):
            key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(settings.discord_public_key))
            key.verify(bytes.fromhex(signature), timestamp.encode() + body)
            return True
    return False


def read(body: bytes) -> Interaction | None:
    """None if it is not one that can be answered."""
    with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
        found = msgspec.json.decode(body, type=Interaction)
        is_someones = found.type in (COMMAND, COMPONENT, FORM) and found.id and found.sender.id
        return found if found.type == PING or is_someones else None
    return None
