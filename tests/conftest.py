import os
import secrets
import time

import pytest
import time_machine
from support.site import Site
from support.smtp import MailServer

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
def site(tmp_path, smtp, database_url, reply_address):
    settings = Settings(
        tmp_path, database_url, "http://localhost", smtp.url, reply_address=reply_address
    )
    open_database(settings)
    with connected():
        migrate()
    yield Site(settings, smtp)
    close_database()


@pytest.fixture
def later():
    """Moves the clock on by so many hours."""
    with time_machine.travel(time.time(), tick=False) as clock:
        yield lambda hours: clock.shift(hours * 3600)
