"""A game may name the results of its rolls."""

from typing import Any

from peewee import Database


def up(migrator: Any, db: Database) -> None:
    db.execute_sql("ALTER TABLE game ADD COLUMN bands TEXT NOT NULL DEFAULT '[]'")
