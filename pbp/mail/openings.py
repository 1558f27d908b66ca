"""Why a notice is sent, in a sentence. A new kind is one entry here, and a call to the outbox."""

from collections.abc import Callable
from dataclasses import dataclass

from pbp import clock
from pbp.play.seats import Visit
from pbp.rules.lengths import in_words
from pbp.store.schedule import Notice, Wait


@dataclass(frozen=True)
class Reader:
    at: Visit
    told: int
    """The last post that mail has told them of."""
    waits: dict[int, Wait]

    @property
    def wait(self) -> Wait | None:
        return self.waits.get(self.at.seat.person.id)


def openings_for(reader: Reader, notices: list[Notice]) -> list[str]:
    """What is left to say. A notice that has gone stale in the queue says nothing."""
    said = {(notice.kind, _OPENINGS[notice.kind](reader, notice)): None for notice in notices}
    is_reminded = any(kind == "reminder" and words for kind, words in said)
    return [words for kind, words in said if words and not (kind == "turn" and is_reminded)]


def your_move(reader: Reader) -> str | None:
    if not reader.wait or reader.at.scene.pause:
        return None
    return f"It is your move. The table is waiting for {reader.wait.owed} from you."


def _turn(reader: Reader, notice: Notice) -> str | None:
    return your_move(reader) if reader.told < notice.post else None


def _reminder(reader: Reader, notice: Notice) -> str | None:
    wait = reader.wait
    if not wait or wait.stopped_at or str(wait.since_post) != notice.detail:
        return None
    opening, now = f"A reminder: the table is waiting for {wait.owed} from you.", clock.now()
    if wait.due_at and wait.due_at <= now:
        return f"{opening} The deadline has passed."
    return opening + (f" You have {in_words(wait.due_at - now)} left." if wait.due_at else "")


def _late(reader: Reader, notice: Notice) -> str | None:
    wait = reader.waits.get(int(notice.detail))
    if not wait or wait.since_post > notice.post:
        return None
    name, length = reader.at.seat.names[wait.member_id], in_words(clock.now() - wait.since)
    return f"The table has waited {length} for {wait.owed} from {name}."


def _skipped(reader: Reader, notice: Notice) -> str | None:
    return "Play has gone on without your move." if reader.told < notice.post else None


def _over(reader: Reader, notice: Notice) -> str | None:
    return "The fight is over." if reader.at.thread.status == "over" else None


def _paused(reader: Reader, notice: Notice) -> str | None:
    pause = reader.at.scene.pause
    return f"{pause.name} paused play. It waits until a GM resumes it." if pause else None


def _whisper(reader: Reader, notice: Notice) -> str | None:
    return f"A whisper from {notice.detail}."


_OPENINGS: dict[str, Callable[[Reader, Notice], str | None]] = {
    "turn": _turn,
    "reminder": _reminder,
    "late": _late,
    "skipped": _skipped,
    "over": _over,
    "paused": _paused,
    "whisper": _whisper,
}
