"""What Discord itself asks of the site: interactions, and the portraits above its messages."""

from flask import Blueprint, Response, abort, request

from pbp.common.value import as_json
from pbp.discord import answering, interactions
from pbp.web import visitor
from pbp.web.forms.resending import repeatable
from pbp.webhooks.discord.pictures import shared_portrait

routes = Blueprint("discord", __name__, url_prefix="/discord")


@routes.post("/interactions")
@visitor.checks_own_form
@repeatable
def interact() -> Response:
    settings = visitor.settings()
    if not settings.discord_public_key:
        return _refused(404, "This site has no Discord application.")
    if (request.content_length or 0) > interactions.MOST_BYTES:
        return _refused(413, "That is too large to be an interaction.")
    body, header = request.get_data(), request.headers.get
    signature, timestamp = header("X-Signature-Ed25519", ""), header("X-Signature-Timestamp", "")
    if not interactions.is_from_discord(body, signature, timestamp, settings):
        return _refused(401, "The signature is wrong, or too old.")
    if not (interaction := interactions.read(body)):
        return _refused(400, "That is not an interaction that this site answers.")
    if not (answer := answering.respond(interaction, settings)):
        return _refused(401, "That interaction has been answered already.")
    return Response(as_json(answer), mimetype="application/json")


@routes.get("/portraits/<portrait_key>.png")
def portrait(portrait_key: str) -> Response:
    if not (picture := shared_portrait(portrait_key)):
        abort(404)
    return Response(picture, mimetype="image/png", headers={"X-Robots-Tag": "noindex"})


def _refused(status: int, why: str) -> Response:
    return Response(as_json({"error": why}), status, mimetype="application/json")
