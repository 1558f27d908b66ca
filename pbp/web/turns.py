"""Limiting how many requests are worked on at once, not counting those that wait for a body."""

from collections.abc import Iterable
from io import RawIOBase
from threading import Semaphore
from typing import Any
from wsgiref.types import InputStream, StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.wsgi import get_content_length

from pbp.store.database import db

AT_ONCE = 64
"""Each may hold a connection to the database, a password's hash or an image."""


def taking_turns(app: WSGIApplication) -> WSGIApplication:
    turns = Semaphore(AT_ONCE)

    def answer(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        length = get_content_length(environ) or 0
        environ["wsgi.input"] = _Body(environ["wsgi.input"], length, turns)
        with turns:
            return app(environ, start)

    return answer


class _Body(RawIOBase):
    """A sender may take for ever, so the turn and the database are let go while it is read."""

    def __init__(self, stream: InputStream, length: int, turns: Semaphore) -> None:
        self._stream, self._owed, self._turns = stream, length, turns

    def readinto(self, buffer: Any) -> int:
        view = memoryview(buffer)
        data = self._received(len(view))
        if view and not data and self._owed > 0:
            # Granian ends a broken body as if it were whole, and half a post would be posted.
            self._owed = 0  # The error page reads the form again.
            raise ConnectionError("The body was cut short.")
        self._owed -= len(data)
        view[: len(data)] = data
        return len(data)

    def _received(self, size: int) -> bytes:
        if db.in_transaction():  # Every turn could go to a request that waits for this one's lock.
            return self._stream.read(size)
        db.close()
        self._turns.release()
        try:
            return self._stream.read(size)
        finally:
            self._turns.acquire()
