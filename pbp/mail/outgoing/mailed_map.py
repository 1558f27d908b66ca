"""A map in mail: a picture for the HTML part, and words for the plain text."""

from functools import lru_cache
from io import BytesIO
from typing import NamedTuple

from PIL import Image

from pbp.characters import characters
from pbp.games.seats import Visit
from pbp.mail.outgoing.board_pictures import as_png
from pbp.mail.own_pictures import COMMENT
from pbp.maps import drawing
from pbp.rules.map.fog import SeenMap
from pbp.rules.map.moving import is_under_a_wheel
from pbp.rules.map.squares import Square, read_square
from pbp.rules.map.words import layers_in_words, size_in_words

NEAR = 3
"""Squares. When a notice must be short, it tells only of the ground this close to its reader."""
CLOSE_UP, LARGEST_WITHOUT_CLOSE_UP = 13, 20
"""Squares each way. A phone shows no more than these at a size that can be read."""


class File(NamedTuple):
    content: bytes
    subtype: str
    width: int


def pictures_for(at: Visit, seen: SeenMap) -> tuple[File, ...]:
    """The whole map and, if that is large, the part around the reader's PC."""
    own = _own_squares(at, seen) if max(seen.size) > LARGEST_WITHOUT_CLOSE_UP else []
    return _files(drawing.drawing_of(seen, at), own[0] if own else None)


@lru_cache(maxsize=4)  # Everyone at a table is sent the same pictures, one after another.
def _files(to_draw: drawing.Drawing, centre: Square | None) -> tuple[File, ...]:
    whole = drawing.draw(to_draw)
    parts = [drawing.close_up(whole, to_draw.seen.size, centre, CLOSE_UP)] if centre else []
    is_painted = bool(to_draw.cut) or any(each.portrait for each in to_draw.faces)
    return tuple(_as_file(each, is_painted) for each in (whole, *parts))


def _as_file(picture: Image.Image, is_painted: bool) -> File:
    """A painted picture would make a very large PNG."""
    if not is_painted:
        return File(as_png(picture), "png", picture.width)
    picture.save(file := BytesIO(), "JPEG", quality=75, comment=COMMENT)
    return File(file.getvalue(), "jpeg", picture.width)


def _own_squares(at: Visit, seen: SeenMap) -> list[Square]:
    own = (seen.token_of(each) for each in characters.played_in(at) if not each.npc)
    return [read_square(each.square) for each in own if each]


def in_words(seen: SeenMap) -> list[str]:
    return [size_in_words(seen), *layers_in_words(seen)]


def near_in_words(at: Visit, seen: SeenMap) -> list[str]:
    steps, centres = range(-NEAR, NEAR + 1), _own_squares(at, seen)
    near = frozenset((x + dx, y + dy) for x, y in centres for dx in steps for dy in steps)
    lines = layers_in_words(seen, near)
    return [" ".join(["Nearby:", *lines])] if lines else []


def how_to_move(at: Visit) -> list[str]:
    """Under a Wheel, it is listed with the other moves."""
    if not (at.map and at.may_post) or at.seat.is_gm or is_under_a_wheel(at.scene.fight):
        return []
    return ["To move, write a line like “/move C4”."]
