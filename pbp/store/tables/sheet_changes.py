"""The table of changes to characters' sheets."""

from peewee import (
    BigIntegerField,
    ForeignKeyField,
    IntegerField,
    TextField,
)

from pbp.store.prebuilt_queries import Row
from pbp.store.tables.characters import Character
from pbp.store.tables.games import Member


class SheetChange(Row):
    character = ForeignKeyField(Character, on_delete="CASCADE")
    character_id: int
    member = ForeignKeyField(Member, null=True, on_delete="CASCADE")
    """Null for what the site did, such as ending a fight at a deadline."""
    member_id: int | None
    changes = TextField()
    """One to a line."""
    made_at = BigIntegerField()
    why = TextField(default="")
    xp = BigIntegerField(default=0)
    """What it added to the character's XP."""
    thread = BigIntegerField(null=True)
    """Where it was made, if in a post. It outlives the thread, so that a secret stays one."""
    post = IntegerField(null=True)
