"""A notice in a sentence or two, for the channels beside mail. A locked screen may show it."""

from dataclasses import dataclass, replace

from pbp.common.words import one_line
from pbp.notify.kinds import ONLY_POSTS
from pbp.notify.outbox import is_wanted
from pbp.notify.reasons import Reader, reader_of, reasons_by_kind, your_move
from pbp.store.tables.channels import Delivery
from pbp.store.tables.games import Game, Member

_QUOTE_NOTHING = {
    *ONLY_POSTS,
    *("turn", "reminder", "late", "answered", "skipped", "skip_made", "set_aside"),
    *("whisper", "mention", "joined", "admitted", "over", "paused", "dealt"),
}
"""The kinds whose sentence holds nothing that anyone wrote. Only these are shown as they are."""
_IN_OTHER_WORDS = {
    "aside": "A post has an aside for you.",
    "ahead": "There is news of the move that you left.",
}


@dataclass(frozen=True)
class Alert:
    title: str
    says: str
    path: str
    """Where it opens. A later alert with the same path takes its place."""
    is_urgent: bool = False
    reader: Reader | None = None
    """The thread as its reader sees it. None for news of a whole game."""


def alert_for(bundle: list[Delivery]) -> Alert | None:
    """For one member's notices about one thread. None if they have all gone stale."""
    member = Member.find(bundle[0].member_id)
    if not member or member.left_at or not member.account_id:
        return None
    if not (wanted := [each for each in bundle if is_wanted(member, each.kind)]):
        return None
    if not wanted[0].thread_id:
        game, news = Game.find(member.game_id), dict.fromkeys(each.detail for each in wanted)
        return Alert(game.title, " ".join(news), f"/games/{game.id}") if game else None
    reader = reader_of(wanted[0].thread_id, member.account_id)
    # What mail has told them does not count, so that neither channel depends on the other.
    return _of_thread(replace(reader, told=0), wanted) if reader else None


def _of_thread(reader: Reader, notices: list[Delivery]) -> Alert | None:
    thread, move = reader.at.thread, your_move(reader)
    if max(reader.read, *(each.told for each in notices)) >= thread.latest:
        notices = [each for each in notices if each.kind not in ONLY_POSTS]
    if not (reasons := reasons_by_kind(reader, notices)):
        return None
    sentences = [_fit_to_show(kind, words) for kind, words in reasons]
    # It replaces the last alert for this thread, which may have told them of their move.
    if move and not any(kind == "reminder" or move in words for kind, words in reasons):
        sentences.append(move)
    title = one_line(f"{thread.title} ({reader.at.seat.game.title})")
    return Alert(
        f"Your move: {title}" if move else title,
        " ".join(dict.fromkeys(sentences)),
        f"/threads/{thread.id}/unread",
        is_urgent=any(kind not in ONLY_POSTS for kind, _ in reasons),
        reader=reader,
    )


def _fit_to_show(kind: str, words: str) -> str:
    return words if kind in _QUOTE_NOTHING else _IN_OTHER_WORDS.get(kind, "There is news for you.")
