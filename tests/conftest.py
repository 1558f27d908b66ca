import os
import secrets
from datetime import UTC, datetime

import pytest
import time_machine
from support.site import Site
from support.smtp import MailServer

from pbp.notify.outages import CRON_SILENCE, note_heartbeat
from pbp.settings import Settings
from pbp.store.database import close_database, connected, open_database
from pbp.store.migrating import migrate


@pytest.fixture
def smtp():
    server = MailServer().start()
    yield server
    server.stop()


@pytest.fixture
def database_url():
    """SQLite, unless TEST_POSTGRES names a server to make a database on: postgresql://user@host"""
    server = os.environ.get("TEST_POSTGRES")
    if not server:
        yield ""
        return
    import psycopg

    name = f"pbp_test_{secrets.token_hex(6)}"
    with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield f"{server}/{name}"
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def reply_address():
    """A test file that is about replies gives its own."""
    return ""


@pytest.fixture
def site(tmp_path, smtp, database_url, reply_address, noon):
    settings = Settings(
        tmp_path, database_url, "http://localhost", smtp.url, reply_address=reply_address
    )
    open_database(settings)
    with connected():
        migrate()
    yield Site(settings, smtp)
    close_database()


@pytest.fixture
def noon(request):
    """A Monday noon in UTC, so that quiet hours do not depend on when the tests run."""
    if "settings" in request.fixturenames:  # It starts other processes, which keep real time.
        yield None
        return
    with time_machine.travel(datetime(2027, 1, 4, 12, tzinfo=UTC), tick=False) as clock:
        yield clock


@pytest.fixture
def later(noon):
    """Moves the clock on by so many hours, with the site up all the while unless it is down."""

    def move(hours, is_down=False):
        for step in [hours] if is_down else [1] * int(hours) + [hours % 1]:
            noon.shift(step * 3600)
            if not is_down:
                note_heartbeat(CRON_SILENCE)

    move.to = noon.move_to
    return move
