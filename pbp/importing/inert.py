"""Making imported writing into a post that is only text, and stays so when it is edited."""

import re

from pbp.common.refusal import Refusal
from pbp.common.words import clean
from pbp.rules.parsing.declarations import read_post
from pbp.rules.parsing.masking import INDENT, without_code
from pbp.rules.parsing.segment import PROSE, Segment
from pbp.writing.parts import Part, render_segments

_MAY_ACT = re.compile(r"[/／]|\[\[|\[\s?private|```|~~~", re.I)
_USUAL = re.compile(
    rf"^{INDENT}[*_]*+([/／])|(?<!\\)(\[)(?=\[|\s?/?\s?(?:private|roll|dice))", re.M | re.I
)
_ANY = re.compile(r"(?<![\\\w:/])([/／])|(?<!\\)(\[|`)")


def parts_from(text: str) -> list[Part]:
    segments = _segments(clean(text).strip("\n"))
    rendered = zip(segments, render_segments(segments).html, strict=True)
    return [
        Part(segment.verb, segment.source, html, place=place)
        for place, (segment, html) in enumerate(rendered)
    ]


def html_from(text: str) -> str:
    return "".join(part.html for part in parts_from(text))


def literal(name: str) -> str:
    """A name or a file's name, to stand inside Markdown."""
    return re.sub(r"[][*_`\\|~<>]", r"\\\g<0>", name)


def _segments(text: str) -> list[Segment]:
    """The real parser is the judge, so that an edit finds no declaration or roll either."""
    if _MAY_ACT.search(text):
        for pattern in (_USUAL, _ANY):
            escaped = _escaped(pattern, text)
            try:
                segments = read_post(escaped)
            except Refusal:
                continue
            if not any(each.declares or each.rolls for each in segments):
                return segments
        text = escaped
    return [Segment(PROSE, text, text, text, is_writing=True)]


def _escaped(pattern: re.Pattern[str], text: str) -> str:
    """With a backslash before whichever group matches, except in code."""
    places = [found.start(found.lastindex or 0) for found in pattern.finditer(without_code(text))]
    return "\\".join(text[a:b] for a, b in zip([0, *places], [*places, None], strict=True))
