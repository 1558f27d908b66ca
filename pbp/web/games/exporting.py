"""Downloading a game as a zip file."""

from tempfile import SpooledTemporaryFile

from flask import Blueprint, Response

from pbp import limits
from pbp.games.exporting import export
from pbp.games.seats import Seat
from pbp.limits.costly import costly
from pbp.web import visitor
from pbp.web.games.downloads import file_named_after
from pbp.web.pages import my_seat

routes = Blueprint("exporting", __name__)


@routes.get("/games/<id:game_id>/export.zip")
def export_game(game_id: int) -> Response:
    return export_response(my_seat(game_id))


def export_response(seat: Seat) -> Response:
    me = visitor.signed_in()
    file = SpooledTemporaryFile(1024 * 1024)  # noqa: SIM115 (the response closes it)
    with costly(limits.EXPORTS, me.id):
        export(seat, me.timezone, file)
    return file_named_after(seat.game.title, seat, file, ".zip", "application/zip")
