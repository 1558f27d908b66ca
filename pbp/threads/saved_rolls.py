"""Saved rolls inside a sentence, such as [[Longsword]]. Reading them takes the writer's sheets."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from pbp.characters import characters
from pbp.common.words import fold
from pbp.games.seats import Visit
from pbp.rules.parsing.declarations import with_named_rolls
from pbp.rules.sheets.fields import kind_of, name_and_value
from pbp.writing.parts import ParsedPost, render_segments
from pbp.writing.spoiler_checks import check_spoilers

_MORE_NOTATION = re.compile(r" ?[+*/<>=]| ?- ?[0-9]| (?:with )?(?:adv|dis)\w*$| vs\b|$")


def with_saved_rolls(at: Visit, parsed: ParsedPost, speaker: str | None) -> ParsedPost:
    has_a_speaker = bool(speaker) or any(each.verb == "as" for each in parsed.segments)
    names = cache(lambda: _saved_rolls(at, has_a_speaker) | _saved_in(parsed))

    def is_saved(typed: str) -> bool:
        key = fold(typed)
        return any(key[: end.start()] in names() for end in _MORE_NOTATION.finditer(key))

    return with_rolls_where(is_saved, parsed)


def with_rolls_where(is_a_roll: Callable[[str], bool], parsed: ParsedPost) -> ParsedPost:
    if not any("[[" in each.live for each in parsed.segments):
        return parsed
    if (segments := with_named_rolls(parsed.segments, is_a_roll)) == parsed.segments:
        return parsed
    check_spoilers(segments)
    return replace(render_segments(segments), is_typed=parsed.is_typed)


def _saved_rolls(at: Visit, has_a_speaker: bool) -> set[str]:
    """Each way to name one. A GM who writes as nobody must say whose it is: [[Ruel: Bite]]."""
    me, fighters = at.seat.person, at.scene.fight.fighters if at.scene.fight else ()
    names = set()
    for sheet in (*characters.known_to(at.seat), *fighters):
        for name in (name for name, value in sheet.fields.items() if kind_of(value) == "roll"):
            if me.is_gm or me.runs(sheet):
                names.add(fold(f"{sheet.name}: {name}"))
            if me.runs(sheet) and (has_a_speaker or not me.is_gm):
                names.add(fold(name))
    return names


def _saved_in(parsed: ParsedPost) -> set[str]:
    """Those that the post itself saves."""
    lines = (name_and_value(each.line) for each in parsed.segments if each.verb == "set")
    named = (fold(name) for name, value in filter(None, lines) if kind_of(value) == "roll")
    return {form for name in named for form in (name, name.rpartition(":")[2].strip())}
