"""One message coming in, by pipe, IMAP or LMTP: who it is from, and what it is for."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import peewee

from pbp import limits
from pbp.accounts import accounts, addresses
from pbp.accounts.keys import digest_of
from pbp.common import clock
from pbp.common.lengths import DAY
from pbp.common.refusal import Refusal
from pbp.common.words import clean, shortened
from pbp.deadlines.notified import note_bounced
from pbp.mail import MOST_BYTES, reply_keys
from pbp.mail.incoming import originals, reply_actions
from pbp.mail.incoming.dmarc import failed_dmarc
from pbp.mail.incoming.replies import Reply
from pbp.mail.outgoing import resending
from pbp.mail.outgoing.server_refusals import blames_the_address, blames_the_sender
from pbp.mail.reading.message import Incoming, read_message
from pbp.notify import unseen
from pbp.settings import Settings
from pbp.store.locks import writing
from pbp.store.tables.accounts import Account
from pbp.store.tables.games import Member, game_lock
from pbp.store.tables.mail import Received, ReplyKey, Sent
from pbp.writing.short_fields import an_email

_HEAD_BYTES = 256 * 1024
_KEPT_PAST_THE_LIMIT = 64 * 1024
_STRANGERS_REMEMBERED_FOR = 30 * DAY
_GMAIL = "mailer-daemon@googlemail.com"
_TOO_LARGE = "The mail is over 25 MB. Send it again without its attachments."
_FORGED = "It failed your mail provider’s DMARC check, so it may not be from you."


@dataclass(frozen=True)
class _Arrival:
    message: Incoming
    raw: bytes
    key: ReplyKey | None
    sent: Sent | None
    digest: str


def receive(
    raw: bytes, settings: Settings, recipients: Sequence[str] = (), is_too_large: bool = False
) -> None:
    """Post it, answer it or drop it. If this raises, nothing was done: try it again."""
    is_too_large = is_too_large or len(raw) > MOST_BYTES
    head = re.split(rb"\r?\n\r?\n", raw[:_HEAD_BYTES], maxsplit=1)[0] + b"\n\n"
    envelope = read_message(head)
    recipients = [each.lower() for each in (*recipients, *envelope.recipients)]
    key = reply_keys.key_in(recipients)
    sent = Sent.find(key.sent_id) if key else reply_keys.sent_among(envelope.references)
    key = key or (next(iter(reply_keys.keys_of(sent)), None) if sent else None)
    message = envelope if is_too_large else read_message(raw, sent.text if sent else "")
    arrival = _Arrival(message, head if is_too_large else raw, key, sent, _digest(message))
    is_forged = failed_dmarc(head)
    fault = _TOO_LARGE if is_too_large else _FORGED if is_forged else None
    try:
        if message.kind == "bounce":
            _take_bounce(arrival)
        elif (message.reaction is not None and key) or (
            message.kind == "reply"
            and (key or (not is_forged and _is_for_us(recipients, settings)))
        ):
            _take_reply(arrival, fault)
    except peewee.IntegrityError:
        if not _is_known(arrival):  # Otherwise another process took it at the same moment.
            raise


def _digest(message: Incoming) -> str:
    """Servers add headers on the way, so the same message is not always the same bytes."""
    said = (message.sender, message.message_id, message.date, message.text, *message.bounced_ids)
    return digest_of("\0".join(said))


def _was_taken_by_earlier_release(arrival: _Arrival, account: Account | None) -> bool:
    """Whether an earlier release took this message, but stored a different digest for it."""
    message_id = arrival.message.message_id
    before = (
        originals.first_with_message_id(account, message_id) if account and message_id else None
    )
    if not (before and before.original):
        return False
    again = read_message(bytes(before.original), arrival.sent.text if arrival.sent else "")
    return _digest(again) == arrival.digest


def _is_for_us(recipients: list[str], settings: Settings) -> bool:
    return settings.reply_address in (re.sub(r"\+[^@]*", "", each) for each in recipients)


def _is_known(arrival: _Arrival) -> bool:
    return bool(Received.select().where(Received.digest == arrival.digest).exists())


def _take_bounce(arrival: _Arrival) -> None:
    """Only a bounce that names one of our mails counts, or anyone could stop another's mail."""
    bounce = arrival.message
    sent = (
        reply_keys.sent_among(bounce.bounced_ids)
        or arrival.sent
        or reply_keys.sent_returned_in(arrival.raw)
    )
    # Gmail names no recipient when it is past its limit, and its words may be in any language.
    is_our_fault = blames_the_sender(bounce.refusal) or (
        bounce.sender == _GMAIL and not bounce.failed
    )
    if not sent or not (bounce.failed or is_our_fault):
        return
    with writing():
        if _is_known(arrival):
            return
        _store_received(arrival, None)
        note_bounced(sent)
        unseen.forget_told(sent)
        if is_our_fault:
            resending.put_back(sent, bounce.refusal)
        else:
            is_permanent = any(is_permanent for _, is_permanent in bounce.failed)
            is_permanent = is_permanent and blames_the_address(bounce.refusal)
            addresses.note_bounce(sent.email, "mail to it came back undelivered", is_permanent)
            unseen.try_again_later(sent)


def _take_reply(arrival: _Arrival, fault: str | None) -> None:
    sender = _address_of(arrival.message)
    member = Member.find(arrival.key.member_id) if arrival.key else None
    if not sender or not (arrival.key or accounts.account_at(sender)):
        return  # No answer is sent, since a spammer may have forged the sender.
    account = _owner(arrival, sender, member)
    if _was_taken_by_earlier_release(arrival, account):
        return
    reply = Reply(arrival.message, sender, account, arrival.key, arrival.sent, member, fault)
    act = reply_actions.choose_action(reply)
    with game_lock(member.game_id) if member else writing():
        if not _is_known(arrival):
            record = _store_received(arrival, account)
            if account and account.mail_stopped and account.email == sender and arrival.key:
                addresses.start_mail(account)  # The address plainly works again.
            outcome, post = act()
            record.change(
                outcome=outcome,
                post=post,
                thread=arrival.key.thread_id if arrival.key and account else None,
            )


def _address_of(message: Incoming) -> str | None:
    with suppress(Refusal):
        return an_email(message.sender)
    return None


def _owner(arrival: _Arrival, sender: str, member: Member | None) -> Account | None:
    """The account that the key is for, if this is one of its addresses."""
    if not arrival.sent or not arrival.key:
        return accounts.account_at(sender)
    account = Account.find(arrival.sent.account_id or (member.account_id if member else None))
    return account if account and addresses.is_theirs(account, sender) else None


def _store_received(arrival: _Arrival, account: Account | None) -> Received:
    now = clock.now()
    if not (account and arrival.key):
        return Received.add(
            digest=arrival.digest, received_at=now, expires_at=now + _STRANGERS_REMEMBERED_FOR
        )
    subject = shortened(clean(arrival.message.subject), 200)
    return Received.add(
        digest=arrival.digest,
        received_at=now,
        account=account.id,
        subject=subject,
        message_id=clean(arrival.message.message_id)[:500],
        original=_original_to_store(arrival.raw, account),
    )


def _original_to_store(raw: bytes, account: Account) -> bytes:
    """Past the sender's limit only the start is stored, so attachments cannot fill the disk."""
    try:
        limits.count(limits.MAIL_IN, account.id, len(raw))
    except limits.OverLimit:
        return raw[:_KEPT_PAST_THE_LIMIT]
    return raw
