"""A thread may hold several fights, and a prepared fight may be begun in another thread."""

from typing import Any

from peewee import Database


def up(migrator: Any, db: Database) -> None:
    db.execute_sql("ALTER TABLE thread ADD COLUMN begun_in BIGINT")
    db.execute_sql("ALTER TABLE appearance ADD COLUMN fight INTEGER NOT NULL DEFAULT 0")
    db.execute_sql("ALTER TABLE appearance ADD COLUMN own_title TEXT NOT NULL DEFAULT ''")
    db.execute_sql("DROP INDEX appearance_thread_id_character_id")
    db.execute_sql(
        "CREATE UNIQUE INDEX appearance_thread_id_fight_character_id "
        "ON appearance (thread_id, fight, character_id)"
    )
