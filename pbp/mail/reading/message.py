"""Reading one email: who it is from, what it answers, and what is new in it."""

from dataclasses import dataclass
from typing import Literal

from pbp.mail.reading import headers, machines
from pbp.mail.reading.marks import TOP_MARK
from pbp.mail.reading.parts import own_parts, parse, text_of

Kind = Literal["reply", "automatic", "bounce"]


@dataclass(frozen=True)
class Incoming:
    kind: Kind
    text: str = ""
    """The new writing. A machine's mail has none."""
    sender: str = ""
    """Empty if From is missing or names several people."""
    recipients: tuple[str, ...] = ()
    subject: str = ""
    message_id: str = ""
    """With its angle brackets, like every id here."""
    references: tuple[str, ...] = ()
    """The nearest ancestor first."""
    has_attachments: bool = False
    failed: tuple[tuple[str, bool], ...] = ()
    """Each address that a bounce reports, and whether its failure is permanent."""
    bounced_ids: tuple[str, ...] = ()


def new_writing(body: str, sent: str = "") -> str:
    return "\n".join(
        body.partition(TOP_MARK)[0].splitlines()[: -1 if TOP_MARK in body else None]
    ).strip()


def read_message(raw: bytes, sent: str = "") -> Incoming:
    message = parse(raw)
    kind: Kind = "automatic" if machines.is_automatic(message) else "reply"
    if machines.is_from_a_mail_server(message):
        kind = "bounce"
    plain = (text_of(p) for p in own_parts(message) if p.get_content_type() == "text/plain")
    return Incoming(
        kind=kind,
        text=new_writing(next(plain, ""), sent) if kind == "reply" else "",
        sender=headers.sender(message),
        recipients=headers.recipients(message),
        subject=headers.subject(message),
        message_id=headers.message_id(message),
        references=headers.references(message),
    )
