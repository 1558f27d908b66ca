"""Posting a reply in its thread, and telling its sender how that went."""

import re
from typing import Any

from pbp import limits
from pbp.common.refusal import Refusal, Stale
from pbp.common.words import typo_of
from pbp.games.seats import Visit, visit
from pbp.mail.incoming.replies import Outcome, Reply
from pbp.mail.incoming.reply_commands import STATUS, tell_status
from pbp.mail.incoming.text_to_post import TextToPost
from pbp.rules.parsing.declarations import MOST_CHARACTERS
from pbp.rules.verbs.catalogue import SECRET_VERBS, VERBS
from pbp.store.locks import writing
from pbp.store.tables.mail import ReplyKey
from pbp.store.tables.schedule import waits_in
from pbp.threads import unposted
from pbp.threads.editing import post_in
from pbp.threads.submitting import submit
from pbp.threads.visibility import whisper_members
from pbp.writing.parts import ParsedPost

_COMMANDS = ("status", "subscribe", "unsubscribe")
_LONE_WORD = re.compile("/[a-zA-Z]{5,12}")
_SUBSCRIPTION_AMONG_MORE = re.compile(r"^[^\S\n]*+/(?:un)?subscribe\b", re.I | re.M)
# Our mail escapes a move with a backslash or a >. A secret copied like that would be published.
_STILL_ESCAPED = re.compile(
    rf"^[^\S\n]*+(?:[*_]{{0,3}}+\\/({'|'.join(SECRET_VERBS)})"
    r"|>[> ]*+/(whisper|then|aside)(?=.*\n[^>\n]))\b",
    re.I | re.M,
)


def parse_reply(reply: Reply, text: str) -> ParsedPost | Refusal | None:
    """None if there is nothing to post."""
    if reply.fault:
        return Refusal(reply.fault)
    if len(reply.message.text) > 2 * MOST_CHARACTERS:
        return Refusal(f"A post has at most {MOST_CHARACTERS:,} characters. Send it in parts.")
    if found := _STILL_ESCAPED.search(reply.text):
        verb = next(filter(None, found.groups())).lower()
        return Refusal(
            f"Its /{verb} would not be played. Start that line with the slash itself. "
            "To only mention it, put it in `backticks`."
        )
    if _SUBSCRIPTION_AMONG_MORE.search(text):
        return Refusal("Send /subscribe, /subscribe all or /unsubscribe as the whole of a reply.")
    word = text.strip()[1:].lower() if _LONE_WORD.fullmatch(text.strip()) else ""
    if word not in VERBS and (meant := typo_of(word, _COMMANDS)):
        return Refusal(f"/{word} is not a declaration. Did you mean /{meant}?")
    return unposted.parse_or_refusal(text) if text.strip() else None


def post_reply(
    reply: Reply,
    key: ReplyKey,
    whisper: int | None,
    kept: TextToPost,
    parsed: ParsedPost | Refusal | None,
) -> Outcome:
    threads, with_sheet = (key.thread_id or 0,), bool(STATUS.search(kept.text))
    about: dict[str, Any] = {"threads": threads, "whisper": whisper, "with_sheet": with_sheet}
    about["left_out"] = kept.left_out
    if parsed is None:
        empty = f"It had no new writing. Write above the quoted mail.{kept.remarks}"
        return (
            tell_status(reply, threads) if with_sheet else reply.refuse(empty, returned="", **about)
        )
    if isinstance(parsed, Refusal):
        again = " Attach your pictures again." if reply.message.attachments.pictures else ""
        return reply.refuse(f"{parsed}{again}", returned=kept.text, **about)
    try:
        at = visit(threads[0], reply.account.id if reply.account else None)
        with writing():
            post = submit(at, parsed, key.seen, whisper_to=_whisper_recipients(at, whisper))
            limits.store_now(limits.POSTS, at.seat.account_id)
    except (Refusal, limits.OverLimit) as refusal:
        since = key.seen if isinstance(refusal, Stale) else None
        return reply.refuse(
            str(refusal), returned=kept.text, since=since, also_in_public=True, **about
        )
    if parsed.calls_safety:
        says = "The scene is paused, and the GM has been told. Nobody is told that it was you."
        returned = kept.text if unposted.held_back_by_safety(parsed) else ""
        reply.answer(says, threads=threads, returned=returned, left_out=kept.left_out)
        return "Paused the scene, without your name.", None
    post.change(by_mail=True)
    whispered = post.number if post.audience is not None else None
    about["whisper"] = whispered
    says = _confirmation(reply, post.number, bool(whispered)) + kept.remarks
    is_awaited = any(wait.member_id == post.author_id for wait in waits_in(at.thread.id))
    if is_awaited and not whispered and not any(each.declares for each in parsed.segments):
        says += " It held no move: a move is a line that starts with a slash."
    reply.answer(" ".join([says, *parsed.hints]), **about)
    return "Posted.", post.number


def _confirmation(reply: Reply, number: int, is_whisper: bool) -> str:
    says = f"Your reply was {'whispered' if is_whisper else 'posted'} as #{number}."
    if reply.message.attachments.has_others:
        says += " Only pictures can be posted, so its other attachments were left out."
    return says


def _whisper_recipients(at: Visit, whisper: int | None) -> list[int] | None:
    if not whisper:
        return None
    circle = whisper_members(post_in(at, whisper), at.seat.person.id)
    return [each for each in circle if each != at.seat.person.id] or circle
