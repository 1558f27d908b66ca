"""Rolling an expression. Once a die is drawn, nothing here can fail."""

import operator
from collections.abc import Callable

from pbp.rules.dice.notation import Bracket, Handful, Operation, Term
from pbp.rules.dice.seeds import Dice
from pbp.rules.value import Value

_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda left, right: left // right if right else 0,
}
_WRITTEN = {"+": " + ", "-": " − ", "*": " × ", "/": " ÷ "}


class Face(Value, frozen=True):
    value: int
    counts: bool = True
    exploded: bool = False

    def __str__(self) -> str:
        shown = f"{self.value}{'!' if self.exploded else ''}"
        return shown if self.counts else f"~{shown}~"


class Thrown(Value, frozen=True):
    notation: str
    faces: tuple[Face, ...]

    def __str__(self) -> str:
        return f"{self.notation} ({', '.join(map(str, self.faces))})"


Working = tuple[str | Thrown, ...]
"""How an expression was read, with every die in its place."""


class Roller:
    """Rolls a post's expressions. Explosions and rerolls stop when `spare` dice are used up."""

    def __init__(self, dice: Dice, spare: int) -> None:
        self.dice = dice
        self.spare = spare

    def roll(self, term: Term) -> tuple[int, Working]:
        match term:
            case Handful():
                return self._throw(term)
            case Bracket(inner, negated):
                total, working = self.roll(inner)
                return (-total, ("−", *working)) if negated else (total, ("(", *working, ")"))
            case Operation(sign, left, right):
                (first, before), (second, after) = self.roll(left), self.roll(right)
                return _ARITHMETIC[sign](first, second), (*before, _WRITTEN[sign], *after)
            case int():
                return term, (str(term),)

    def _throw(self, handful: Handful) -> tuple[int, Working]:
        faces = _kept([face for _ in range(handful.count) for face in self._die(handful)], handful)
        values = [face.value for face in faces if face.counts]
        if handful.success is not None:
            values = [value >= handful.success for value in values]
        return sum(values), (Thrown(str(handful), tuple(faces)),)

    def _die(self, handful: Handful) -> list[Face]:
        """One die, after the faces that it was rerolled from and before those that it set off."""
        faces: list[Face] = []
        kind, below = handful.reroll or ("", 0)
        may_reroll = bool(kind)
        while True:
            face = self.dice(handful.sides)
            value = face - 2 if handful.fudge else face
            if may_reroll and value < below and self._take_spare():
                faces.append(Face(value, counts=False))
                may_reroll = kind == "r"
            elif handful.explode and face == handful.sides and self._take_spare():
                faces.append(Face(value, exploded=True))
            else:
                return [*faces, Face(value)]

    def _take_spare(self) -> bool:
        self.spare -= 1
        return self.spare >= 0


def _kept(faces: list[Face], handful: Handful) -> list[Face]:
    if not handful.keep:
        return faces
    how, count = handful.keep
    live = [place for place, face in enumerate(faces) if face.counts]
    live.sort(key=lambda place: faces[place].value, reverse=how.endswith("h"))
    dropped = set(live[count:] if how.startswith("k") else live[:count])
    return [
        Face(face.value, False, face.exploded) if place in dropped else face
        for place, face in enumerate(faces)
    ]
