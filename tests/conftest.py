import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import time_machine
from support.discord import stand_in
from support.postgres import new_database
from support.servers import opened
from support.site import new_site
from support.smtp import MailServer

from pbp.deadlines.heartbeats import CRON_SILENCE, note_heartbeat
from pbp.discord import answering, api
from pbp.settings import Settings
from pbp.store.migrating import migrate


@pytest.fixture
def smtp():
    server = MailServer().start()
    yield server
    server.stop()


@pytest.fixture(scope="session")
def migrated_postgres(tmp_path_factory):
    """A database to copy, which is quicker than migrating. Its URL is empty on SQLite."""
    with new_database() as url:
        if url:
            with opened(Settings(tmp_path_factory.mktemp("migrated"), url)):
                migrate()
        yield url


@pytest.fixture
def database_url(request, migrated_postgres):
    with new_database(migrated_postgres if "site" in request.fixturenames else "") as url:
        yield url


@pytest.fixture
def reply_address():
    """A test file that is about replies gives its own."""
    return ""


@pytest.fixture
def site(tmp_path, smtp, database_url, reply_address, noon):
    with new_site(tmp_path, smtp, database_url, reply_address) as site:
        yield site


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


@pytest.fixture
def discord(site, monkeypatch):
    monkeypatch.setattr(answering, "PATIENCE", 30)  # Or a slow machine would defer some answers.
    monkeypatch.setattr(api, "_rests", {})  # An earlier stand-in may have had the same port.
    with stand_in(site) as discord:
        yield discord


@pytest.fixture
def mock():
    """A server on this machine for webhooks to call."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            server.got.append((self.path, self.headers, body.decode()))
            self.send_response(server.statuses.pop(0) if server.statuses else 204)
            self.send_header("Location", "/elsewhere")
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.got, server.statuses, server.url = [], [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()
