"""Choosing the parts of a message that the person wrote in."""

from email.message import Message

from pbp.mail.reading.flowed import unflow
from pbp.mail.reading.headers import value
from pbp.mail.reading.html_text import html_to_text
from pbp.mail.reading.parts import children, own_parts, parameter, storable, text_of

_MOST_MARKED_UP_PIECES = 1500
_TEXT_TYPES = ("text/plain", "text/html")
_UNSEEN_TYPES = ("-signature", "/ms-tnef", "/x-amp-html", "/watch-html")


def body_of(message: Message) -> str:
    """The whole body as plain text, old mail included."""
    pages = sum(part.get_content_type() == "text/html" for part in own_parts(message))
    return _body(message, room=_MOST_MARKED_UP_PIECES // max(pages, 1))


def _body(part: Message, room: int) -> str:
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        return _multipart_body(part, room)
    if not _is_writing(part):
        return ""
    text = text_of(part)
    if part.get_content_type() == "text/html":
        return storable(html_to_text(text, room))
    if parameter(part, "format") == "flowed":
        return unflow(text, parameter(part, "delsp") == "yes")
    return text


def has_attachments(message: Message) -> bool:
    return any(
        not (_is_writing(part) or part.get_content_type().endswith(_UNSEEN_TYPES))
        for part in own_parts(message)
        if part.get_content_maintype() != "multipart"
    )


def _multipart_body(part: Message, room: int) -> str:
    if part.get_content_subtype() == "alternative":
        # Plain text is what the person typed, with nothing to convert.
        choices = sorted(children(part), key=lambda each: each.get_content_type() != "text/plain")
        return next(filter(str.strip, (_body(choice, room) for choice in choices)), "")
    # Apple Mail splits the text into several parts, around each picture.
    return "\n\n".join(filter(None, (_body(child, room) for child in children(part))))


def _is_writing(part: Message) -> bool:
    disposition = value(part, "content-disposition").lower()
    if disposition.startswith("attachment") or "filename" in disposition:
        return False
    # A multipart whose boundary never comes is left as one text.
    return part.get_content_type() in _TEXT_TYPES or part.get_content_maintype() == "multipart"
