"""Writing out the names in a roll, so that `d20+Might` is read as `d20+3[Might]`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import islice
from typing import NamedTuple

from rapidfuzz.distance import OSA

from pbp.common.refusal import Refusal
from pbp.common.words import fold, listing, nearest, quoted
from pbp.rules.dice.band_reading import split_bands
from pbp.rules.dice.cursor import ANNOTATION, DIE, QUOTATION, pattern, plain
from pbp.rules.dice.labels import EDGE
from pbp.rules.dice.notation import HAS_A_DIE, read_rolls
from pbp.rules.dice.splitting import rolls_in, unwrapped
from pbp.rules.dice.terms import FUNCTIONS

MOST_NESTED = 10
_MOST_STEPS = 100
_LONGEST_NAME = 60
_MOST_UNLIKE = 0.4
"""The share of a word's letters that may differ from a name's, for it to be a typo of that."""

_FUNCTION = "|".join(FUNCTIONS)
_NOTATION = pattern(rf"{DIE}.*|d|{EDGE}|{_FUNCTION}|plus|minus|vs")
_NAME_ENDS = re.compile(r"(?<=\S)(?!\w)")
_TOKEN = pattern(
    rf"(?P<joins>[;,]|(?<=\s)(?:and|then)\b|(?<![\w+*/-])[0-9]+ ?[x#](?= ))"
    rf"|(?P<sign>[-+*/<>=≥≤≠]|(?:plus|minus)\b)"
    rf"|(?P<opens>(?:{_FUNCTION})?\(|{{)|(?P<closes>[)}}])|(?P<space>\s)"
    rf"|{ANNOTATION}|{QUOTATION}|(?P<word>(?!{DIE})[^\W\d_][\w'’]*+(?:-(?!{DIE})[^\W\d_]++)*)|\w++|."
)
_COUNT_OF_DICE = pattern(r"\(([^()]{1,200})\) ?(d(?:[0-9]+|%|f)[\w!<>=]*+)")
_BETWEEN_TERMS = re.compile(r"[+*/]|(?<=[0-9)])-")
_COUNTED = re.compile(r" ?([+-]?) ?")
_DIGITS = re.compile("[0-9]{1,9}")
_DICE_NEXT = pattern(rf" ?:? ?{DIE}")
_SUM_GOES_ON = pattern(r" ?[-+*/<>=≥≤≠]")
_MULTIPLIES = pattern(r" ?[*/]")
_NAMED_TERM = pattern(rf"[-+*/<>=≥≤({{] ?(?!{DIE})[^\W\d_]|^(?!{DIE})[^\W\d_]")
_DASH_THEN_A_WORD = pattern(rf"(?:(?<= )-|-(?= )) ?(?!{DIE})(?=[^\W\d_])")
_WORDS_THEN_A_DIE = pattern(r"[^\W\d_][^-+*/]{0,60}(?:[+-] ?\w{1,60})? d[0-9]+\b")
_MORE_DICE = pattern(r" ?[+-] ?(?:([0-9]{1,3})(?:(d[0-9]+)|d| ?dic?e)?\b)?")
_KIND_OF_DICE = pattern(r" (?:dice\b|(d[0-9]+)s?\b)")


class Part(NamedTuple):
    """What a name stands for. A skill has both: its dice alone, and its number in a sum."""

    number: int | None
    dice: str


class WrittenOut(NamedTuple):
    text: str
    title: str
    """The saved roll or skill that it is, if it is one."""
    used: tuple[str, ...]
    bands: str = ""
    """Its own, as they were written."""


class _Loop(Refusal):
    pass


def is_notation(name: str) -> bool:
    return bool(_NOTATION.fullmatch(plain(name)))


def names_a_part(typed: str) -> bool:
    """Whether a word stands where a number could, so that a sheet may make sense of it."""
    return bool(_NAMED_TERM.search(plain(typed).strip()))


def may_be_more_than_dice(typed: str) -> bool:
    """Whether it has bands, or words that read as a label but could be a sheet's."""
    text = plain(typed).strip()
    has_words = _DASH_THEN_A_WORD.search(text) or _WORDS_THEN_A_DIE.match(text)
    return bool(has_words or split_bands(typed)[1])


def names_after_dashes(typed: str, names: Iterable[str]) -> list[tuple[str, str]]:
    """Each name that stands as Might does in `d20 - Might`, and the text after it."""
    by_key = {fold(name): name for name in names}
    text = re.sub(
        f"{ANNOTATION}|{QUOTATION}|#(?= ).*", lambda free: "_" * len(free[0]), plain(typed)
    )
    die = HAS_A_DIE.search(text)
    dashes = _DASH_THEN_A_WORD.finditer(text, die.end()) if die else ()
    found = filter(None, (_name_at(typed, dash.end(), by_key) for dash in dashes))
    return [(name, text[end:]) for name, end in found]


def as_a_pool(line: str, parts: Mapping[str, Part], pool: str) -> str:
    """Writes `Prowl+1 dice` as `(Prowl+1)d6`. Any other line is left as it is.

    `pool` is the game's, such as "d6". With one, `Prowl` alone and `Prowl d6` are pools too.
    """
    numbers = [name for name, part in parts.items() if part.number is not None]
    if not (first := name_at(line, 0, numbers)):
        return line
    text, (name, at) = plain(line), first
    size = name
    while (more := _MORE_DICE.match(text, at)) and _is_of(pool, more[2]):
        if not (added := (more[1], more.end()) if more[1] else name_at(line, more.end(), numbers)):
            break
        size, at = size + more[0].strip()[0] + added[0], added[1]
    kind = _KIND_OF_DICE.match(text, at)
    rest = line[kind.end() if kind else at :]
    if kind and not kind[1]:
        pool = pool or "d6"
    goes_on = _SUM_GOES_ON.match(plain(rest)) and not plain(rest).startswith(" - ")
    if not pool or (kind and not _is_of(pool, kind[1])) or goes_on or HAS_A_DIE.search(rest):
        return line
    return f"({size}){pool}{rest}"


def _is_of(pool: str, die: str | None) -> bool:
    return not die or bool(re.match(rf"{die}\b", pool, re.I))


def name_at(text: str, start: int, names: Iterable[str]) -> tuple[str, int] | None:
    """The longest of the names that is written at this place, and where it ends."""
    return _name_at(text, start, {fold(name): name for name in names})


def _name_at(text: str, start: int, by_key: Mapping[str, str]) -> tuple[str, int] | None:
    ends = [each.end() for each in _NAME_ENDS.finditer(text, start + 1, start + _LONGEST_NAME + 2)]
    for end in reversed(ends):
        if name := by_key.get(fold(text[start:end])):
            return name, end
    return None


def written_out(
    typed: str, parts: Mapping[str, Part], owner: str, takes_a_number: bool = False, pool: str = ""
) -> list[WrittenOut]:
    """Each roll on the line. `owner` is whose sheet the parts are from, for refusals."""
    writer = _Writer(parts, owner, takes_a_number, pool)
    rolls = writer.rolls(unwrapped(typed), ())
    try:
        for each in rolls:
            read_rolls(each.text, takes_no_dice=True)
    except Refusal as refusal:
        raise Refusal(f"{writer.unknown} {refusal}".lstrip()) from None
    return rolls


def refuse_loops(saved: Mapping[str, str], names: Iterable[str]) -> None:
    """Refuses these saved rolls if they come round to themselves.

    It looks only a short way, to stay quick. Any loop that it misses is refused when rolled.
    """
    by_key = {fold(name): name for name in saved}
    uses = cache(lambda name: dict.fromkeys(_names_in(split_bands(saved[name])[0], by_key)))
    for name in names:
        paths = [[name]]
        for path in islice(paths, MOST_NESTED):  # It grows as it is read.
            if name in uses(path[-1]):
                raise _loop(sorted(path))
            paths += ([*path, used] for used in uses(path[-1]))


def _names_in(text: str, by_key: Mapping[str, str]) -> Iterator[str]:
    """The names that stand beside a sign. Any other word may be only a label."""
    first, *terms = (term.strip() for term in _BETWEEN_TERMS.split(plain(text)))
    if terms and HAS_A_DIE.search(text):
        yield from filter(None, [by_key.get(fold(first))])
        yield from (found[0] for term in terms if (found := _name_at(term, 0, by_key)))


def several_with_bands(line: str) -> Refusal:
    return Refusal(
        f"Bands name one roll, and {quoted(line)} holds several. Save the one that has bands as a "
        "roll of its own, or give it its own line."
    )


def _loop(names: list[str]) -> Refusal:
    named = f"{listing(names)} name each other" if names[1:] else f"{names[0]} names itself"
    return Refusal(f"{named}, so the roll would never end. Write one part of it as dice.")


class _Writer:
    def __init__(
        self, parts: Mapping[str, Part], owner: str, takes_a_number: bool, pool: str
    ) -> None:
        self.parts, self.owner, self.takes_a_number = parts, owner, takes_a_number
        self.by_key = {fold(name): name for name in parts}
        self.pool = pool
        self.steps = 0
        self.unknown = ""

    def rolls(self, line: str, within: tuple[str, ...]) -> list[WrittenOut]:
        """`within` is the saved rolls that are being written out, outermost first."""
        line, bands = split_bands(line)
        rolls = [roll for each in self._split(line) for roll in self._roll(each, within)]
        if bands and rolls[1:]:
            raise several_with_bands(line)
        return [rolls[0]._replace(bands=bands)] if bands else rolls

    def _split(self, line: str) -> Iterator[str]:
        """`rolls_in` parts rolls by their dice, which a saved roll's name does not show."""
        start = depth = 0
        for token in _TOKEN.finditer(plain(line)):
            depth += bool(token["opens"]) - bool(token["closes"])
            if not token["joins"] or token[0][0].isdigit() or depth or token.start() <= start:
                continue
            rest = line[token.end() :].lstrip()
            follows_saved = self._saved_at(line[start:].lstrip()) and _DICE_NEXT.match(rest)
            if self._saved_at(rest) or follows_saved:
                yield from rolls_in(line[start : token.start()].strip(" ,"))
                start = token.end()
        yield from rolls_in(line[start:].strip())

    def _saved_at(self, text: str) -> tuple[str, int] | None:
        """The saved roll or skill that the text starts with, unless it only labels some dice."""
        found = _name_at(text, 0, self.by_key)
        if found and self.parts[found[0]].dice and not _DICE_NEXT.match(text, found[1]):
            return found
        return None

    def _roll(self, line: str, within: tuple[str, ...]) -> list[WrittenOut]:
        first = _TOKEN.match(plain(line))
        repeat = f"{first[0]} " if first and first["joins"] and first[0][0].isdigit() else ""
        line = line[len(repeat) :]
        if not self.takes_a_number and (pool := as_a_pool(line, self.parts, self.pool)) != line:
            text, used = self._sum(pool, within, is_whole=True)
            return [WrittenOut(repeat + text, used[0], used)]
        found = self._saved_at(line)
        if not found or _MULTIPLIES.match(plain(line), found[1]):
            text, used = self._sum(line, within, is_whole=True)
            return [WrittenOut(repeat + text, "", used)]
        name, end = found
        (main, *others), (rest, used) = self._saved(name, within), self._sum(line[end:], within)
        main = WrittenOut(repeat + main.text + rest, name, (name, *main.used, *used), main.bands)
        return [main, *(each._replace(title=name, used=(name, *each.used)) for each in others)]

    def _saved(self, name: str, within: tuple[str, ...]) -> list[WrittenOut]:
        dice = self.parts[name].dice
        if name in within:
            raise _loop(list(within[within.index(name) :]))
        self.steps += 1
        if len(within) >= MOST_NESTED or self.steps > _MOST_STEPS:
            raise Refusal(f"{(*within, name)[0]} is made of too many other saved rolls.")
        if not (
            HAS_A_DIE.search(dice) or _name_at(dice, 0, self.by_key) or dice[0] in "(0123456789"
        ):
            raise Refusal(f"{self.owner}’s {name} is words, and not a number or a roll.")
        return self.rolls(unwrapped(dice), (*within, name))

    def _sum(
        self, line: str, within: tuple[str, ...], is_whole: bool = False
    ) -> tuple[str, tuple[str, ...]]:
        """Writes out each name that stands where a number could, and leaves labels alone."""
        text, pieces, used = plain(line), [], []
        at, depth, awaits = 0, 0, "start" if is_whole else ""
        while at < len(line):
            if awaits and (term := self._term(line, at, awaits, within)):
                written, at, names = term
                pieces.append(written)
                used += names
                awaits = ""
                continue
            token = _TOKEN.match(text, at)
            assert token
            if token["word"] and awaits and self._is_meant_for_a_name(text, token, awaits):
                self._note_unknown(line, at)
            depth += bool(token["opens"]) - bool(token["closes"])
            if token["sign"] or (token[0] == "," and depth):
                awaits = token[0]
            elif token["opens"]:
                awaits = awaits and token[0]
            elif not token["space"]:
                awaits = ""
            pieces.append(line[at : token.end()])
            at = token.end()
        return "".join(pieces), tuple(used)

    def _term(
        self, line: str, at: int, after: str, within: tuple[str, ...]
    ) -> tuple[str, int, list[str]] | None:
        """What a name here is written out as, where it ends, and the names that it uses."""
        text = plain(line)
        if (pool := _COUNT_OF_DICE.match(text, at)) and (count := self._count(pool[1])):
            return f"{count[0]}{pool[2]}[{', '.join(count[1])}]", pool.end(), count[1]
        if not text[at].isalpha() or not (found := _name_at(line, at, self.by_key)):
            return None
        name, end = found
        number = self.parts[name].number
        if after == "start" and not _SUM_GOES_ON.match(text, end):
            if HAS_A_DIE.search(text, end):  # It is a label: "Might check d20+Might".
                return None
            if not (within or self.takes_a_number):
                raise Refusal(
                    f"{name} is a number, and has no dice. Write it like d20+{name}, or "
                    f"({name})d6 for a pool."
                )
        if number is not None:
            return f"{number}[{name}]", end, [name]
        main, *others = self._saved(name, within)
        if others:
            raise Refusal(f"{name} holds several rolls, so it cannot be part of a sum.")
        return f"({main.text})[{name}]", end, [name, *main.used]

    def _count(self, inside: str) -> tuple[int, list[str]] | None:
        """How many dice `(Might+Brawl)d10` throws, and the names that say so."""
        at, total, names = 0, 0, []
        while at < len(inside.rstrip()):
            sign = _COUNTED.match(inside, at)
            assert sign
            found = _name_at(inside, sign.end(), self.by_key)
            if found and (number := self.parts[found[0]].number) is not None:
                names.append(found[0])
                at = found[1]
            elif digits := _DIGITS.match(inside, sign.end()):
                number, at = int(digits[0]), digits.end()
            else:
                word = _TOKEN.match(inside, sign.end())
                if word and word["word"] and not found and self.parts and not is_notation(word[0]):
                    self._note_unknown(inside, sign.end())
                return None
            total += -number if sign[1] == "-" else number
        return (max(total, 0), names) if names else None

    def _is_meant_for_a_name(self, text: str, word: re.Match[str], after: str) -> bool:
        if not self.parts or is_notation(word[0]):
            return False
        if after == "start":
            return not HAS_A_DIE.search(text) or bool(re.match(r" ?\+", text[word.end() :]))
        return after != "-" or not text.endswith(" ", 0, word.start())  # A dash may start a label.

    def _note_unknown(self, line: str, at: int) -> None:
        """Refuses a typo. Any other word is left for the reader of notation to judge."""
        words = re.split(r"[^\w'’ ]", line[at:], maxsplit=1)[0].split()
        guesses = [" ".join(words[:count]) for count in range(1, 5)]
        pairs = ((guess, nearest(guess, self.parts)[0]) for guess in guesses)
        unlike, typed, meant = min((OSA.normalized_distance(*map(fold, p)), *p) for p in pairs)
        lacks = f"{self.owner}’s sheet has nothing called"
        if unlike <= _MOST_UNLIKE or (fold(meant).startswith(fold(typed)) and len(typed) > 2):
            raise Refusal(f"{lacks} {quoted(typed)}. Did you mean {meant}?")
        self.unknown = self.unknown or f"{lacks} {quoted(guesses[0])}."
