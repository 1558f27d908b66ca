"""Answering each interaction once, and within the three seconds that Discord allows."""

import logging
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress

from pbp import limits
from pbp.common import clock
from pbp.common.refusal import Refusal
from pbp.discord import commands
from pbp.discord.answers import ONLY_FOR_THEM, Answer, Private, their_text
from pbp.discord.api import Api
from pbp.discord.interactions import FRESH_FOR, PING, Interaction
from pbp.settings import Settings
from pbp.store import answers
from pbp.store.database import connected, temporary_errors
from pbp.store.site import set_site_value
from pbp.webhooks.discord.protocol import Json
from pbp.webhooks.http_calls import CallFailed

log = logging.getLogger(__name__)

PATIENCE, PATIENCE_WHEN_BEHIND = 1.5, 0.05
"""Seconds to wait for the work. Requests queue, so behind a late one the rest wait much less."""
LAST_PING = "discord_ping"
_BUSY = (
    "The site is busy, and this message will change when it has dealt with your form. "
    "If it has not changed in 15 minutes, look at /play before you send your words again."
)
_PAUSES = (1, 2, 5, 15, 30, 60, 120, 240)
"""Seconds between tries at a late answer. Discord takes one for 15 minutes."""
_working, _finishing = ThreadPoolExecutor(8), ThreadPoolExecutor(32)
_overdue: set[Future[Answer | None]] = set()


def respond(interaction: Interaction, settings: Settings) -> Json | None:
    """None for a replay. The work is in another thread, since it may wait for the database."""
    if interaction.type == PING:
        wait([_working.submit(_note_ping)], PATIENCE_WHEN_BEHIND)
        return {"type": 1}
    work = _working.submit(_answer_once, interaction, settings)
    if wait([work], PATIENCE_WHEN_BEHIND if _overdue else PATIENCE).done:
        return answer.response() if (answer := work.result()) else None
    _overdue.add(work)
    work.add_done_callback(_overdue.discard)
    work.add_done_callback(lambda _: _finishing.submit(_finish, work, interaction, settings))
    # Until the database has their words, the only copy that would outlast a crash is Discord's.
    if theirs := their_text(interaction.all_typed):
        return Private(_BUSY, embeds=theirs).response()
    return {"type": 5, "data": {"flags": ONLY_FOR_THEM}}


def _note_ping() -> None:
    with suppress(*temporary_errors()), connected():
        set_site_value(LAST_PING, str(clock.now()))


def _answer_once(interaction: Interaction, settings: Settings) -> Answer | None:
    try:
        with connected():
            # It is remembered for longer than its signature is fresh, by either clock.
            if not answers.claim(f"discord interaction:{interaction.id}", 3 * FRESH_FOR):
                return None
            return commands.answer(interaction, settings)
    except (Refusal, limits.OverLimit) as refusal:
        why = str(refusal)
    except temporary_errors() as error:
        log.error("The database failed: %s", error)
        why = "The site’s database is not answering just now. Please try again in a minute."
    except Exception:
        log.exception("A Discord interaction could not be answered")
        why = "Something broke on the server. Tell the site’s host."
    return Private(why, embeds=their_text(interaction.all_typed))


def _finish(work: Future[Answer | None], interaction: Interaction, settings: Settings) -> None:
    if not (answer := work.result()):
        return
    api = Api(settings, settings.base_url or "http://localhost")
    for pause in _PAUSES:
        try:
            api.finish_answer(interaction.token, answer.message())
            return
        except CallFailed as failure:
            # Just at first, a 404 may mean that this has overtaken the word that it was coming.
            is_early = failure.status == 404 and pause in _PAUSES[:2]
            if not (failure.is_temporary or is_early) or failure.wait > _PAUSES[-1]:
                break
            time.sleep(max(pause, failure.wait))
    log.warning("A late answer did not reach Discord.")
