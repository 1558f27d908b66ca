"""Splitting a post into prose, code and declarations, and finding its rolls."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import groupby

from pbp.rules.dice.notation import HAS_A_DIE, MOST_DICE, Expression, read_expression
from pbp.rules.refusal import Refusal
from pbp.rules.value import Value
from pbp.rules.verbs import VERBS
from pbp.rules.words import clean, one_line, slip_of

MOST_CHARACTERS = 50_000
MOST_DECLARATIONS = 200
MOST_ARGUMENT = 1000
PROSE, CODE = "prose", "code"

_INDENT = r"(?:[^\S\n]|[\u200b-\u200f\u2060])*+"
_VERB = re.compile(rf"{_INDENT}/([^\W\d_]++)(?![/_]|[.'’-][^\W\d_])([0-9]?)")
_AFTER_VERB = re.compile(r"[^\S\n]*+(?::|[.,!](?!\S))?\s*")
_QUOTE = re.compile(rf"{_INDENT}>")
_FENCE = re.compile(rf"{_INDENT}(`{{3,}}+(?!.*`)|~{{3,}}+(?!.*~))")
_TICKS = re.compile(r"(?<![\\`])`+")
_INLINE_ROLL = re.compile(r"(?<!\\)\[\[([^\[\]\0]{1,400}+)\]\]")


class InlineRoll(Value, frozen=True):
    start: int
    end: int
    expression: Expression


class Segment(Value, frozen=True):
    verb: str
    """A declaration's verb, or PROSE or CODE."""
    source: str
    text: str
    """What follows the verb."""
    live: str
    """`text` with NULs in place of what cannot act: quotes and code."""
    rolls: tuple[InlineRoll, ...] = ()

    @property
    def declares(self) -> bool:
        return self.verb in VERBS

    @property
    def line(self) -> str:
        return one_line(self.text)


def read_post(typed: str) -> list[Segment]:
    text = clean(typed)
    if len(text) > MOST_CHARACTERS:
        raise Refusal(
            f"This post has {len(text):,} characters, and the limit is {MOST_CHARACTERS:,}. "
            "Send it in parts."
        )
    if not text.strip():
        raise Refusal("The post is empty. Write something first.")
    segments: list[Segment] = []
    for verb, lines in _grouped(_masked(text.split("\n"))):
        source, live = ("\n".join(column) for column in zip(*lines, strict=True))
        if source.strip():
            segments.append(_segment(verb, source, live))
    _check_size(segments)
    return segments


Line = tuple[str, str]
"""A line as it was typed, and with NULs in place of what cannot act."""


def _masked(lines: list[str]) -> Iterator[Line | list[str]]:
    """Each line with its live form, and each fenced block as one list of lines."""
    for chunk in _fenced(lines):
        if isinstance(chunk, tuple):
            yield list(chunk)
            continue
        for is_text, run in groupby(
            chunk, lambda line: bool(line.strip()) and not _QUOTE.match(line)
        ):
            paragraph = list(run)
            if is_text:
                yield from zip(
                    paragraph, _without_code("\n".join(paragraph)).split("\n"), strict=True
                )
            else:
                yield from ((line, "\0" * len(line)) for line in paragraph)


def _fenced(lines: list[str]) -> Iterator[list[str] | tuple[str, ...]]:
    """Runs of ordinary lines (lists) and fenced blocks (tuples). A fence never closed is prose."""
    closers: dict[str, deque[int]] = defaultdict(deque)
    fences = [(at, found[1]) for at, line in enumerate(lines) if (found := _FENCE.match(line))]
    for at, fence in fences:
        if lines[at].rstrip().endswith(fence):
            closers[fence].append(at)
    done = 0
    for at, fence in fences:
        if at >= done and (end := _next_after(closers[fence], at)) is not None:
            yield lines[done:at]
            yield tuple(lines[at : end + 1])
            done = end + 1
    yield lines[done:]


def _without_code(paragraph: str) -> str:
    runs = list(_TICKS.finditer(paragraph))
    starts: dict[str, deque[int]] = defaultdict(deque)
    for run in runs:
        starts[run[0]].append(run.start())
    pieces, done = [], 0
    for run in runs:
        if run.start() >= done and (close := _next_after(starts[run[0]], run.start())) is not None:
            end = close + len(run[0])
            pieces += [
                paragraph[done : run.start()],
                re.sub(".", "\0", paragraph[run.start() : end]),
            ]
            done = end
    return "".join(pieces) + paragraph[done:]


def _next_after(places: deque[int], place: int) -> int | None:
    while places and places[0] <= place:
        places.popleft()
    return places[0] if places else None


def _grouped(lines: Iterator[Line | list[str]]) -> list[tuple[str, list[Line]]]:
    groups: list[tuple[str, list[Line]]] = [(PROSE, [])]
    for line in lines:
        if isinstance(line, list):
            groups += [(CODE, [(each, "\0" * len(each)) for each in line]), (PROSE, [])]
        elif verb := _verb_of(line[1]):
            groups.append((verb, [line]))
        elif _continues(groups[-1][0], line[0]):
            groups[-1][1].append(line)
        else:
            groups.append((PROSE, [line]))
    return [group for group in groups if group[1]]


def _continues(verb: str, line: str) -> bool:
    return verb == PROSE or (VERBS[verb].runs_on and bool(line.strip()) and not _QUOTE.match(line))


def _verb_of(line: str) -> str | None:
    found = _VERB.match(line)
    if not found:
        return None
    word, digit_follows = found[1].lower(), found[2]
    if word in VERBS:
        return word if not digit_follows or word in ("roll", "blind", "wheel", "reveal") else None
    if not digit_follows and (meant := slip_of(word, VERBS)):
        raise Refusal(
            f"/{found[1]} is not a declaration. Did you mean /{meant}? "
            f"To keep it as prose, write \\/{found[1]}."
        )
    return None


def _segment(verb: str, source: str, live: str) -> Segment:
    start = 0
    if verb in VERBS and (head := _VERB.match(source)):
        gap = _AFTER_VERB.match(source, head.end(1))
        start = gap.end() if gap else head.end(1)
    text = source[start:].rstrip()
    live = live[start : start + len(text)]
    if verb in VERBS and not VERBS[verb].runs_on and len(text) > MOST_ARGUMENT:
        raise Refusal(f"/{verb} takes one line of at most {MOST_ARGUMENT:,} characters.")
    if verb in ("roll", "blind"):
        # "/roll [[1d6]]" is one roll, not two.
        text = live = re.sub(r"^\[\[(.*?)\]\]", r"\1", text)
    rolls = tuple(
        InlineRoll(*found.span(), read_expression(found[1]))
        for found in _INLINE_ROLL.finditer(live)
        if HAS_A_DIE.search(found[1])
    )
    return Segment(verb, source, text, live, rolls)


def _check_size(segments: list[Segment]) -> None:
    if sum(segment.verb != PROSE for segment in segments) > MOST_DECLARATIONS:
        raise Refusal(f"A post holds at most {MOST_DECLARATIONS} declarations and code blocks.")
    if sum(len(segment.rolls) for segment in segments) > MOST_DICE:
        raise Refusal(f"A post rolls at most {MOST_DICE:,} dice. Send it in parts.")
