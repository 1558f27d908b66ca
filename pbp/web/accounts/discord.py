"""The page of someone's Discord account: pings, its link and its direct messages."""

from collections.abc import Callable
from typing import Any

from flask import Blueprint, Response, g, request

from pbp.accounts import proof
from pbp.common.refusal import Refusal
from pbp.discord import linking
from pbp.notify import contacts
from pbp.notify.channels import DISCORD, MAIL
from pbp.store.locks import writing
from pbp.store.tables.accounts import Account
from pbp.web import visitor
from pbp.web.pages import field, go_to, page, refused_page
from pbp.webhooks.discord import pings

routes = Blueprint("discord_account", __name__, url_prefix="/account/discord")
_PAGE = "account/discord.html"


@routes.get("")
def settings() -> Response:
    return page(_PAGE, **_values())


@routes.post("/code")
def give_code() -> Response:
    visitor.signed_in()
    try:
        me = visitor.confirmed_account(field("present_password"))
        return page(_PAGE, **_values(), code=linking.new_code(me, field("link")))
    except Refusal as refusal:
        return refused_page(_PAGE, refusal, **_values())


@routes.post("/pings")
def choose_pings() -> Response:
    return _change(lambda me: pings.ask_for(me, field("user")))


@routes.post("/messages")
def choose_messages() -> Response:
    def choose(me: Account) -> None:
        if field("messages") not in ("also", "instead"):
            linking.stop_direct_messages(me)
            return
        if not (visitor.settings().has_discord_bot and linking.link_of(me)):
            raise Refusal("Direct messages need a linked Discord account. Use /link in Discord.")
        linking.start_direct_messages(me)
        wanted = (DISCORD, MAIL) if field("messages") == "also" else (DISCORD,)
        contacts.choose_channels(me, wanted, among=(DISCORD, MAIL))

    return _change(choose)


@routes.post("/unlink")
def unlink() -> Response:
    return _change(linking.unlink)


def _change(change: Callable[[Account], None]) -> Response:
    me = visitor.signed_in()
    try:
        with writing():
            change(me)
    except Refusal as refusal:
        return refused_page(_PAGE, refusal, **_values())
    return go_to("/account/discord?said=saved")


def _values() -> dict[str, Any]:
    me, settings, secret = visitor.signed_in(), visitor.settings(), request.values.get("link", "")
    contact, chosen = linking.contact_of(me), contacts.chosen_channels(me)
    messages = "also" if MAIL in chosen else "instead"
    return {
        "has_application": bool(settings.discord_public_key),
        "has_bot": settings.has_discord_bot,
        "link": linking.link_of(me),
        "secret": secret,
        "asker": linking.who_asked(secret) if secret else None,
        "needs_proof": proof.is_needed(me, g.secret, settings),
        "contact": contact,
        "messages": messages if contact and DISCORD in chosen else "off",
        "pinged": pings.user_to_ping(me),
    }
