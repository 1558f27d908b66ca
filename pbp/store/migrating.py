"""Bringing a database up to this version."""

from playhouse.migrations import Runner

from pbp.folders import MIGRATIONS
from pbp.rules.refusal import Refusal
from pbp.store.database import db, is_sqlite, writing

_LOCK_NUMBER = int.from_bytes(b"pbp")


def migrate() -> list[str]:
    """Apply what is pending, all or none, one process at a time. Returns what was applied."""
    runner = Runner(db.obj, str(MIGRATIONS))
    if not runner.migrations():
        raise Refusal(f"This installation is broken: {MIGRATIONS} holds no migrations.")
    # SQLite alters a table by replacing it, which would delete the rows that point at it.
    # The switch is ignored inside a transaction, so it comes first.
    if is_sqlite():
        db.pragma("foreign_keys", 0)
    try:
        with writing():
            if not is_sqlite():
                db.execute_sql("SELECT pg_advisory_xact_lock(%s)", (_LOCK_NUMBER,))
            if unknown := [each.name for each in runner.status() if each.path is None]:
                raise Refusal(f"This database is from a newer pbp ({unknown[0]}). Upgrade pbp.")
            return list(runner.up())
    finally:
        if is_sqlite():
            db.pragma("foreign_keys", 1)
