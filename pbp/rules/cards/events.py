"""What a post tells of cards."""

from collections.abc import Iterable
from typing import NamedTuple

from pbp.common.words import listing
from pbp.rules.cards.packs import Face, face_of, with_article
from pbp.rules.events import Event

HAND = "hand"
"""The kind of `Secret` that only a card's holder sees. Not even a GM does."""


class Card(NamedTuple):
    name: str
    face: Face


def as_drawn(names: Iterable[str]) -> list[Card]:
    return [Card(name, face_of(name)) for name in names]


class CardsMoved(Event, frozen=True):
    templates = "cards"

    verb: str
    """The declaration in whose place it is shown, if any."""
    before: str
    names: tuple[str, ...] = ()
    after: str = ""
    """Its sentence is `before`, the cards' names, and this."""
    backs: int = 0
    """How many cards it shows face down."""
    left: int | None = None
    only_for: int | None = None

    @property
    def secrecy(self) -> str:
        return "" if self.only_for is None else HAND

    @property
    def hearers(self) -> tuple[int, ...]:
        return () if self.only_for is None else (self.only_for,)

    @property
    def purpose(self) -> str:
        return {"draw": "cards", "deal": "cards", "shuffle": "a shuffle"}.get(self.verb, "")

    @property
    def can_be_overruled(self) -> bool:
        return False

    def answers(self, verb: str) -> bool:
        return verb == self.verb

    @property
    def cards(self) -> list[Card]:
        return as_drawn(self.names)

    @property
    def sentence(self) -> str:
        named = listing([with_article(name) for name in self.names])
        said = " ".join(filter(None, (self.before, named, self.after)))
        return said if said.endswith((".", "!", "?", "…")) else f"{said}."

    @property
    def story(self) -> str:
        return "" if self.secrecy or self.verb == "shuffle" else self.sentence

    def story_of(self, names: object) -> str:
        return self.story

    def __str__(self) -> str:
        if self.left is None:
            return self.sentence
        left = {0: "None is", 1: "One card is"}.get(self.left, f"{self.left} cards are")
        return f"{self.sentence} {left} left."
