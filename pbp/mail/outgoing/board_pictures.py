"""Drawing a fight's gauges as PNGs, since mail programs do not show SVG.

They hold no text, which would need a font for every script. Their background is clear and their
colours are middle tones, so that one picture suits both the light theme and the dark.
"""

from functools import lru_cache
from io import BytesIO

from PIL import Image, ImageDraw
from PIL.PngImagePlugin import PngInfo

from pbp.common.palette import GOLD, NEUTRAL, side_colour
from pbp.mail.own_pictures import COMMENT
from pbp.rules.geometry import point_at
from pbp.rules.system_interface.display import Cell, Shape

SIZES: dict[Shape, tuple[int, int]] = {"dial": (220, 122), "bar": (150, 14), "ring": (44, 44)}
"""In CSS pixels. The files have twice as many each way."""

_SCALE = 4
"""Pillow draws jagged edges, so it draws at twice the file's size and then reduces."""
_UNLIT = 64


@lru_cache(maxsize=256)
def draw(shape: Shape, cells: tuple[Cell, ...], needle: int | None) -> bytes:
    width, height = SIZES[shape]
    picture = Image.new("RGBA", (width * _SCALE, height * _SCALE))
    pen = ImageDraw.Draw(picture)
    if shape == "bar":
        _bar(pen, cells, *picture.size)
    elif shape == "ring":
        _arc(pen, cells, picture.width // 2, start=-90, sweep=360)
    else:
        _arc(pen, cells, picture.width // 2, start=180, sweep=180)
        if needle is not None:
            _needle(pen, picture.width // 2, 180 * (needle + 0.5) / len(cells) - 90)
    return as_png(picture.reduce(2))


def as_png(picture: Image.Image) -> bytes:
    label = PngInfo()
    label.add_text("Comment", COMMENT)
    few_colours = picture.quantize(128, Image.Quantize.FASTOCTREE)  # Less than half the bytes.
    few_colours.save(file := BytesIO(), "PNG", pnginfo=label)
    return file.getvalue()


def _colour(cell: Cell) -> tuple[int, ...]:
    if cell.side is None:
        return (*GOLD, 255) if cell.is_lit else (*NEUTRAL, _UNLIT)
    return (*side_colour(cell.side), 255 if cell.is_lit else _UNLIT)


def _bar(pen: ImageDraw.ImageDraw, cells: tuple[Cell, ...], width: int, height: int) -> None:
    step = width / len(cells)
    for place, cell in enumerate(cells):
        box = (place * step, 0, (place + 1) * step - min(3 * _SCALE, step / 4), height - 1)
        pen.rounded_rectangle(box, int(min(height, step) / 4), _colour(cell))


def _arc(
    pen: ImageDraw.ImageDraw, cells: tuple[Cell, ...], radius: int, start: int, sweep: int
) -> None:
    step = sweep / len(cells)
    gap = min(sweep / 180, step / 10) * sweep / 180
    for place, cell in enumerate(cells):
        first = start + place * step
        box = (0, 0, 2 * radius - 1, 2 * radius - 1)
        pen.pieslice(box, first + gap, first + step - gap, _colour(cell))
    pen.circle((radius, radius), radius * 0.6, (0, 0, 0, 0))


def _needle(pen: ImageDraw.ImageDraw, radius: int, degrees: float) -> None:
    hub = radius * 0.08
    corners = [(degrees, radius * 0.7), (degrees - 90, hub / 2), (degrees + 90, hub / 2)]
    points = [point_at(*corner) for corner in corners]
    pen.polygon([(radius + x, radius + y) for x, y in points], NEUTRAL)
    pen.circle((radius, radius), hub, NEUTRAL)
