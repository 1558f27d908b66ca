"""A thread may be for some members only."""

from typing import Any

from peewee import Database


def up(migrator: Any, db: Database) -> None:
    db.execute_sql("ALTER TABLE thread ADD COLUMN only_for TEXT NOT NULL DEFAULT ''")
