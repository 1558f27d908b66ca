"""The page of a game's webhooks."""

from typing import Any

from flask import Blueprint, Response, request

from pbp.common.form_values import number_in
from pbp.common.refusal import Refusal
from pbp.web import visitor
from pbp.web.forms.versions import refuse_if_replaced
from pbp.web.pages import field, go_to, my_seat, page, refused_page
from pbp.webhooks import webhooks
from pbp.webhooks.services import SERVICES

routes = Blueprint("webhooks", __name__)


@routes.route("/games/<id:game_id>/webhooks", methods=["GET", "POST"])
def game_webhooks(game_id: int) -> Response:
    seat = my_seat(game_id)
    values: dict[str, Any] = {
        "seat": seat,
        "webhooks": webhooks.webhooks_of(seat),
        "services": SERVICES,
        "threads": {each.id: each.title for each in webhooks.threads_to_send(seat)},
    }
    if request.method != "POST":
        return page("games/webhooks.html", **values)
    only_thread = number_in(field("thread"))
    try:
        webhooks.add(seat, field("service"), field("url").strip(), visitor.settings(), only_thread)
    except Refusal as refusal:
        return refused_page("games/webhooks.html", refusal, **values)
    return go_to(f"{request.path}?said=webhook")


@routes.post("/games/<id:game_id>/webhooks/<id:webhook_id>/remove")
def remove_webhook(game_id: int, webhook_id: int) -> Response:
    seat = my_seat(game_id)
    refuse_if_replaced("of", {each.id: each.url for each in webhooks.webhooks_of(seat)}, webhook_id)
    webhooks.remove(seat, webhook_id)
    return go_to(f"/games/{game_id}/webhooks")
