"""A sheet's history also says why and in which post, and is the ledger of its XP."""

import json
from typing import Any

from peewee import Database


def up(migrator: Any, db: Database) -> None:
    migrator.migrate(migrator.drop_not_null("sheet_change", "member_id"))
    for column in (
        "game ADD COLUMN sheets_version BIGINT NOT NULL DEFAULT 0",
        "sheet_change ADD COLUMN why TEXT NOT NULL DEFAULT ''",
        "sheet_change ADD COLUMN xp BIGINT NOT NULL DEFAULT 0",
        "sheet_change ADD COLUMN thread BIGINT",
        "sheet_change ADD COLUMN post INTEGER",
    ):
        db.execute_sql(f"ALTER TABLE {column}")
    _enter_xp_from_fights(db)


def _enter_xp_from_fights(db: Database) -> None:
    db.execute_sql(
        "INSERT INTO sheet_change (character_id, changes, why, xp, thread, made_at)"
        " SELECT character_id, '+' || xp || ' XP', 'from a fight', xp, thread.id, updated_at"
        " FROM appearance JOIN thread ON thread.id = thread_id"
        " WHERE xp > 0 AND NOT thread.deleted ORDER BY updated_at, appearance.id"
    )
    earned = db.execute_sql(
        "SELECT id, sheet, (SELECT SUM(xp) FROM sheet_change WHERE character_id = c.id)"
        " FROM \"character\" AS c WHERE sheet != ''"
    )
    for id, sheet, xp in earned.fetchall():
        if xp:
            with_xp = json.dumps(json.loads(sheet) | {"xp": int(xp)}, ensure_ascii=False)
            update = f'UPDATE "character" SET sheet = {db.param} WHERE id = {db.param}'
            db.execute_sql(update, (with_xp, id))
