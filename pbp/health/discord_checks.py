"""Whether the host's Discord application is set up. A site without one is told nothing."""

from collections.abc import Iterator

import msgspec

from pbp.common.words import counted, listing
from pbp.discord.answering import LAST_PING
from pbp.discord.api import Api
from pbp.discord.commands import COMMANDS
from pbp.discord.connecting import MANAGE_WEBHOOKS
from pbp.discord.registering import commands_path
from pbp.health.findings import Finding, failed, passed, warning
from pbp.notify.channels import DISCORD
from pbp.settings import Settings
from pbp.store.site import site_address, site_value
from pbp.store.tables.channels import Contact
from pbp.webhooks.http_calls import CallFailed

_PORTAL = "Discord’s developer portal"


class _Command(msgspec.Struct):
    name: str


def set_up(settings: Settings) -> Iterator[Finding]:
    needed = {
        "PBP_DISCORD_APP_ID": settings.discord_app_id,
        "PBP_DISCORD_PUBLIC_KEY": settings.discord_public_key,
    }
    if not (any(needed.values()) or settings.discord_token):
        return
    if missing := [name for name, value in needed.items() if not value]:
        yield failed(
            f"Discord needs {listing(missing)} too.", f"Copy what it needs from {_PORTAL}."
        )
        return
    yield _endpoint(f"{site_address(settings)}/discord/interactions")
    if not settings.discord_token:
        yield warning(
            "Without PBP_DISCORD_TOKEN, there are no commands and no direct messages.",
            f"Copy the token from the Bot page of {_PORTAL}.",
        )
    failing = Contact.select().where(Contact.channel == DISCORD, Contact.failure.is_null(False))
    if latest := failing.order_by(Contact.id.desc()).first():
        people = counted(failing.count(), "person", "people")
        says = f"The last direct message to {people} failed: {latest.failure}"
        yield warning(says, "They get mail instead, and their account page tells them why.")


def _endpoint(address: str) -> Finding:
    if not address.startswith("https:"):
        return failed(
            f"Discord calls only HTTPS addresses, and this site’s is {address}.",
            "Put Caddy or nginx in front, and set PBP_BASE_URL to the https address.",
        )
    if site_value(LAST_PING):
        return passed(f"Discord has called {address}, and its signature was good.")
    return warning(
        "Discord has not yet called this site with a good signature.",
        f"In {_PORTAL}, save {address} as the Interactions Endpoint URL. If it is refused, check "
        "PBP_DISCORD_PUBLIC_KEY and this machine’s clock.",
    )


def bot(settings: Settings) -> Iterator[Finding]:
    if not settings.has_discord_bot:
        return
    try:
        body = Api(settings, site_address(settings)).as_the_bot("GET", commands_path(settings))
        known = {each.name for each in msgspec.json.decode(body, type=list[_Command])}
    except (CallFailed, msgspec.DecodeError) as failure:
        remedies = {
            401: f"Reset the token on the Bot page of {_PORTAL}, and set PBP_DISCORD_TOKEN to it.",
            **dict.fromkeys(
                (403, 404), "Check that PBP_DISCORD_APP_ID is this token’s application."
            ),
        }
        remedy = remedies.get(
            getattr(failure, "status", 0), "Check that HTTPS requests can go out."
        )
        yield failed(f"Discord did not list the application’s commands. {failure}", remedy)
        return
    if missing := [f"/{name}" for name in COMMANDS if name not in known]:
        remedy = "Start pbp, or its worker. It registers them within ten minutes."
        yield warning(f"Discord takes the token, but does not know {listing(missing)}.", remedy)
    else:
        yield passed("Discord takes the token, and knows every command.")
    yield passed(
        "To add the application to a server, open https://discord.com/oauth2/authorize?client_id="
        f"{settings.discord_app_id}&scope=bot+applications.commands&permissions={MANAGE_WEBHOOKS}"
    )
