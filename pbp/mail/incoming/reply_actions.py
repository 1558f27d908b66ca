"""Choosing what a person's reply does: react, join a game, run a command, keep a note, or post."""

from collections.abc import Callable
from functools import partial

from pbp.common.refusal import Refusal
from pbp.games import overview
from pbp.games.seats import NotFound, visit
from pbp.mail import reply_keys
from pbp.mail.incoming import originals
from pbp.mail.incoming.invitation_replies import answer_invitation
from pbp.mail.incoming.reacting import take_reaction
from pbp.mail.incoming.replies import Outcome, Reply, wrong_sender_reason
from pbp.mail.incoming.reply_commands import (
    STATUS,
    SUBSCRIPTION,
    subscribe,
    tell_status,
    with_bare_commands,
)
from pbp.mail.incoming.reply_notes import NOTE, keep_note
from pbp.mail.incoming.reply_pictures import AddedPictures, add_pictures
from pbp.mail.incoming.reply_posts import parse_reply, post_reply
from pbp.mail.incoming.text_to_post import text_to_post
from pbp.store.tables.accounts import Account
from pbp.writing.parts import ParsedPost

MOST_THREADS_OFFERED = 10
_OUT_OF_REACH = "You are no longer in that game or that thread, or the thread is deleted."


def choose_action(reply: Reply) -> Callable[[], Outcome]:
    """Does the slow parsing now, and returns the action to run under the game's lock."""
    key, member = reply.key, reply.member
    if reply.message.reaction is not None:
        return partial(take_reaction, reply)
    if key and member and not key.thread_id and not member.account_id:
        return partial(answer_invitation, reply, member)
    if not reply.account:
        return partial(reply.refuse, wrong_sender_reason(reply))
    if not key or not key.thread_id:
        return partial(_ask_which_thread, reply, reply.account)
    try:
        at = visit(key.thread_id, reply.account.id)
    except NotFound:
        return partial(reply.refuse, _OUT_OF_REACH)
    if not reply.fault and (wish := SUBSCRIPTION.fullmatch(with_bare_commands(reply.text))):
        return partial(subscribe, reply, at, "none" if wish[1] else (wish[2] or "turn").lower())
    kept = text_to_post(reply, at)
    kept = kept._replace(text=with_bare_commands(kept.text))
    if NOTE.match(kept.text):
        pictures = AddedPictures() if reply.fault else add_pictures(reply, at.seat)
        return partial(keep_note, reply, at.thread.id, kept, pictures)
    whisper = (
        originals.whisper_made_by(reply.account, at.thread.id, reply.message.references)
        or key.whisper
    )
    parsed = parse_reply(reply, STATUS.sub("", kept.text))
    if reply.message.attachments.pictures and not isinstance(parsed, Refusal):
        pictures = add_pictures(reply, at.seat)
        # They come last, and are in the text that a refusal returns, so they need no resending.
        text = f"{kept.text}\n\n{_as_private_as(parsed, pictures.markdown)}".strip()
        kept = kept._replace(text=text, remarks=kept.remarks + pictures.remarks)
        parsed = parse_reply(reply, STATUS.sub("", text))
    return partial(post_reply, reply, key, whisper, kept, parsed)


def _as_private_as(parsed: ParsedPost | None, pictures: str) -> str:
    """Pictures that follow an aside are part of it."""
    to = parsed.segments[-1].to if parsed else ""
    return f"[private={to}]{pictures}[/private]" if to and pictures else pictures


def _ask_which_thread(reply: Reply, account: Account) -> Outcome:
    offered = reply_keys.keys_of(reply.sent) if reply.sent else []
    threads = tuple(dict.fromkeys(each.thread_id for each in offered if each.thread_id))
    if not threads:
        home = overview.home(account.id)
        live = [*(thread for _, thread in home.waiting), *home.running]
        threads = tuple(thread.id for thread in live[:MOST_THREADS_OFFERED])
    if not threads:
        return reply.refuse("It belongs to no thread, and no fight of yours is running.")
    if STATUS.fullmatch(with_bare_commands(reply.text)):
        return tell_status(reply, threads)
    which = (
        "Use the reply link of the thread that you meant."
        if threads[1:]
        else "If it was for the thread below, send it again as a reply to this mail."
    )
    if "/safety" in reply.text.lower():
        which = f"Nothing is paused yet. {which}"
    return reply.refuse(f"It could not be matched to one thread. {which}", threads=threads)
