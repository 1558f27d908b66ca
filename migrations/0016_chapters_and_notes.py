"""Chapters hold threads, and a note may be one person's own."""

from typing import Any

from peewee import (
    BigAutoField,
    BooleanField,
    Database,
    ForeignKeyField,
    IntegerField,
    Model,
    TextField,
)


class Game(Model):
    """Only for the key to point at."""

    id = BigAutoField()


class Chapter(Model):
    id = BigAutoField()
    game = ForeignKeyField(Game, on_delete="CASCADE")
    deleted = BooleanField()
    title = TextField()
    place = IntegerField()

    class Meta:
        legacy_table_names = False


def up(migrator: Any, db: Database) -> None:
    with db.bind_ctx([Chapter]):
        db.create_tables([Chapter])
    for statement in (
        "game ADD COLUMN current_chapter BIGINT",
        "thread ADD COLUMN chapter BIGINT",
        "note ADD COLUMN writer BIGINT",
    ):
        db.execute_sql(f"ALTER TABLE {statement}")
