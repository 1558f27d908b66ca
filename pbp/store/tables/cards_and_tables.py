"""Tables of decks, their spreads, and random tables."""

from peewee import BooleanField, ForeignKeyField, TextField

from pbp.store.deletable import Deletable
from pbp.store.prebuilt_queries import Row
from pbp.store.tables.games import Game, InGame


class StoredDeck(InGame, Deletable):
    """A GM's own deck, or one that every game has, once it has been used."""

    key = TextField()
    name = TextField()
    text = TextField(null=True)
    """Its cards as they were typed. Null for a pack that every game has."""
    state = TextField(default="{}")
    """A DeckState, as JSON."""


class StoredSpread(Row):
    """Kept for the roll log, whatever becomes of its deck."""

    game = ForeignKeyField(Game, on_delete="CASCADE", index=False)
    seal = TextField()
    secret = TextField()
    """Its key."""
    pile = TextField()
    shown = TextField(default="[]")
    """The places of the hidden cards that have since been played for all to see. Both are JSON."""
    is_open = BooleanField(default=False)

    class Meta:
        indexes = ((("game", "seal"), True),)


class StoredTable(InGame, Deletable):
    name = TextField()
    text = TextField()
    """As it was typed."""
    entries = TextField()
    """Its Entries, as JSON."""
    secret = TextField()
    """The key of its seal. It is new whenever the entries change."""
    is_shared = BooleanField(default=False)
