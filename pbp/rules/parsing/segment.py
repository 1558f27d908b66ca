"""One piece of a post: prose, a block of code, or a declaration."""

import re

from pbp.common.refusal import Refusal
from pbp.common.value import Value
from pbp.common.words import fold, one_line, quoted
from pbp.rules.dice.notation import Expression
from pbp.rules.setup.model import MOST_TEXT

PROSE, CODE, ASIDE, AHEAD = "prose", "code", "aside", "ahead"

_COURTESY = re.compile(
    r"\b(?:please|pls|thanks|thank you|sorry|oops|my mistake|my bad|now)\b|[\W_]"
)


class InlineRoll(Value, frozen=True):
    start: int
    end: int
    expression: Expression | str
    """It is left as typed if it cannot be read without a sheet."""


class Segment(Value, frozen=True):
    verb: str
    """A declaration's verb, or PROSE or CODE."""
    source: str
    text: str
    """What follows the verb."""
    live: str
    """`text` with NULs in place of what cannot act: quotes and code."""
    rolls: tuple[InlineRoll, ...] = ()
    is_writing: bool = False
    """Its text is prose, and not names, dice or code."""
    to: str = ""
    """Whom an aside names, as typed."""
    tail: int = 0
    """For an aside from inside a paragraph: how many characters of it follow, besides spaces."""

    @property
    def declares(self) -> bool:
        return self.verb not in (PROSE, CODE)

    @property
    def scene_in_tildes(self) -> str:
        """Code between two `~~~` lines, which many writers take for scene breaks."""
        is_scene = self.verb == CODE and self.source.lstrip().startswith("~")
        return self.source.strip().strip("~") if is_scene else ""

    @property
    def line(self) -> str:
        return one_line(self.text)

    @property
    def first_live_line(self) -> str:
        return self.live.strip().partition("\n")[0]


def required_text(segment: Segment, example: str, text: str | None = None) -> str:
    """The words of a declaration that cannot do without them."""
    line = segment.line if text is None else text
    if not line:
        raise Refusal(f"/{segment.verb} needs some words after it, like: /{segment.verb} {example}")
    if len(line) > MOST_TEXT:
        raise Refusal(
            f"/{segment.verb} takes at most {MOST_TEXT:,} characters. A blank line ends it."
        )
    return line


def refuse_extra_words(verb: str, words: str, takes: str = "no words") -> None:
    if _COURTESY.sub("", fold(words)):
        raise Refusal(
            f"/{verb} takes {takes}, so {quoted(words)} would do nothing. "
            "To say it as prose, put it on the next line."
        )


def cut_off(line: str, verb: str) -> Refusal:
    """For a line of prose that was meant as the end of the declaration above it."""
    return Refusal(
        f"{quoted(line)} is cut off from its /{verb}, which is one line. Put it on that line."
    )
