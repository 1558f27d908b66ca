"""Every check of a site, for `pbp doctor` and the admin's page. None of them changes the site."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from pbp.common.refusal import Refusal
from pbp.health import discord_checks, mail_checks, push_checks, site_checks
from pbp.health.findings import Finding, failed
from pbp.health.round_trip import round_trip
from pbp.settings import Settings, read_settings
from pbp.store.database import connected, driver_errors, open_existing_database
from pbp.store.migrating import applied_migrations, known_migrations

MOST_WAIT_ON_A_PAGE = 25
"""Seconds that the admin's page waits for a test reply. A proxy gives up after 60."""


class Check(NamedTuple):
    subject: str
    run: Callable[[], Iterator[Finding]]
    is_slow: bool = False
    """It calls another server, or reads a whole table."""


def examine(send_to: str | None) -> Iterator[tuple[str, Finding]]:
    """For `pbp doctor`, which must work on a site that cannot start. Yields each finding early."""
    try:
        settings = read_settings()
    except (Refusal, OSError) as error:
        yield "settings", failed(str(error), "Correct that, and run this again to check the rest.")
        return
    yield from _run(_machine_checks(settings, send_to))
    try:
        yield from _examine_database(settings)
    except (Refusal, OSError) as error:
        yield "database", failed(str(error), site_checks.database_remedy(settings))


def examine_running_site(settings: Settings, is_thorough: bool) -> list[tuple[str, Finding]]:
    """For the admin's page. Slow checks are run only if `is_thorough`."""
    checks = [
        *_machine_checks(settings, None, MOST_WAIT_ON_A_PAGE),
        _database_check(settings),
        *_table_checks(settings),
    ]
    return list(_run(check for check in checks if is_thorough or not check.is_slow))


def _machine_checks(
    settings: Settings, send_to: str | None, most_wait: int | None = None
) -> list[Check]:
    return [
        Check("settings", partial(site_checks.settings_given, settings)),
        Check("disk", partial(site_checks.disk, settings)),
        Check("clock", site_checks.clock_source),
        Check("mail out", partial(mail_checks.outgoing_settings, settings)),
        Check("mail out", partial(mail_checks.smtp_server, settings, send_to), is_slow=True),
        Check("mail in", partial(mail_checks.incoming_settings, settings)),
        Check("mail in", partial(mail_checks.imap_server, settings), is_slow=True),
        Check("mail in", partial(round_trip, settings, most_wait), is_slow=True),
    ]


def _database_check(settings: Settings) -> Check:
    return Check("database", partial(site_checks.database, settings), is_slow=True)


def _table_checks(settings: Settings) -> list[Check]:
    return [
        Check("admin", site_checks.admin, is_slow=True),
        Check("clock", site_checks.clock_against_database),
        Check("worker", site_checks.heartbeat),
        Check("mail in", partial(mail_checks.last_mailbox_poll, settings)),
        Check("mail in", mail_checks.refused_mail),
        Check("discord", partial(discord_checks.set_up, settings)),
        Check("discord", partial(discord_checks.bot, settings), is_slow=True),
        Check("outbox", mail_checks.outbox),
        Check("push", partial(push_checks.push, settings)),
    ]


def _examine_database(settings: Settings) -> Iterator[tuple[str, Finding]]:
    try:
        open_existing_database(settings)
        with connected():
            yield from _run([_database_check(settings)])
            if applied_migrations() == known_migrations():
                yield from _run(_table_checks(settings))
    except driver_errors() as error:
        raise Refusal(f"It cannot be used: {error}") from None


def _run(checks: Iterable[Check]) -> Iterator[tuple[str, Finding]]:
    return ((check.subject, finding) for check in checks for finding in check.run())
