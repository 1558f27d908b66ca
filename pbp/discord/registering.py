"""Telling Discord the application's commands, whenever they or the application have changed."""

import logging

from pbp.accounts.keys import digest_of
from pbp.common import clock
from pbp.common.lengths import MINUTE
from pbp.common.value import as_json
from pbp.discord import commands
from pbp.discord.api import Api
from pbp.settings import Settings
from pbp.store.site import set_site_value, site_address, site_value
from pbp.webhooks.http_calls import CallFailed

log = logging.getLogger(__name__)

BETWEEN_TRIES = 10 * MINUTE
_REGISTERED, _TRIED = "discord_commands", "discord_commands_tried"


def commands_path(settings: Settings) -> str:
    return f"/applications/{settings.discord_app_id}/commands"


def register_commands(settings: Settings) -> None:
    if not settings.has_discord_bot:
        return
    described = commands.described()
    wanted = digest_of(as_json([settings.discord_app_id, settings.discord_token, described]))
    this_try = f"{wanted} {clock.now() // BETWEEN_TRIES}"
    if site_value(_REGISTERED) == wanted or site_value(_TRIED) == this_try:
        return
    set_site_value(_TRIED, this_try)
    try:
        Api(settings, site_address(settings)).as_the_bot("PUT", commands_path(settings), described)
    except CallFailed as failure:
        log.warning("Discord did not take the commands. %s Run pbp doctor.", failure)
    else:
        set_site_value(_REGISTERED, wanted)
