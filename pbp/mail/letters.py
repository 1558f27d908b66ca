"""What each kind of notice says. A new kind is one entry here, and a call to the outbox."""

from collections.abc import Callable
from dataclasses import dataclass, field

from pbp import clock
from pbp.play import keys
from pbp.play.seats import NotFound, Visit, visit
from pbp.play.visibility import for_the_gm, shown_between
from pbp.rules.lengths import in_words
from pbp.rules.moves import options
from pbp.rules.recap import recap
from pbp.store.people import Account, Game, Member
from pbp.store.schedule import Bookmark, Notice, Wait, waits_in

MOST_POSTS = 20


@dataclass(frozen=True)
class Letter:
    to: str
    subject: str
    template: str
    path: str
    """Where its link leads."""
    values: dict[str, object] = field(default_factory=dict)
    told_until: int | None = None
    """The last post of its thread that it tells of."""


@dataclass(frozen=True)
class _Reader:
    at: Visit
    notice: Notice
    told: int
    waits: dict[int, Wait]

    @property
    def wait(self) -> Wait | None:
        return self.waits.get(self.at.seat.person.id)


Opening = tuple[str, str] | None
"""The start of the subject and the first sentence, or None if there is nothing left to say."""


def letter_for(notice: Notice) -> Letter | None:
    """None if the notice has gone stale in the queue."""
    if notice.kind in _OPENINGS:
        return _about_a_thread(notice)
    return _sign_in(notice) if notice.kind == "sign_in" else _invitation(notice)


def _sign_in(notice: Notice) -> Letter | None:
    lasts = keys.LINK_LASTS["sign_in"]
    if not notice.email or notice.created_at + lasts < clock.now():
        return None
    path = keys.new_link("sign_in", notice.email, leads_to=notice.detail)
    return Letter(notice.email, "Your link to sign in", "sign_in", path, {"lasts": lasts})


def _invitation(notice: Notice) -> Letter | None:
    member = Member.find(notice.member_id)
    if not member or member.account_id or member.left_at or not member.invited_email:
        return None
    game = Game.get_by_id(member.game_id)
    path = keys.new_link("invitation", member.invited_email, member.id)
    values = {
        "game": game,
        "member": member,
        "inviter": notice.detail,
        "lasts": keys.LINK_LASTS["invitation"],
    }
    return Letter(
        member.invited_email, f"You are invited to {game.title}", "invitation", path, values
    )


def _about_a_thread(notice: Notice) -> Letter | None:
    member = Member.find(notice.member_id)
    account = Account.find(member.account_id) if member and not member.left_at else None
    if not account or not notice.thread_id:
        return None
    try:
        at = visit(notice.thread_id, account.id)
    except NotFound:
        return None
    thread = at.thread
    bookmark = Bookmark.get_or_none(
        (Bookmark.thread == thread.id) & (Bookmark.member == notice.member_id)
    )
    waits = {wait.member_id: wait for wait in waits_in(thread.id)}
    reader = _Reader(at, notice, bookmark.told if bookmark else 0, waits)
    if not (opening := _OPENINGS[notice.kind](reader)):
        return None
    first = max(reader.told + 1, thread.version - MOST_POSTS + 1)
    unanswered, beat = for_the_gm(at)
    values = {
        "opening": opening[1],
        "at": at,
        "zone": account.timezone,
        "posts": shown_between(at, first, thread.version),
        "has_earlier": first > reader.told + 1,
        "recap": recap(at.scene.fight) if at.scene.fight else [],
        "due_at": reader.wait.due_at if reader.wait else None,
        "options": [each for each in options(at.scene, at.seat.person) if each.owed],
        "unanswered": unanswered,
        "beat": beat,
    }
    subject = f"{opening[0]}: {thread.title}"
    return Letter(account.email, subject, "thread", f"/threads/{thread.id}", values, thread.version)


def _turn(reader: _Reader) -> Opening:
    if not reader.wait or reader.told >= reader.notice.post or reader.at.scene.pause:
        return None
    return "Your move", f"It is your move. The table is waiting for {reader.wait.owed} from you."


def _reminder(reader: _Reader) -> Opening:
    wait = reader.wait
    if not wait or wait.stopped_at or str(wait.since_post) != reader.notice.detail:
        return None
    opening, now = f"A reminder: the table is waiting for {wait.owed} from you.", clock.now()
    if wait.due_at and wait.due_at <= now:
        return "Overdue", f"{opening} The deadline has passed."
    return "Reminder", opening + (
        f" You have {in_words(wait.due_at - now)} left." if wait.due_at else ""
    )


def _late(reader: _Reader) -> Opening:
    wait = reader.waits.get(int(reader.notice.detail))
    if not wait or wait.since > reader.notice.created_at:
        return None
    name, length = reader.at.seat.names[wait.member_id], in_words(clock.now() - wait.since)
    return f"{name} is late", f"The table has waited {length} for {wait.owed} from {name}."


def _over(reader: _Reader) -> Opening:
    return (
        ("The fight is over", "The fight is over.") if reader.at.thread.status == "over" else None
    )


def _paused(reader: _Reader) -> Opening:
    pause = reader.at.scene.pause
    return (
        ("Paused", f"{pause.name} paused play. It waits until a GM resumes it.") if pause else None
    )


def _whisper(reader: _Reader) -> Opening:
    is_news = reader.told < reader.notice.post
    return ("A whisper", f"{reader.notice.detail} whispered to you.") if is_news else None


_OPENINGS: dict[str, Callable[[_Reader], Opening]] = {
    "turn": _turn,
    "reminder": _reminder,
    "late": _late,
    "over": _over,
    "paused": _paused,
    "whisper": _whisper,
}
