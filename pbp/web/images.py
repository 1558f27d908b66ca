"""Serving an uploaded image to those who may see it."""

from flask import Blueprint, Response, request

from pbp.games.seats import NotFound
from pbp.images import images
from pbp.static_files import static_files
from pbp.web import visitor

routes = Blueprint("images", __name__)


@routes.get("/images/<name>.webp")
def image(name: str) -> Response:
    """The browser asks again each time, so someone who has left the game is refused."""
    try:
        content = images.seen_by(visitor.account_id(), name)
    except NotFound:
        if not request.headers.get("Accept", "").startswith("image/"):
            raise
        # A page is asking. Browsers draw a picture whatever its status, so it shows no broken one.
        return Response(static_files()["gone.svg"], 404, mimetype="image/svg+xml")
    response = Response(content, mimetype=images.media_type(content))
    response.set_etag(name)
    response.make_conditional(request)
    return response
