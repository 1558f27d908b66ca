"""Showing an aside from inside a paragraph where it was written.

The paragraph is stored closed up, as everyone reads it. The aside keeps its spot in that HTML.
"""

from collections import defaultdict

from pbp.rules.parsing.segment import ASIDE, PROSE, Segment
from pbp.writing import marks
from pbp.writing.prose import render_all


def with_marks(segment: Segment, spots: list[int] | None = None) -> str:
    """Its text with a placeholder for each roll, and one at each of these offsets."""
    rolls = [(each.start, each.end, marks.roll(n)) for n, each in enumerate(segment.rolls)]
    pieces, done = [], 0
    for start, end, mark in sorted([*rolls, *((at, at, marks.SPOT) for at in spots or ())]):
        pieces += [segment.text[done:start], mark]
        done = max(done, end)
    return "".join(pieces) + segment.text[done:]


def spots_in(segments: list[Segment], rendered: list[str]) -> dict[int, tuple[int, int]]:
    """By an aside's place: the place of its prose, and its offset in the HTML of that.

    An aside has none if marking its spot would change how the prose is rendered.
    """
    inside: dict[int, list[int]] = defaultdict(list)
    above = 0
    for place, segment in enumerate(segments):
        if segment.verb != ASIDE:
            above = place
        elif segment.tail and segments[above].verb == PROSE:
            inside[above].append(place)
    marked = [
        with_marks(segments[prose], _offsets(segments[prose].text, segments, places))
        for prose, places in inside.items()
    ]
    spots = {}
    for (prose, places), html in zip(inside.items(), render_all(marked).html, strict=True):
        pieces, offset = html.split(marks.SPOT), 0
        if len(pieces) != len(places) + 1 or "".join(pieces) != rendered[prose]:
            continue
        for place, piece in zip(places, pieces, strict=False):
            offset += len(piece)
            if rendered[prose].rfind("<", 0, offset) < rendered[prose].rfind(">", 0, offset):
                spots[place] = (prose, offset)
    return spots


def _offsets(text: str, segments: list[Segment], asides: list[int]) -> list[int]:
    """Each is just before the first character that follows that aside."""
    inked = [at for at, letter in enumerate(text) if not letter.isspace()]
    return [inked[-min(segments[place].tail, len(inked))] for place in asides]
