"""A thread's hidden draws are found without reading its others."""

from typing import Any

from peewee import Database


def up(migrator: Any, db: Database) -> None:
    db.execute_sql("CREATE INDEX draw_hidden ON draw (thread_id, number) WHERE secrecy IS NOT NULL")
