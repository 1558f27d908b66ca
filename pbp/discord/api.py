"""Calling Discord as the host's application, within its rate limits."""

import threading
import time
from dataclasses import dataclass

from pbp.common import clock
from pbp.common.lengths import DAY, HOUR
from pbp.settings import Settings
from pbp.webhooks.discord import protocol
from pbp.webhooks.http_calls import CallFailed, Request, call

_BETWEEN_CALLS = 1 / 40
"""Seconds. Discord allows a bot 50 requests in a second."""
_pace = threading.Lock()
_rests: dict[tuple[str, str], int] = {}
"""When each path may next be called, by API."""
_EVERY_PATH, _BAD_TOKEN = "every path", "a bad token"
"""These two stand for all the calls that need the token."""


@dataclass(frozen=True)
class Api:
    """It never reads the database."""

    settings: Settings
    site: str

    def as_the_bot(self, method: str, path: str, body: object = None) -> bytes:
        with _pace:
            time.sleep(_BETWEEN_CALLS)
        if self._rest_left(_BAD_TOKEN):
            raise CallFailed("It answered 401.", is_temporary=False, status=401)
        self._refuse_if_resting(_EVERY_PATH)
        return self._call(
            method, path, body, {"Authorization": f"Bot {self.settings.discord_token}"}
        )

    def finish_answer(self, token: str, message: object) -> None:
        """An interaction's own token allows this, so it works without the bot's."""
        path = f"/webhooks/{self.settings.discord_app_id}/{token}/messages/@original"
        self._call("PATCH", path, message, {})

    def _call(self, method: str, path: str, body: object, authorization: dict[str, str]) -> bytes:
        self._refuse_if_resting(path)
        content, headers = protocol.encoded(body, self.site)
        request = Request(content, headers | authorization, method=method)
        try:  # The host chose this address, so it may be a private one.
            answer = call(self.settings.discord_api + path, request, allows_private=True)
        except CallFailed as failure:
            failure.wait = protocol.wait_after(failure) if failure.status == 429 else 0
            if authorization and failure.status == 401:  # Discord blocks a host that keeps trying.
                self._rest(_BAD_TOKEN, HOUR)
            is_global = authorization and protocol.said_in(failure.body).is_global
            self._rest(_EVERY_PATH if is_global else path, failure.wait)
            raise
        self._rest(path, answer.wait)
        return answer.body

    def _rest(self, path: str, seconds: int) -> None:
        now = clock.now()
        for key, until in list(_rests.items()):
            if until <= now:
                _rests.pop(key, None)
        if seconds > 0:  # One more, since part of this second has gone.
            _rests[self.settings.discord_api, path] = now + seconds + 1

    def _rest_left(self, path: str) -> int:
        left = _rests.get((self.settings.discord_api, path), 0) - clock.now()
        return left if 0 < left <= DAY + 1 else 0

    def _refuse_if_resting(self, path: str) -> None:
        if wait := self._rest_left(path):
            raise CallFailed("Discord takes no more calls for now.", wait=wait)
