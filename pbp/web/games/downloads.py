"""Sending a file that was made of a game for one person."""

import re
from typing import IO

from flask import Response, send_file

from pbp.games.seats import Seat


def file_named_after(title: str, seat: Seat, file: IO[bytes], ending: str, kind: str) -> Response:
    file.seek(0)
    name = "-".join(re.findall(r"\w+", title.lower()))[:60] or f"game-{seat.game.id}"
    response = send_file(file, kind, as_attachment=True, download_name=name + ending)
    # Flask would mark it public for a year, as it does a stylesheet.
    response.headers["Cache-Control"] = "private, no-store"
    del response.headers["Expires"]
    return response
