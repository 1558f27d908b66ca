"""The table of notes."""

from peewee import BigIntegerField, BooleanField, TextField

from pbp.store.deletable import Deletable
from pbp.store.tables.games import InGame


class Note(InGame, Deletable):
    title = TextField()
    text = TextField()
    is_revealed = BooleanField(default=False)
    writer = BigIntegerField(null=True)
    """The id of the member whose own note it is. Null for one that is the GMs' together."""

    @property
    def is_private(self) -> bool:
        return bool(self.writer) and not self.is_revealed
