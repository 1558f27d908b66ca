"""What a person's reply does, and what they are told in answer."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from pbp.mail import reply_keys
from pbp.mail.reading.message import Incoming
from pbp.mail.scrubbing import scrubbed, without_personal_links
from pbp.notify import outbox
from pbp.notify.outbox import Answer
from pbp.play import invitations, keys, overview
from pbp.play.editing import post_in
from pbp.play.seats import NotFound, Visit, visit
from pbp.play.submitting import submit
from pbp.play.visibility import circle_of
from pbp.rules.declarations import MOST_CHARACTERS
from pbp.rules.lengths import HOUR, MINUTE
from pbp.rules.refusal import Refusal, Stale
from pbp.rules.words import clean
from pbp.store.mail import ReplyKey, Sent
from pbp.store.people import Account, Game, Member
from pbp.writing.parts import Draft, draft_of

MOST_ANSWERS_AN_HOUR = 60
MOST_REPEATS = 3
MOST_THREADS_OFFERED = 10
NOT_POSTED = "Your reply was not posted."

_STATUS = re.compile(r"^[^\S\n]*/status[^\S\n]*[.:!?]?[^\S\n]*$", re.I | re.M)

Outcome = tuple[str, int | None]
"""A few words for its sender's list of their mail, and the post that it made."""


@dataclass(frozen=True)
class Reply:
    message: Incoming
    sender: str
    account: Account | None
    """None unless the sender's address is the key's owner's."""
    key: ReplyKey | None
    sent: Sent | None
    member: Member | None
    is_too_large: bool

    @property
    def text(self) -> str:
        return without_personal_links(clean(self.message.text)[: 2 * MOST_CHARACTERS])

    def answer(self, says: str, **more: Any) -> None:
        account_id = self.account.id if self.account else None
        outbox.answer(self.sender, account_id, Answer(says, clean(self.message.message_id), **more))

    def refuse(self, why: str, **more: Any) -> Outcome:
        # Something that answers every mail, and does not say that it is a machine, must run dry.
        if keys.tries(f"refused:{self.sender}", HOUR).count <= MOST_ANSWERS_AN_HOUR:
            self.answer(f"{NOT_POSTED} {why}", **{"returned": self.text, **more})
        return f"Not posted. {why}", None


def prepared(reply: Reply) -> Callable[[], Outcome]:
    """Does the slow reading now, and gives what is left to do under the game's lock."""
    key, member = reply.key, reply.member
    if key and member and not key.thread_id and not member.account_id:
        return partial(_accept_invitation, reply, member)
    if not reply.account:
        return partial(reply.refuse, _from_a_stranger(reply))
    if not key or not key.thread_id:
        return partial(_ask_which_thread, reply, reply.account)
    try:
        at = visit(key.thread_id, reply.account.id)
    except NotFound:
        return partial(reply.refuse, "You are no longer in that game.")
    text = scrubbed(reply.text, at, reply.sent.text if reply.sent else "")
    return partial(_post, reply, key, text, _drafted(reply, _STATUS.sub("", text)))


def _from_a_stranger(reply: Reply) -> str:
    return (
        f"The mail that it answers was not sent to {reply.sender}. Reply from the address that it "
        "was sent to, or add this one on your account page."
    )


def _accept_invitation(reply: Reply, member: Member) -> Outcome:
    if reply.sender != member.invited_email:
        return reply.refuse(_from_a_stranger(reply))
    try:
        account = invitations.accept_by_mail(member, reply.sender)
    except Refusal as refusal:
        return reply.refuse(str(refusal))
    says = (
        f"Welcome to {Game.get_by_id(member.game_id).title}. You will get a mail when it is your "
        "move, and can play by replying to it. This reply only accepted the invitation."
    )
    outbox.answer(reply.sender, account.id, Answer(says, clean(reply.message.message_id)))
    return "Accepted an invitation.", None


def _ask_which_thread(reply: Reply, account: Account) -> Outcome:
    threads = (
        [each.thread_id for each in reply_keys.keys_of(reply.sent) if each.thread_id]
        if reply.sent
        else []
    )
    if not threads:
        home = overview.home(account.id)
        live = [*(thread for _, thread in home.waiting), *home.running]
        threads = [thread.id for thread in live[:MOST_THREADS_OFFERED]]
    if not threads:
        return reply.refuse("It belongs to no thread, and no fight of yours is running.")
    if _STATUS.fullmatch(reply.text.strip()):
        reply.answer("Here is how things stand.", threads=tuple(threads), with_sheet=True)
        return "Answered with the status.", None
    which = (
        "Use the reply link of the thread that you meant."
        if threads[1:]
        else "If it was for the thread below, send it again as a reply to this mail."
    )
    return reply.refuse(f"It could not be matched to one thread. {which}", threads=tuple(threads))


def _drafted(reply: Reply, text: str) -> Draft | Refusal | None:
    """None if there is nothing to post."""
    if reply.is_too_large:
        return Refusal("The mail is over 25 MB. Send it again without its attachments.")
    if len(reply.message.text) > 2 * MOST_CHARACTERS:
        return Refusal(f"A post has at most {MOST_CHARACTERS:,} characters. Send it in parts.")
    try:
        return draft_of(text) if text.strip() else None
    except Refusal as refusal:
        return refusal


def _post(reply: Reply, key: ReplyKey, text: str, draft: Draft | Refusal | None) -> Outcome:
    about: dict[str, Any] = {
        "threads": (key.thread_id,),
        "whisper": key.whisper,
        "with_sheet": bool(_STATUS.search(text)),
    }
    if draft is None and about["with_sheet"]:
        reply.answer("Here is how things stand.", threads=about["threads"], with_sheet=True)
        return "Answered with the status.", None
    if draft is None:
        return reply.refuse(
            "It had no new writing. Write above the quoted mail.", returned="", **about
        )
    if isinstance(draft, Refusal):
        return reply.refuse(str(draft), returned=text, **about)
    if _is_an_echo(reply, key, draft):
        return "Dropped, as the same words kept arriving.", None
    try:
        at = visit(key.thread_id or 0, reply.account.id if reply.account else None)
        post = submit(at, draft, key.seen, whisper_to=_hearers(at, key))
    except Refusal as refusal:
        since = key.seen if isinstance(refusal, Stale) else None
        return reply.refuse(str(refusal), returned=text, since=since, **about)
    post.change(by_mail=True)
    whisper = post.number if post.audience is not None else None
    attachments = " Its attachments were left out." if reply.message.has_attachments else ""
    says = f"Your reply was {'whispered' if whisper else 'posted'} as #{post.number}.{attachments}"
    reply.answer(says, **about | {"whisper": whisper})
    return "Posted.", post.number


def _is_an_echo(reply: Reply, key: ReplyKey, draft: Draft) -> bool:
    """An auto-responder with no telltale headers would trade mail with us for ever."""
    if any(segment.declares or segment.rolls for segment in draft.segments):
        return False
    return (
        keys.tries(f"echo:{reply.sender}:{key.thread_id}:{reply.text}", 30 * MINUTE).count
        > MOST_REPEATS
    )


def _hearers(at: Visit, key: ReplyKey) -> list[int] | None:
    if not key.whisper:
        return None
    circle = circle_of(post_in(at, key.whisper))
    return [each for each in circle if each != at.seat.person.id] or circle
