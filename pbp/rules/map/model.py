"""What a map is. It belongs to the scene, so it is there before a fight and after it."""

from collections.abc import Iterable
from typing import Literal

from msgspec.structs import replace

from pbp.common.value import Value
from pbp.common.words import name_key
from pbp.rules.map.squares import Area, Size, read_area, read_square, stored_area, whole, write_area
from pbp.rules.setup.model import Fighter, Setup

MOST_TOKENS = 100

Layer = Literal["slow", "opposed", "blocked", "fog"]
TERRAIN: tuple[Layer, ...] = ("slow", "opposed", "blocked")
LAYERS: tuple[Layer, ...] = (*TERRAIN, "fog")

Frame = tuple[float, float, float, float]
"""The left, top, width and height of the grid on its picture, as fractions of the picture."""
WHOLE_PICTURE: Frame = (0.0, 0.0, 1.0, 1.0)


class Token(Value, frozen=True):
    name: str
    square: str
    npc: bool = False
    character: int | None = None

    @property
    def key(self) -> str:
        """It stays the same when the token moves, or its character is renamed."""
        return f"id {self.character}" if self.character else f"name {self.name}"

    def stands_for(self, fighter: Fighter) -> bool:
        if self.character and fighter.character:
            return self.character == fighter.character
        return name_key(self.name) == name_key(fighter.name)

    def among(self, fighters: Iterable[Fighter]) -> Fighter | None:
        return next(filter(self.stands_for, fighters), None)


class Picture(Value, frozen=True):
    image: str
    """The upload's name. Only GMs are told it."""
    post: int
    """The post that set it, by which everyone else tells it from another."""
    frame: Frame = WHOLE_PICTURE


class Map(Value, frozen=True):
    size: Size
    tails: int = 1
    """To a square."""
    # Each layer is an area as `write_area` gives it, so a wall or a room takes a few bytes.
    slow: str = ""
    opposed: str = ""
    blocked: str = ""
    fog: str = ""
    tokens: tuple[Token, ...] = ()
    picture: Picture | None = None
    is_hidden: bool = False
    """The GM is still preparing it, and to everyone else there is no map."""
    began: int = 0
    """The post that made it, which tells it from the thread's other maps."""
    shown: int = 0
    """The post since which the players have seen it."""

    def area(self, layer: Layer) -> Area:
        return stored_area(getattr(self, layer))

    def with_area(self, layer: Layer, area: Area) -> "Map":
        return self if area == self.area(layer) else replace(self, **{layer: write_area(area)})

    def with_tokens(self, tokens: Iterable[Token]) -> "Map":
        """They are kept in order, so the order says nothing of when each came or moved."""
        in_order = sorted(tokens, key=lambda each: (each.npc, name_key(each.name), each.key))
        return replace(self, tokens=tuple(in_order))

    def token_of(self, fighter: Fighter) -> Token | None:
        return next((each for each in self.tokens if each.stands_for(fighter)), None)

    def placing(self, fighter: Fighter, square: str | None) -> "Map":
        """With their token on this square, or with None off the map."""
        old = self.token_of(fighter)
        others = [each for each in self.tokens if each is not old]
        if not square:
            return self.with_tokens(others)
        character = old.character if old else fighter.character
        return self.with_tokens([*others, Token(fighter.name, square, fighter.npc, character)])

    def within(self, area: Area) -> "Map":
        """With no terrain and no token outside this area."""
        kept = self.with_tokens(each for each in self.tokens if read_square(each.square) in area)
        for layer in TERRAIN:
            kept = kept.with_area(layer, self.area(layer) & area)
        return kept

    def trimmed(self) -> "Map":
        """With nothing beyond its edges."""
        inside = whole(self.size)
        return self.within(inside).with_area("fog", self.area("fog") & inside)


def map_in(setup: Setup) -> Map | None:
    """The map that a set-up's grid and starting squares describe."""
    if not (grid := setup.wheel and setup.wheel.grid):
        return None
    made = Map(grid.size, grid.tails)
    for layer in TERRAIN:
        made = made.with_area(layer, read_area(" ".join(getattr(grid, layer))))
    placed = (Token(f.name, f.at, f.npc, f.character) for f in setup.fighter if f.at)
    return made.with_tokens(placed)
