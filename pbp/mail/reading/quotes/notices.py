"""Finding our own notice in a reply, by its markers."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from pbp.mail.reading.lines import Line, read_line
from pbp.mail.reading.notice_markers import END_MARKER, TOP_MARKER


def _pattern_of_mangled(marker: str) -> str:
    """A program may break even one token across lines, escape it, or make it bold."""
    between = r"(?:\\| ?\n[> ]{0,20}+)?"
    return r"[*\\]{0,2}" + between.join(map(re.escape, marker)) + r"\*{0,2}"


_MARKER = re.compile(
    f"(?P<top>{_pattern_of_mangled(TOP_MARKER)})|{_pattern_of_mangled(END_MARKER)}"
)
_EITHER = re.compile(f"({re.escape(TOP_MARKER)}|{re.escape(END_MARKER)})")


class QuotedNotice(NamedTuple):
    start: int
    end: int
    """The line after its last."""
    depth: int
    has_end_marker: bool


def lines_with_markers_apart(body: str) -> list[Line]:
    """The body's lines, with each of our markers on a line of its own."""
    if "[" in body:  # Each marker starts with one, and the search is slow.
        body = _MARKER.sub(lambda found: TOP_MARKER if found["top"] else END_MARKER, body)
    lines = [read_line(source) for source in body.split("\n")]
    run_in = _lines_with_inline_markers(lines)
    if not run_in:
        return lines
    return [
        piece
        for at, line in enumerate(lines)
        for piece in (_split_at_markers(line) if at in run_in else [line])
    ]


def _lines_with_inline_markers(lines: Sequence[Line]) -> set[int]:
    """Lines with a marker among other words. A marker without its partner is only a mention."""
    markers = [
        (at, marker)
        for at, line in enumerate(lines)
        if "[" in line.text
        for marker in _EITHER.findall(line.text)
    ]
    paired = {
        at
        for first, second in pairwise(markers)
        if (first[1], second[1]) == (TOP_MARKER, END_MARKER)
        for at in (first[0], second[0])
    }
    return {at for at in paired if lines[at].text not in (TOP_MARKER, END_MARKER)}


def _split_at_markers(line: Line) -> list[Line]:
    prefix = "> " if line.depth else ""
    pieces = (piece.strip() for piece in _EITHER.split(line.text))
    return [Line(prefix + piece, line.depth, piece) for piece in pieces if piece]


def find_notices(lines: Sequence[Line], heading_ends: Sequence[int]) -> dict[int, QuotedNotice]:
    """Notices by their first line, in order. The person may have deleted either marker."""
    return {notice.start: notice for notice in _notices(lines, set(heading_ends))}


def _notices(lines: Sequence[Line], heading_ends: set[int]) -> Iterator[QuotedNotice]:
    top = below_heading = None
    for at, line in enumerate(lines):
        if at in heading_ends:
            below_heading = at
        if line.text == TOP_MARKER:
            if top is not None:
                yield _without_end_marker(lines, top, at)
            top = at
        elif line.text == END_MARKER:
            start = next(each for each in (top, below_heading, at) if each is not None)
            yield QuotedNotice(start, at + 1, line.depth, True)
            top = below_heading = None
    if top is not None:
        yield _without_end_marker(lines, top, len(lines))


def _without_end_marker(lines: Sequence[Line], top: int, limit: int) -> QuotedNotice:
    # Quote marks show where a quoted one stops. Nothing shows where an unquoted one does.
    depth = lines[top].depth
    return QuotedNotice(top, top + 1 if depth else limit, depth, False)
