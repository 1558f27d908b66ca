"""Keeping secrets and personal links that a reply quotes out of the thread."""

import re
from itertools import groupby

from pbp.mail.reply_keys import KEY_IN_ADDRESS
from pbp.play import visibility
from pbp.play.seats import Seat, Visit
from pbp.rules.words import fold

RECENT_POSTS = 200
ENOUGH_WORDS = 4
"""A quoted line that shares a run of this many words with our mail came from it."""

_PERSONAL_PATH = re.compile(r"/(?:links|unsubscribe)/[\w-]{8}")
_QUOTED_MOVE = re.compile(r"[>|\s]*+\\?/[^\W\d_]")


def without_personal_links(text: str) -> str:
    def kept(word: re.Match[str]) -> str:
        return "" if _PERSONAL_PATH.search(word[0]) or KEY_IN_ADDRESS.search(word[0]) else word[0]

    return re.sub(r" ?(?<!\S)\S{20,}+", kept, text)


def scrubbed(text: str, at: Visit, sent: str) -> str:
    """Of a quote from our mail, only lines that everyone can already read stay.

    A quote that has nothing to do with our mail is the writer's own, and stays whole.
    """
    lines = without_personal_links(text).split("\n")
    if not any(map(_is_quoted, lines)):
        return "\n".join(lines).strip()
    public = _words(_recent_text(Visit(Seat(at.seat.game, at.seat.members, None), at.thread)))
    theirs = _words(
        "\n".join(
            [
                sent,
                _recent_text(at),
                *(beat for script in at.scene.scripts for beat in script.beats if at.seat.is_gm),
            ]
        )
    )
    kept = []
    for is_quote, run in groupby(lines, _is_quoted):
        block = list(run)
        if is_quote and any(_is_from(line, theirs) for line in block):
            block = [
                _bare(line) for line in block if _words(line).strip() and _words(line) in public
            ]
        kept += block
    return re.sub(r"\n{3,}", "\n\n", "\n".join(kept)).strip()


def _is_quoted(line: str) -> bool:
    return line.lstrip().startswith(">")


def _bare(line: str) -> str:
    return "> " + line.lstrip(">| \t")


def _recent_text(at: Visit) -> str:
    posts = visibility.shown_between(at, at.thread.version - RECENT_POSTS, at.thread.version)
    return "\n".join(part.text for post in posts for part in post.parts)


def _words(text: str) -> str:
    """Text as bare words with a space round each, so that wrapping and markup do not matter."""
    return " ".join(["", *re.findall(r"[^\W_]+", fold(text)), ""])


def _is_from(line: str, known: str) -> bool:
    words = _words(line).split()
    size = min(ENOUGH_WORDS, len(words))
    runs = (
        " ".join(words[at : at + size]) for at in {0, (len(words) - size) // 2, len(words) - size}
    )
    return bool(_QUOTED_MOVE.match(line)) or (size > 0 and any(f" {run} " in known for run in runs))
