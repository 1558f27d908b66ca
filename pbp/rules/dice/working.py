"""How a roll was read and what each die showed, as the result tells it."""

import re
from fractions import Fraction

from pbp.common.value import Value
from pbp.rules.dice.terms import Count, Number, Selector

_IN_WORDS = {
    ">=": ("", " or more"),
    "<=": ("", " or less"),
    ">": ("more than ", ""),
    "<": ("less than ", ""),
    "=": ("exactly ", ""),
    "!=": ("anything but ", ""),
}
_FUDGE_MARKS = {1: ("+", "plus"), 0: (" ", "blank"), -1: ("−", "minus")}
_FUDGE = re.compile("[0-9]+dF")
_D20 = re.compile("[0-9]+d20(?![0-9])")


class Face(Value, frozen=True):
    value: int
    counts: bool = True
    exploded: bool = False
    rolled: str = ""
    """What was rolled, if an operator then changed it: "1" under a minimum, or "6+6+2"."""
    score: int = 0
    """Where dice are counted, 1 for a success and -1 for a failure."""

    @property
    def shown(self) -> str:
        return f"{self.rolled}{'→' if self.rolled else ''}{self.value}{'!' * self.exploded}"

    def __str__(self) -> str:
        return self.shown if self.counts else f"~{self.shown}~"


class Thrown(Value, frozen=True, tag=True):
    notation: str
    faces: tuple[Face, ...]

    @property
    def marks(self) -> list[tuple[str, str]]:
        """For Fudge dice, each one's mark and its name. Empty if an operator has changed any."""
        if not _FUDGE.match(self.notation) or any(f.rolled or f.exploded for f in self.faces):
            return []
        return [_FUDGE_MARKS[face.value] for face in self.faces]

    def __str__(self) -> str:
        if not (marks := self.marks):
            return f"{self.notation} ({', '.join(map(str, self.faces))})"
        boxes = (
            f"[{mark}]" if face.counts else f"~[{mark}]~"
            for (mark, _), face in zip(marks, self.faces, strict=True)
        )
        return f"{self.notation} ({' '.join(boxes)})"


class Remark(Value, frozen=True, tag=True):
    """An annotation, or an explanation of pbp's own."""

    text: str

    @property
    def notation(self) -> str:
        """Nothing, so that the roll log never shows the words of a whisper."""
        return ""

    def __str__(self) -> str:
        return f" {self.text}"


class Dropped(Value, frozen=True, tag=True):
    """A member of a set that does not count."""

    working: "Working"

    @property
    def notation(self) -> str:
        return "".join(each if isinstance(each, str) else each.notation for each in self.working)

    def __str__(self) -> str:
        return f"~{working_in_words(self.working)}~"


Working = tuple[str | Thrown | Remark | Dropped, ...]
"""How an expression was read, with every die in its place."""


class Verdict(Value, frozen=True):
    """A total against a target."""

    reached: str
    target: Working
    met: bool


def working_in_words(working: Working) -> str:
    return "".join(map(str, working))


def kept_faces(working: Working) -> list[int]:
    thrown = (each for each in working if isinstance(each, Thrown))
    return [face.value for each in thrown for face in each.faces if face.counts]


def natural_in(working: Working) -> int | None:
    """1 or 20, if the roll keeps a single d20 and that is how it fell."""
    d20s = (each for each in working if isinstance(each, Thrown) and _D20.match(each.notation))
    kept = [face for each in d20s for face in each.faces if face.counts]
    is_natural = len(kept) == 1 and kept[0].value in (1, 20) and not kept[0].rolled
    return kept[0].value if is_natural else None


def written(number: Number) -> str:
    return str(float(number) if isinstance(number, Fraction) and number % 1 else number)


def target_in_words(sign: str, target: Working) -> Working:
    before, after = _IN_WORDS[sign]
    return (before, *target, after)


def count_in_words(counting: Count) -> Remark:
    """Rollers disagree on whether > takes in its number, so the result says which faces count."""
    less = f", minus each {_faces_in_words(counting.failure)}" if counting.failure else ""
    return Remark(f"counting each {_faces_in_words(counting.success)}{less}")


def _faces_in_words(selector: Selector) -> str:
    sign, number = selector.sign, selector.number + {">": 1, "<": -1}.get(selector.sign, 0)
    return str(number) if sign == "=" else f"{number} or {'more' if '>' in sign else 'less'}"
