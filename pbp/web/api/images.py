"""Uploading and fetching images."""

from typing import Annotated

from flask import Response, request
from msgspec import Meta, Struct

from pbp.images import images
from pbp.web import visitor
from pbp.web.api.routing import operation, routes
from pbp.web.pages import my_seat

_GAME = "/games/<id:game_id>"


class Uploaded(Struct):
    path: Annotated[str, Meta(description="For a post: ![what it shows](PATH)")]


@operation("POST", f"{_GAME}/images", status=201, upload="image/*")
def add_image(game_id: int) -> Uploaded:
    """Upload an image. To fetch one, put /api/v1 before its path."""
    seat = my_seat(game_id)
    return Uploaded(images.path_of(images.add(seat, request.stream)))


@routes.get("/images/<name>.webp")
def get_image(name: str) -> Response:
    content = images.seen_by(visitor.signed_in().id, name)
    return Response(content, mimetype=images.media_type(content))
