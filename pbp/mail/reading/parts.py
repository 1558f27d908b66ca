"""Parsing MIME within bounds, and turning a part into text."""

import re
from collections.abc import Iterator
from email.message import Message
from email.parser import BytesParser
from itertools import count

MOST_DEPTH = 12
MOST_PARTS = 300
_MOST_MIME_HEADER = 1000
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Part(Message):
    """A part that is an opaque attachment when it lies too deep, or after too many others.

    The parser recurses, and tests each line against every open boundary, so it has to be stopped
    while it works.
    """

    _depth = 0
    _number = 0
    _numbers: Iterator[int] | None = None
    _type = ""

    def attach(self, payload: Message | str) -> None:
        if isinstance(payload, Part):
            payload._numbers = self._numbers = self._numbers or count(1)
            payload._number = next(self._numbers)
            payload._depth = self._depth + 1
        super().attach(payload)

    def set_raw(self, name: str, value: str) -> None:
        # Splitting a header into parameters takes quadratic time.
        is_mime = name.lower().startswith("content-")
        super().set_raw(name, value[:_MOST_MIME_HEADER] if is_mime else value)

    def get_content_type(self) -> str:
        if self._depth > MOST_DEPTH or self._number > MOST_PARTS:
            return "application/octet-stream"
        # Remembered, since the parser asks again for every child.
        self._type = self._type or super().get_content_type()
        return self._type


def parse(raw: bytes) -> Message:
    # The default policy (compat32) leaves headers as they came, so broken ones cost nothing.
    parser = BytesParser(Part)
    try:
        return parser.parsebytes(raw)
    except (ValueError, TypeError, LookupError):
        # A boundary in broken RFC 2231 encoding. The headers still say who is to be told.
        return parser.parsebytes(raw, headersonly=True)


def children(part: Message) -> list[Message]:
    payload = part.get_payload() if part.is_multipart() else []
    return [child for child in payload if isinstance(child, Message)]


def own_parts(part: Message) -> Iterator[Message]:
    """Every part, without going into the messages that this one encloses."""
    yield part
    if part.get_content_maintype() == "multipart":
        for child in children(part):
            yield from own_parts(child)


def parameter(part: Message, name: str) -> str:
    """A parameter of Content-Type, lower-cased."""
    try:
        value = part.get_param(name, "")
    except (ValueError, TypeError):
        return ""
    return (value[2] if isinstance(value, tuple) else value).strip().lower()


def text_of(part: Message) -> str:
    from bs4.dammit import UnicodeDammit

    data = part.get_payload(decode=True)
    if not data or not isinstance(data, bytes):
        return ""
    # Unlike bytes.decode, this answers whatever the charset's name is.
    return storable(
        UnicodeDammit(data, [parameter(part, "charset") or "utf-8"]).unicode_markup or ""
    )


def storable(text: str) -> str:
    """Text without what a database refuses: NULs and lone surrogates."""
    return _UNSTORABLE.sub("", text)
