"""The installable app, and turning its notifications on and off."""

from typing import NamedTuple

from flask import Blueprint, Response, jsonify, request

from pbp.common.form_values import number_in
from pbp.common.value import as_json
from pbp.notify import contacts
from pbp.notify.channels import MAIL, PUSH
from pbp.push import devices, vapid
from pbp.static_files import static_files, static_urls
from pbp.store.tables.accounts import Account
from pbp.store.tables.channels import Contact
from pbp.web import visitor
from pbp.web.accounts.account import change_account
from pbp.web.forms.resending import repeatable
from pbp.web.forms.versions import refuse_if_replaced
from pbp.web.pages import field, go_to

routes = Blueprint("push", __name__)
_PAPER = "#f5efe3"
_ON_THE_FORM = (MAIL, PUSH)


class Notifications(NamedTuple):
    """What a page shows of someone's devices."""

    devices: list[Contact]
    this_one: Contact | None
    channels: list[str]


@routes.app_template_global()
def my_notifications() -> Notifications:
    me = visitor.signed_in()
    mine = devices.devices_of(me)
    here = visitor.session().id if mine else None
    this_one = next((each for each in mine if each.session_id == here), None)
    chosen = [name for name in contacts.chosen_channels(me) if name in _ON_THE_FORM]
    return Notifications(mine, this_one, chosen)


@routes.get("/manifest.webmanifest")
def manifest() -> Response:
    urls = static_urls()
    icons = [
        {"src": urls[f"icon-{n}.png"], "sizes": f"{n}x{n}", "type": "image/png", "purpose": use}
        for n, use in ((192, "any"), (512, "any"), (512, "maskable"))
    ]
    app = {
        "id": "/",
        "name": "pbp",
        "short_name": "pbp",
        "description": "Your play-by-post games",
        "start_url": "/",
        "scope": "/",
        "display": "standalone",
        "background_color": _PAPER,
        "theme_color": _PAPER,
        "icons": icons,
    }
    lasting = {"Cache-Control": "public, max-age=86400"}
    return Response(as_json(app), mimetype="application/manifest+json", headers=lasting)


@routes.get("/service-worker.js")
def service_worker() -> Response:
    """A worker acts only below its own address, so this one is not under /static."""
    response = Response(static_files()["service-worker.js"], mimetype="text/javascript")
    response.add_etag()
    response.make_conditional(request)
    return response


@routes.get("/account/push")
def how_to_subscribe() -> Response:
    is_on = bool(my_notifications().this_one)
    return jsonify(key=vapid.public_key(), csrf_token=visitor.form_token(), is_on=is_on)


@routes.post("/account/push")
@repeatable
def turn_on() -> Response:
    """Only scripts send this, since only they can subscribe."""
    keys = devices.Keys(field("p256dh"), field("auth"))
    subscription = devices.Subscription(field("endpoint"), keys)
    devices.add(visitor.session(), subscription, request.user_agent.string, visitor.settings())
    return Response(status=204)


@routes.post("/account/push/off")
def turn_off() -> Response:
    mine = {each.id: each for each in devices.devices_of(visitor.signed_in())}
    chosen = number_in(field("device")) or 0
    refuse_if_replaced("made", {id: each.created_at for id, each in mine.items()}, chosen)
    if chosen in mine:
        contacts.drop(mine[chosen])
    return go_to("/account#notifications")


@routes.post("/account/channels")
def choose_channels() -> Response:
    def choose(me: Account) -> None:
        contacts.choose_channels(me, field("channels").split(), among=_ON_THE_FORM)

    return change_account(choose, "/account?said=saved")
