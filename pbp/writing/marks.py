"""Placeholder characters, used while prose is rendered. No post can contain them."""

import re
from html import escape

ROLL = re.compile("\ufdd0([0-9]+)\ufdd1")
SPOILER_OPEN, SPOILER_CLOSE = "\ufdd2", "\ufdd3"
INDENT = "\ufdd4"
TAG_OPEN, TAG_CLOSE = "\ufdd5", "\ufdd6"
"""The angle brackets of an HTML tag that we made."""

SPOT = "\ufdef"
"""Where an aside stood in its paragraph."""

_MARKDOWN_CHARACTERS = "\\`*_[]()<>&|~#-+.!@:/\u3000"
_STAND_INS = "".join(chr(0xFDD7 + place) for place in range(len(_MARKDOWN_CHARACTERS)))
_HIDDEN = str.maketrans(_MARKDOWN_CHARACTERS, _STAND_INS)
_RESTORED = {
    **dict(zip(_STAND_INS, map(escape, _MARKDOWN_CHARACTERS), strict=True)),
    INDENT: "\u2003\u2003",
    TAG_OPEN: "<",
    TAG_CLOSE: ">",
}
_TO_RESTORE = re.compile(f"[{''.join(_RESTORED)}]")


def roll(place: int) -> str:
    return f"\ufdd0{place}\ufdd1"


def tag(inside: str) -> str:
    return f"{TAG_OPEN}{inside}{TAG_CLOSE}"


def literal(text: str) -> str:
    """Swaps Markdown's special characters for placeholders, which `restore` swaps back."""
    return text.translate(_HIDDEN)


def restore(html: str) -> str:
    return _TO_RESTORE.sub(lambda found: _RESTORED[found[0]], html)
