"""Splitting a post into prose, code and declarations, and finding its rolls."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from pbp.common.refusal import Refusal
from pbp.common.words import clean, one_line, typo_of
from pbp.rules.dice.named_parts import may_be_more_than_dice, names_a_part
from pbp.rules.dice.notation import HAS_A_DIE, MOST_DICE, Expression, read_expression
from pbp.rules.parsing import asides
from pbp.rules.parsing.masking import (
    INDENT,
    QUOTE,
    code_spans,
    fenced_blocks,
    without_code_or_quotes,
)
from pbp.rules.parsing.other_products import is_a_hidden_roll
from pbp.rules.parsing.segment import AHEAD, ASIDE, CODE, PROSE, InlineRoll, Segment
from pbp.rules.parsing.spellings import standardised
from pbp.rules.verbs.catalogue import PRIVATE_VERBS, SECRET_VERBS, VERBS

MOST_CHARACTERS = 50_000
MOST_DECLARATIONS = 200
MOST_ARGUMENT = 1000
MOST_NAMES_ARGUMENT = 4000

_VERB = re.compile(
    rf"{INDENT}[/／](?P<gap>[^\S\n]*+)(?P<word>[^\W\d_]++)"
    r"(?:(?P<path>[/_]|['’][^\W\d_])|(?P<joined>[.-][^\W\d_])|(?P<digit>[0-9]))?"
)
_SECRET = re.compile(rf"(?<![\w\\])[/／](?:{'|'.join(PRIVATE_VERBS)})\b|{asides.OPENING}", re.I)
_AFTER_VERB = re.compile(r"[^\S\n]*+(?::|[.,!](?!\S))?\s*")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}+|_{1,2}+)([^\s*_][^*_]{0,200}+)\1(?![\w*])")
# The look-behind comes after the first character, since the search is much faster that way.
_INLINE_ROLL = re.compile(
    r"\[\[(?<!\\\[\[)(?! ?/)"
    r"((?:[^][\0]|\[[^][\0]{0,100}+\]|\[\[[^][\0]{0,100}+\]\]){1,400})\]\]"
)

_TAKES_A_NUMBER = ("roll", "blind", "wheel", "reveal", "draw", "deal")
_TAKES_NAMES = ("whisper", "ask", "skip", "out", "excuse")
# /winter and /dinner are likelier to be prose than typos.
_GUESSED_AT = [verb for verb in VERBS if verb != "winner"]


def read_post(typed: str) -> list[Segment]:
    text = clean(typed)
    if len(text) > MOST_CHARACTERS:
        raise Refusal(
            f"This post has {len(text):,} characters, and the limit is {MOST_CHARACTERS:,}. "
            "Send it in parts."
        )
    if not text.strip():
        raise Refusal("The post is empty. Write something first.")
    _refuse_stray_backtick(text)
    written: list[tuple[str, str, str]] = []
    rest, tagged = asides.lift_tagged(*standardised(text, without_code_or_quotes(text)))
    tails: dict[int, int] = {}
    for verb, lines, tail in _grouped(_with_asides(_lines(*rest), tagged)):
        if tail:
            tails[len(written)] = tail
        source, live = ("\n".join(column) for column in zip(*lines, strict=True))
        if source.strip():
            written.append((verb, source, live))
    _check_size(written)
    segments = [_segment(*each) for each in written]
    for place, tail in tails.items():
        segments[place] = replace(segments[place], tail=tail)
    verbs = {each.verb for each in segments}
    return _as_one_secret(segments) if AHEAD in verbs and "safety" not in verbs else segments


def _as_one_secret(segments: list[Segment]) -> list[Segment]:
    """A post that is left ahead is one segment, in which nothing acts. It may say whose it is."""
    whose = [each for each in segments if each.verb == "as"][:1]
    rest = [each for each in segments if each not in whose and each.verb != "retract"]
    source = "\n\n".join(each.source.strip("\n") for each in rest)
    words = ((each.text if each.verb == AHEAD else each.source).strip("\n") for each in rest)
    text = "\n\n".join(filter(None, words))
    return [*whose, Segment(AHEAD, source, text, "\0" * len(text), is_writing=True)]


def _refuse_stray_backtick(text: str) -> None:
    for start, end in code_spans(text):
        is_quoted = QUOTE.match(text, text.rfind("\n", 0, start) + 1)
        if (
            "\n" in text[start:end]
            and not is_quoted
            and (secret := _SECRET.search(text, start, end))
        ):
            raise Refusal(
                f"A ` on another line makes code of this {secret[0]}, and everyone would read it. "
                "Take the ` out, or use a fenced block to show it."
            )


Line = tuple[str, str]
"""A line as it was typed, and with NULs in place of what cannot act."""


class _Block(NamedTuple):
    """Lines that are one segment. A fenced block or a tagged aside is one whatever it holds."""

    verb: str
    lines: list[Line]
    tail: int = 0


def _lines(text: str, live: str) -> Iterator[Line | _Block]:
    sources = text.split("\n")
    lines, done = list(zip(sources, live.split("\n"), strict=True)), 0
    for first, last in fenced_blocks(sources):
        yield from lines[done:first]
        yield _Block(CODE, lines[first : last + 1])
        done = last + 1
    yield from lines[done:]


def _with_asides(
    lines: Iterator[Line | _Block], tagged: list[asides.Written]
) -> Iterator[Line | _Block]:
    """A tagged aside comes before a paragraph that it opens, and after any other that it is in."""
    if not tagged:
        yield from lines
        return
    blocks, is_in_paragraph = map(_aside_block, tagged), False
    waiting: list[_Block] = []
    for line in lines:
        if isinstance(line, _Block) or not line[0].strip() or _verb_of(*line):
            yield from waiting
            waiting, is_in_paragraph = [], False
        if isinstance(line, _Block) or asides.LIFTED not in line[0]:
            yield line
            waiting = _followed_by(waiting, "" if isinstance(line, _Block) else line[0])
            is_in_paragraph = not isinstance(line, _Block) and bool(line[0].strip())
            continue
        own = [next(blocks) for _ in range(line[0].count(asides.LIFTED))]
        rest = asides.closed_up(*line)
        if rest and _verb_of(*rest) == ASIDE:
            raise Refusal("This [private] is inside another aside. Give it a line of its own.")
        waiting = _followed_by(waiting, rest.source if rest else "")
        before, *pieces = line[0].split(asides.LIFTED)
        left = asides.ink_in(line[0]) - asides.ink_in(before) if rest else 0
        for aside, piece in zip(own, pieces, strict=True):
            if not is_in_paragraph and (not rest or left == asides.ink_in(line[0])):
                yield aside
            else:
                waiting.append(aside._replace(tail=left))
            left -= asides.ink_in(piece) if rest else 0
        if rest:
            yield rest
            is_in_paragraph = True
    yield from waiting


def _followed_by(waiting: list[_Block], text: str) -> list[_Block]:
    ink = asides.ink_in(text) if waiting else 0
    return [each._replace(tail=each.tail + ink) for each in waiting]


def _aside_block(aside: asides.Written) -> _Block:
    words = asides.split_aside(aside.source)[1]
    for line in zip(aside.source[words].split("\n"), aside.live[words].split("\n"), strict=True):
        if verb := _verb_of(*line):
            raise Refusal(
                f"An aside holds only words, so its /{verb} would not be played. Put that outside "
                "the aside, or in a post of its own with /whisper NAME."
            )
    return _Block(ASIDE, [aside])


def _grouped(lines: Iterator[Line | _Block]) -> list[_Block]:
    groups = [_Block(PROSE, [])]
    for line in lines:
        if isinstance(line, _Block):
            groups += [line, _Block(PROSE, [])]
        elif verb := _verb_of(*line):
            if groups[-1][0] == ASIDE and verb in ("roll", "check", "draw", "table"):
                raise Refusal(
                    f"The /{verb} under this aside is not part of it, so everyone would see it. "
                    "If that is what you want, leave a blank line above it."
                )
            groups.append(_Block(verb, [line]))
        elif _continues(groups[-1][0], line[0]):
            groups[-1][1].append(line)
        else:
            groups.append(_Block(PROSE, [line]))
    return [group for group in groups if group[1]]


def _continues(verb: str, line: str) -> bool:
    if verb == PROSE:
        return True
    # A quote ends a declaration, but must not turn the rest of a secret into prose.
    ends_here = not line.strip() or (QUOTE.match(line) and verb not in SECRET_VERBS)
    return VERBS[verb].runs_on and not ends_here


def _verb_of(source: str, live: str) -> str | None:
    found = _VERB.match(source)
    if not found or found["path"]:
        return None
    word = found["word"].lower()
    if "\0" in live[: found.end("word")]:
        return None
    if word not in VERBS:
        is_whole_word = not (found["gap"] or found["joined"] or found["digit"])
        # "/broll" is a hidden roll elsewhere. Suggesting /roll would get it published.
        is_hidden = is_a_hidden_roll(word, source)
        if is_whole_word and not is_hidden and (meant := typo_of(word, _GUESSED_AT)):
            raise _near_miss(found, meant)
        return None
    return word if _stands_apart(found, word) else None


def _stands_apart(found: re.Match[str], verb: str) -> bool:
    """Whether a rightly spelt verb is a declaration, and not the start of some other word."""
    if found["gap"]:
        raise _near_miss(found, verb)
    if found["digit"] and verb not in _TAKES_A_NUMBER:
        if len(verb) >= 4:
            raise _near_miss(found, verb)
        return False
    if found["joined"] and verb in SECRET_VERBS:
        raise _near_miss(found, verb)
    starts_with_a_tag = any(each.kind == "tags" for each in VERBS[verb].inputs[:1])
    return not found["joined"] or starts_with_a_tag


def _near_miss(found: re.Match[str], meant: str) -> Refusal:
    typed = one_line(found.string[found.start("gap") - 1 :][:40])
    typed = " ".join(typed.split(" ")[: 2 if found["gap"] else 1]).rstrip(":")
    return Refusal(
        f"{typed} is not a declaration. Did you mean /{meant}? "
        f"To keep it as prose, write \\{typed}."
    )


def _segment(verb: str, source: str, live: str) -> Segment:
    to, words = asides.split_aside(source) if verb == ASIDE else ("", _after_verb(verb, source))
    text = source[words].rstrip()
    live = live[words][: len(text)]
    most = MOST_NAMES_ARGUMENT if verb in _TAKES_NAMES else MOST_ARGUMENT
    if verb in VERBS and not VERBS[verb].runs_on and len(text) > most:
        raise Refusal(f"/{verb} takes one line of at most {most:,} characters.")
    if verb in ("roll", "blind"):
        # "/roll [[1d6]]" is one roll, not two.
        text = live = (
            found[1] + text[found.end() :] if (found := _INLINE_ROLL.match(text)) else text
        )
    elif verb in VERBS and not VERBS[verb].runs_on:
        text, live = _EMPHASIS.sub(r"\2", text), _EMPHASIS.sub(r"\2", live)
    rolls = tuple(
        InlineRoll(*found.span(), _read_inline(found[1]))
        for found in _INLINE_ROLL.finditer(live)
        if HAS_A_DIE.search(found[1])
    )
    is_writing = verb == PROSE or (verb in VERBS and VERBS[verb].runs_on)
    return Segment(verb, source, text, live, rolls, is_writing, to)


def _after_verb(verb: str, source: str) -> slice:
    if verb in VERBS and (head := _VERB.match(source)):
        gap = _AFTER_VERB.match(source, head.end("word"))
        return slice(gap.end() if gap else head.end("word"), None)
    return slice(None)


def with_named_rolls(segments: list[Segment], is_a_roll: Callable[[str], bool]) -> list[Segment]:
    """Also rolls those [[names]] that show no die. Only a sheet tells them from [[Some Page]]."""
    marked = []
    for segment in segments:
        bracketed = _INLINE_ROLL.finditer(segment.live) if segment.is_writing else ()
        named = [
            InlineRoll(*found.span(), found[1])
            for found in bracketed
            if not HAS_A_DIE.search(found[1]) and is_a_roll(found[1])
        ]
        rolls = sorted((*segment.rolls, *named), key=lambda roll: roll.start)
        marked.append(replace(segment, rolls=tuple(rolls)) if named else segment)
    if sum(len(each.rolls) for each in marked) > MOST_DICE:
        raise _too_many_dice()
    return marked


def _too_many_dice() -> Refusal:
    return Refusal(f"A post rolls at most {MOST_DICE:,} dice. Send it in parts.")


def _read_inline(typed: str) -> Expression | str:
    try:
        return typed if may_be_more_than_dice(typed) else read_expression(typed)
    except Refusal:
        if names_a_part(typed):
            return typed
        raise


def _check_size(written: list[tuple[str, str, str]]) -> None:
    if sum(verb != PROSE for verb, _, _ in written) > MOST_DECLARATIONS:
        raise Refusal(f"A post holds at most {MOST_DECLARATIONS} declarations and code blocks.")
    bracketed = (inside for _, _, live in written for inside in _INLINE_ROLL.findall(live))
    if sum(bool(HAS_A_DIE.search(inside)) for inside in bracketed) > MOST_DICE:
        raise _too_many_dice()
