"""The connection to SQLite or PostgreSQL, and the one way to write."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

import peewee
from playhouse.pool import PooledPostgresqlDatabase, PooledSqliteDatabase

from pbp.rules.refusal import Refusal
from pbp.settings import Settings

db = peewee.DatabaseProxy()

PATIENCE = 20
"""Seconds to wait for a connection or a lock."""

# SQLite's own lock is won by polling, which starves threads. They queue here instead.
_one_writer = threading.Lock()


def open_database(settings: Settings) -> None:
    settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    close_database()
    if settings.database_url.startswith("postgres"):
        if not find_spec("psycopg"):
            raise Refusal("PostgreSQL needs its driver: install pbp with its “postgres” extra.")
        url = "postgresql:" + settings.database_url.partition(":")[2]
        db.initialize(
            PooledPostgresqlDatabase(
                url, max_connections=16, timeout=PATIENCE, prefer_psycopg3=True
            )
        )
        return
    path = settings.data_dir / (settings.database_url.removeprefix("sqlite:///") or "pbp.sqlite3")
    path.touch(mode=0o600)
    pragmas = {
        "busy_timeout": PATIENCE * 1000,
        "journal_mode": "wal",
        "synchronous": "full",
        "foreign_keys": 1,
    }
    db.initialize(
        PooledSqliteDatabase(
            str(path), max_connections=None, check_same_thread=False, pragmas=pragmas
        )
    )


def close_database() -> None:
    if db.obj:
        db.obj.close_all()


def is_sqlite() -> bool:
    return isinstance(db.obj, peewee.SqliteDatabase)


@contextmanager
def writing() -> Iterator[None]:
    """A transaction, or a savepoint inside one. On SQLite it is the only writer from its start."""
    if db.in_transaction() or not is_sqlite():
        with db.atomic():
            yield
    else:
        with _one_writer, db.atomic("IMMEDIATE"):
            yield


@contextmanager
def connected() -> Iterator[None]:
    """Hands this thread's connection back to the pool afterwards."""
    try:
        yield
    finally:
        db.close()
