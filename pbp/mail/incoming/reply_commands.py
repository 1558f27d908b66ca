"""The commands that exist only by mail: /status, /subscribe and /unsubscribe."""

import re

from pbp.accounts import preferences
from pbp.games.seats import Visit
from pbp.mail.incoming.replies import Outcome, Reply

STATUS = re.compile(
    r"^[^\S\n]*+/(?:status|help)\b[^\S\n]*+(?:please)?[.:!?]?[^\S\n]*+$", re.I | re.M
)
SUBSCRIPTION = re.compile(
    r"/?(un)?subscribe(?::? (all|digest))?(?:,? please)?[.!]?(?:\s++(?:thanks|thank you)[.!]?)?",
    re.I,
)
_DECORATED_COMMAND = re.compile(
    r"^[^\S\n]*+[*_“\"]*+(?:/[*_]*+(?:status|help)|/?(?:un)?subscribe)(?![^\W_]).{0,40}$",
    re.I | re.M,
)


def with_bare_commands(text: str) -> str:
    """Our mail shows /status and /subscribe in quotation marks, and people put them in bold."""

    def bare(line: re.Match[str]) -> str:
        words = re.sub('[*_“”"]', "", line[0]).strip()
        return words if STATUS.fullmatch(words) or SUBSCRIPTION.fullmatch(words) else line[0]

    return _DECORATED_COMMAND.sub(bare, text).strip()


def tell_status(reply: Reply, threads: tuple[int, ...]) -> Outcome:
    """With the posts of the notice that it answers, whose details may have been cut."""
    since = reply.key.told if reply.key and not reply.key.whisper else None
    reply.answer("Here is how things stand.", threads=threads, since=since, with_sheet=True)
    return "Answered with the status.", None


def subscribe(reply: Reply, at: Visit, choice: str) -> Outcome:
    preferences.choose_mail(at.seat, choice)
    chosen = "off" if choice == "none" else f"on: {preferences.MAIL_CHOICES[choice].lower()}"
    says = f"Notices from {at.seat.game.title} are now {chosen}."
    reply.answer(says, threads=(at.thread.id,))
    return says, None
