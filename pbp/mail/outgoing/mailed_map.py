"""A map in mail: a picture for the HTML part, and words for the plain text."""

from functools import lru_cache
from io import BytesIO

from pbp.games.seats import Visit
from pbp.mail.outgoing.board_pictures import as_png
from pbp.mail.own_pictures import COMMENT
from pbp.maps import drawing
from pbp.rules.map.fog import SeenMap
from pbp.rules.map.moving import is_under_a_wheel
from pbp.rules.map.squares import read_square
from pbp.rules.map.words import layers_in_words, size_in_words

NEAR = 3
"""Squares. When a notice must be short, it tells only of the ground this close to its reader."""


@lru_cache(maxsize=8)  # Everyone at a table is sent the same picture, one after another.
def as_file(to_draw: drawing.Drawing) -> tuple[bytes, str]:
    """Its bytes and their subtype. A painted picture would make a very large PNG."""
    picture = drawing.draw(to_draw)
    if not (to_draw.cut or any(each.portrait for each in to_draw.faces)):
        return as_png(picture), "png"
    picture.save(file := BytesIO(), "JPEG", quality=72, comment=COMMENT)
    return file.getvalue(), "jpeg"


def in_words(seen: SeenMap) -> list[str]:
    return [size_in_words(seen), *layers_in_words(seen)]


def near_in_words(at: Visit, seen: SeenMap) -> list[str]:
    fighters = at.scene.fight.fighters if at.scene.fight else ()
    own = (seen.token_of(each) for each in fighters if each.player == at.seat.person.id)
    steps = range(-NEAR, NEAR + 1)
    centres = [read_square(each.square) for each in own if each]
    near = frozenset((x + dx, y + dy) for x, y in centres for dx in steps for dy in steps)
    lines = layers_in_words(seen, near)
    return [" ".join(["Nearby:", *lines])] if lines else []


def how_to_move(at: Visit) -> list[str]:
    """Under a Wheel, it is listed with the other moves."""
    if not (at.map and at.may_post) or at.seat.is_gm or is_under_a_wheel(at.scene.fight):
        return []
    return ["To move, write a line like “/move C4”."]
