"""The table of games' own sheets. A game that has defined none has no row."""

from peewee import ForeignKeyField, TextField

from pbp.store.prebuilt_queries import Row
from pbp.store.tables.games import Game


class SheetLayout(Row):
    game = ForeignKeyField(Game, on_delete="CASCADE", unique=True)
    layout = TextField()
    """A Layout, as JSON."""
