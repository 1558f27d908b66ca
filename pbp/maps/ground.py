"""The picture under the grid: cut to the grid, and with nothing left of what is under fog."""

import math
import threading
from functools import lru_cache
from hashlib import sha256
from io import BytesIO
from typing import NamedTuple

from PIL import Image

from pbp.rules.map.fog import SeenMap
from pbp.rules.map.model import Frame
from pbp.rules.map.squares import Block, Size, blocks_of, stored_area
from pbp.store.tables.images import Image as StoredImage

PAPER, FOG = (244, 237, 222), (58, 62, 74)

_WIDEST_ON_A_PAGE, _LARGEST_SQUARE = 2000, 160
_JPEG_BLOCK = 8
_decoding = threading.Lock()  # A decoded picture takes as much memory as the rest of a worker.


class Cut(NamedTuple):
    """All that the picture under one person's grid is made from."""

    image: str
    frame: Frame
    size: Size
    fog: str
    """Empty for a GM."""


def cut_for(seen: SeenMap, game_id: int, is_gm: bool) -> Cut | None:
    """None if the map has no picture, or that has been deleted."""
    if not (picture := seen.picture):
        return None
    is_it = (StoredImage.name == picture.image) & (StoredImage.game == game_id)
    if not StoredImage.select(StoredImage.id).where(is_it).exists():
        return None
    return Cut(picture.image, picture.frame, seen.size, "" if is_gm else seen.fog)


def version_of(seen: SeenMap, cut: Cut) -> str:
    """It changes whenever `for_a_page` would, and is made only from what its reader knows."""
    assert seen.picture
    known = seen.began, seen.picture.post, cut.frame, cut.size, cut.fog
    return sha256(repr(known).encode()).hexdigest()[:16]


def size_of(image: str) -> tuple[int, int]:
    opened = _open(image)
    return opened.size if opened else (1, 1)


@lru_cache(maxsize=8)
def for_a_page(cut: Cut) -> bytes:
    """A JPEG whose edges are the grid's."""
    side = min(_WIDEST_ON_A_PAGE // max(cut.size), _LARGEST_SQUARE)
    _ground(cut, side).save(file := BytesIO(), "JPEG", quality=78)
    return file.getvalue()


@lru_cache(maxsize=2)  # The players' and the GMs'. A table's mails are drawn one after another.
def prepared(cut: Cut, side: int) -> Image.Image:
    """With this many pixels to a square. It is shared, so it must not be drawn on."""
    return _ground(cut, side)


def _open(image: str) -> Image.Image | None:
    """Only an upload that was made for a map is a JPEG, and no other can be cut cleanly."""
    stored = StoredImage.get_or_none(StoredImage.name == image)
    content = bytes(stored.content) if stored else b""
    return Image.open(BytesIO(content), formats=["JPEG"]) if content[:2] == b"\xff\xd8" else None


def _ground(cut: Cut, side: int) -> Image.Image:
    ground = Image.new("RGB", (cut.size[0] * side, cut.size[1] * side), PAPER)
    fog = blocks_of(stored_area(cut.fog))
    with _decoding:
        if source := _open(cut.image):
            full_size = source.size
            # A JPEG decodes faster at a half, a quarter or an eighth, still block by block.
            enough = (0.75 * ground.size[axis] / cut.frame[2 + axis] for axis in (0, 1))
            drafted = source.draft(None, (math.ceil(next(enough)), math.ceil(next(enough))))
            scale = drafted[1][2] / full_size[0] if drafted else 1
            for block in fog:
                left, top, right, bottom = (round(n * scale) for n in _under(block, cut, full_size))
                source.paste(FOG, (left, top, right, bottom))
            _stretch(source, (full_size[0] * scale, full_size[1] * scale), cut.frame, ground)
    for left, top, right, bottom in fog:
        ground.paste(FOG, (left * side, top * side, right * side, bottom * side))
    return ground


def _under(block: Block, cut: Cut, pixels: tuple[int, int]) -> list[int]:
    """The box of whole JPEG blocks that these squares touch, with a pixel to spare."""

    def edge(axis: int, squares: int) -> float:
        return (cut.frame[axis] + cut.frame[2 + axis] * squares / cut.size[axis]) * pixels[axis]

    starts = (math.floor((edge(axis, block[axis]) - 1) / _JPEG_BLOCK) for axis in (0, 1))
    ends = (math.ceil((edge(axis, block[2 + axis]) + 1) / _JPEG_BLOCK) for axis in (0, 1))
    return [each * _JPEG_BLOCK for each in (*starts, *ends)]


def _stretch(
    source: Image.Image, size: tuple[float, float], frame: Frame, ground: Image.Image
) -> None:
    """Lays the framed part of the source on the ground. The frame may overhang it."""
    left, top, width, height = frame
    x0, y0, x1, y1 = max(left, 0), max(top, 0), min(left + width, 1), min(top + height, 1)
    across, down = ground.width / width, ground.height / height
    corner = round((x0 - left) * across), round((y0 - top) * down)
    shown = round((x1 - left) * across) - corner[0], round((y1 - top) * down) - corner[1]
    if min(shown) > 0:
        box = x0 * size[0], y0 * size[1], x1 * size[0], y1 * size[1]
        ground.paste(source.resize(shown, Image.Resampling.BICUBIC, box), corner)
