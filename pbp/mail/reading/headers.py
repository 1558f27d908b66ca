"""Addresses, ids and the subject, from headers that may be broken."""

import re
from email import policy
from email.message import Message

from pbp.common.address_lists import people_in
from pbp.mail.reading.lines import ADDRESS
from pbp.mail.reading.mime import storable

# The library's header parsers take more than linear time, and no real header is longer.
_MOST_ADDRESS_CHARACTERS = 20_000
_MOST_SUBJECT_CHARACTERS = 4000
_MESSAGE_ID = re.compile(r"<[^<>\s]{1,900}+>")
_RECIPIENT_HEADERS = ("to", "cc", "delivered-to", "x-original-to", "envelope-to")


def values(message: Message, name: str) -> list[str]:
    """Every header of this lower-case name, unfolded."""
    return [" ".join(value.split()) for key, value in message.raw_items() if key.lower() == name]


def value(message: Message, name: str) -> str:
    return next(iter(values(message, name)), "")


def addresses(message: Message, name: str) -> list[str]:
    room = _MOST_ADDRESS_CHARACTERS
    found: list[str] = []
    for each in values(message, name):
        if 0 < len(each) <= room:
            found += addresses_in(each)
            room -= len(each)
    return list(dict.fromkeys(found))


def addresses_in(text: str) -> list[str]:
    pairs = people_in(_readable(text))
    return [address.lower() for _, address in pairs if "@" in address.strip("@")]


def sender(message: Message) -> str:
    found = addresses(message, "from")
    return found[0] if len(found) == len(values(message, "from")) == 1 else ""


def sender_name(message: Message) -> str:
    written = value(message, "from")[:_MOST_SUBJECT_CHARACTERS]
    return _decoded(ADDRESS.sub("", written))


def recipients(message: Message) -> tuple[str, ...]:
    found = (address for name in _RECIPIENT_HEADERS for address in addresses(message, name))
    return tuple(dict.fromkeys(found))


def subject(message: Message) -> str:
    return _decoded(value(message, "subject")[:_MOST_SUBJECT_CHARACTERS])


def _decoded(written: str) -> str:
    if written.isascii() and "=?" not in written:  # Most are, and the library's parser is slow.
        return " ".join(storable(written).split())
    try:
        written = str(policy.default.header_factory("subject", written))
    except (ValueError, LookupError):  # An encoded word that holds half a character.
        written = _readable(written)
    return " ".join(storable(written).split())


def ids_in(text: str) -> list[str]:
    """Message ids, with their angle brackets."""
    return _MESSAGE_ID.findall(_readable(text))


def message_id(message: Message) -> str:
    written = value(message, "message-id")
    return next(iter(ids_in(written)), _readable(written)[:900])


def date(message: Message) -> str:
    """As it was written. It only serves to tell one message from another."""
    return str(message["date"])


def references(message: Message) -> tuple[str, ...]:
    parents = ids_in(value(message, "in-reply-to"))
    ancestors = ids_in(value(message, "references"))
    return tuple(dict.fromkeys(parents + ancestors[::-1]))


def _readable(text: str) -> str:
    """The parser leaves 8-bit bytes as surrogates. In a header they are UTF-8 (RFC 6532)."""
    return storable(text.encode("utf-8", "surrogateescape").decode("utf-8", "replace"))
