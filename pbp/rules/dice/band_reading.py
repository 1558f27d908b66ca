"""Reading bands as people write them: "10+: strong hit; 7-9: weak hit; 6 or less: miss"."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

from pbp.common.refusal import Refusal
from pbp.common.words import clean, one_line, quoted
from pbp.rules.dice.bands import ALL_JUDGES, Band, Bands, Judges
from pbp.rules.dice.cursor import DIE, pattern, plain

MOST_BANDS = 30
MOST_NAME = 100
MOST_TEXT = 2000

_LIKE = "10+: strong hit; 7-9: weak hit; 6-: miss"
_COUNTS = {"two": 2, "double": 2, "a pair of": 2, "three": 3, "triple": 3, "four": 4}
_FACES = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "ten": 10}

_N = r"[+-]?[0-9]{1,9}(?![0-9]|\.[0-9])"
_JOINER = r" ?(?:or|and|&) "
# Each way to write a span, in the order in which they are tried.
_FORMS = {
    "alike": rf"({'|'.join(_COUNTS)}|[2-9])(?: or more)? "
    rf"((?:{'|'.join(_FACES)})(?:e?s)?|[0-9]{{1,3}}['’]?s|(?<=double )[0-9]{{1,3}})\b",
    "between": rf"({_N})(?:-| - | ?(?:to|through|\.\.\.?|…) ?)({_N})",
    "list": rf"({_N}(?:(?: ?[,/] ?| or | and | & ){_N}){{1,9}})",
    "from": rf"({_N})(?: ?\+|{_JOINER}(?:more|higher|better|above|over|greater|up)\b)"
    rf"|(?:>=|≥|at least) ?({_N})",
    "up_to": rf"({_N})(?:-(?!\w)| -(?= ?:)|{_JOINER}(?:less|lower|worse|below|under|fewer|down)\b)"
    rf"|(?:<=|≤|at most|up to) ?({_N})",
    "above": rf"(?:>|more than|over|above) ?({_N})",
    "below": rf"(?:<|less than|under|below) ?({_N})",
    "exactly": rf"({_N})(?!\w)",
}
_FORM = {name: pattern(source) for name, source in _FORMS.items()}
_SPAN = f"(?:{'|'.join(_FORMS.values())})"
_LEAD = r"(?:[*•] ?|- )?(?:on (?:an? )?)?"
_SPAN_FIRST = pattern(rf"{_LEAD}(?P<span>{_SPAN}) ?(?:->|=>|[:=,.)→-]|is\b)? ?(?P<name>.*)")
_NAME_FIRST = pattern(
    rf"(?:[*•] ?|- )?(?P<name>[^\W\d].*?)(?: ?[:=(] ?| on (?:an? )?| )(?P<span>{_SPAN})\)?\.?"
)
_BARE_SPAN = pattern(rf"{_LEAD}{_SPAN} ?:?")
_NEXT_BAND = pattern(rf"(?<=[^\W\d]|[!?)])[,.] (?={_LEAD}{_SPAN})")
_NEXT_NAME = pattern(r"(?<=[0-9+)-]), (?=[^\W\d])")
_STRAY_SPAN = pattern(r"(?<!\S)[+-]?[0-9]{1,9}(?:\+|-[0-9]{0,9}| or \w{2,7}| to [0-9]{1,9})?:")
_JUDGES = r"(?:by |the |a )*(?P<judges>highest|ladder|total)(?: di(?:e|ce))?"
_HEADING = pattern(rf"\s*{_JUDGES} ?[:;,\n]")
_NONE = r"no bands?\.?$"
_A_DIE = pattern(rf"(?<![^\W\d_]){DIE}")
_BAR = pattern(r"\| ?")
_NO_BAR = pattern(
    rf"(?:[;,:(]|(?<=[\w\]]) ) ?(?={_LEAD}{_SPAN}:(?![0-9])|{_JUDGES}:)"
    r"|[;,(] ?(?=[0-9]{1,9}\+ [^\W\d][^;,()]*+[;,] ?[0-9]{1,9}(?:-| or | to ))"
)
_STARTS_AS_BANDS = pattern(
    rf"{_LEAD}(?:{_SPAN} ?[:=]|(?!{_N} (?!or |to |and )){_SPAN}(?:,? [^\W\d]|$))"
    rf"|{_JUDGES} ?[:;,]|{_NONE}|[^0-9]*+[0-9]++[+-](?!\w)"
)
_TWO_NUMBERED = pattern(r"[^0-9]*+[0-9][^;,]*+[;,][^0-9]*+[0-9]")
_ONE_NUMBER = pattern(rf"{_N}:[^;,]*$")


def split_bands(typed: str) -> tuple[str, str]:
    """A roll, and the bands that are written after it. The bar between them may be left out.

    Other words stay a label, as in "d20 | 3 goblins" and "d20 round 2: the bridge".
    """
    text = plain(typed)
    if len(text) > MOST_TEXT or not any(mark in text for mark in "|:;,("):
        return typed, ""
    if bar := _BAR.search(text):
        is_a_list = _TWO_NUMBERED.match(text, bar.end()) and not _A_DIE.search(text, bar.end())
        if is_a_list or _STARTS_AS_BANDS.match(text, bar.end()):
            return typed[: bar.start()].rstrip(), typed[bar.end() :]
    die = _A_DIE.search(text)
    found = die and _NO_BAR.search(text, die.end())
    if not found or _ONE_NUMBER.match(text, found.end()):
        return typed, ""
    bands = typed[found.end() :]
    return typed[: found.start()].rstrip(), bands.removesuffix(")") if "(" in found[0] else bands


@lru_cache(maxsize=256)
def read_bands(typed: str, judges: Judges = "total") -> Bands:
    """A heading such as "highest die:" comes before `judges`. "No bands" gives none."""
    if len(typed) > MOST_TEXT:
        raise Refusal(f"Bands take at most {MOST_TEXT:,} characters.")
    typed = clean(typed)
    if re.match(_NONE, typed.strip(), re.I):
        return Bands()
    if heading := _HEADING.match(plain(typed)):
        typed = typed[heading.end() :]
        judges = next(each for each in ALL_JUDGES if each == heading["judges"].lower())
    pieces = list(_pieces(typed))
    if not 1 <= len(pieces) <= MOST_BANDS:
        raise Refusal(f"Write 1 to {MOST_BANDS} bands, like “{_LIKE}”.")
    bands = tuple(map(_band, pieces))
    for one, other in combinations(bands, 2):
        _refuse_overlap(one, other)
    return Bands(bands, _implied(bands, pieces) if judges == "total" else judges)


def _pieces(typed: str) -> Iterator[str]:
    """One for each band. A comma parts them only where nothing stronger does."""
    lines = [one_line(each) for each in re.split(r"[\n;；|｜·]", typed) if each.strip()]
    if len(lines) != 1:
        yield from lines
        return
    text, start = plain(lines[0]), 0
    for comma in (_NEXT_BAND if _SPAN_FIRST.match(text) else _NEXT_NAME).finditer(text):
        yield lines[0][start : comma.start()]
        start = comma.end()
    yield lines[0][start:]


def _band(piece: str) -> Band:
    text = plain(piece)
    if _BARE_SPAN.fullmatch(text):
        raise Refusal(f"The band {quoted(piece)} has no name. Write it like “10+: strong hit”.")
    if not (found := _SPAN_FIRST.fullmatch(text) or _NAME_FIRST.fullmatch(text)):
        raise Refusal(
            f"The band {quoted(piece)} does not say which results it names. Write them like "
            f"“{_LIKE}”."
        )
    name = piece[slice(*found.span("name"))].strip(" .,:")
    if _STRAY_SPAN.search(plain(name)) or not any(map(str.isalnum, name)):
        raise Refusal(
            f"{quoted(piece)} is not one band with a name. Give each its own line, or put a "
            "semicolon between them."
        )
    if len(name) > MOST_NAME:
        raise Refusal(f"A band’s name has at most {MOST_NAME} characters, unlike {quoted(name)}.")
    return _spanning(name, text[found.start("span") :].lower())


def _spanning(name: str, onwards: str) -> Band:
    """`onwards` is the span and what follows it, which tells "6-" from "6 - miss"."""
    form, found = next((key, at) for key, each in _FORM.items() if (at := each.match(onwards)))
    if form == "alike":
        in_words = (number for word, number in _FACES.items() if found[2].startswith(word))
        number = next(in_words, None) or int(found[2].rstrip("'’s"))
        return Band(name, number, number, alike=_COUNTS.get(found[1]) or int(found[1]))
    if form == "list":
        return _listed(name, found[0])
    low, *others = sorted(int(each) for each in found.groups() if each)
    ends = {
        "between": (low, max(others, default=low)),
        "from": (low, None),
        "up_to": (None, low),
        "above": (low + 1, None),
        "below": (None, low - 1),
        "exactly": (low, low),
    }
    return Band(name, *ends[form])


def _listed(name: str, span: str) -> Band:
    """A list such as "4, 5" is either number, and "6, 6" is two dice."""
    numbers = sorted(map(int, re.findall(_N, span)))
    low, high = numbers[0], numbers[-1]
    if low == high:
        return Band(name, low, high, alike=len(numbers))
    if high - low + 1 != len(set(numbers)):
        raise Refusal(
            f"{quoted(span)} leaves out numbers between its ends. Give each its own band."
        )
    return Band(name, low, high)


def _refuse_overlap(one: Band, other: Band) -> None:
    if one.alike != other.alike:
        return
    ends = (one.low, one.high, other.low, other.high)
    shared = [end for end in ends if end is not None and one.holds(end) and other.holds(end)]
    if shared:
        both = one.span if one.alike else str(shared[0]).replace("-", "−")
        raise Refusal(
            f"Two bands overlap: {both} would be both {quoted(one.name)} ({one.span}) and "
            f"{quoted(other.name)} ({other.span}). Give each result one name."
        )


def _implied(bands: tuple[Band, ...], pieces: list[str]) -> Judges:
    """Single numbers with signs are a ladder. Two sixes, with nothing above 6, judge a pool."""
    is_signed = any(re.search(r"(?<![\w+-])[+-][0-9]", plain(each)) for each in pieces)
    if is_signed and bands[1:] and all(each.low == each.high and not each.alike for each in bands):
        return "ladder"
    pair = max((each.low or 0 for each in bands if each.alike), default=0)
    ends = [end for each in bands if not each.alike for end in (each.low, each.high) if end]
    return "highest" if ends and max(ends) == pair else "total"
