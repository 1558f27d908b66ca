"""An EPUB's pictures: the game's as JPEGs, which every e-reader shows, and a cover."""

from contextlib import suppress
from functools import cache
from io import BytesIO
from textwrap import wrap

from PIL import Image, ImageDraw, ImageFont, ImageOps

from pbp.book.front_matter import FrontMatter

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont

_LONGEST_SIDE = 1600
_WIDTH, _HEIGHT, _MARGIN = 1200, 1800, 150
_CLOTH, _GILT, _CREAM = "#1f2a3c", "#c9a75f", "#f6eedb"
_SERIFS = ("Georgia.ttf", "georgia.ttf", "LiberationSerif-Regular.ttf", "DejaVuSerif.ttf")


def as_jpeg(stored: bytes) -> bytes:
    return _jpeg(_flattened(stored))


def cover(front: FrontMatter, banner: bytes | None) -> bytes:
    picture = Image.new("RGB", (_WIDTH, _HEIGHT), _CLOTH)
    pen = ImageDraw.Draw(picture)
    for inset, width in ((56, 5), (72, 2)):
        pen.rectangle((inset, inset, _WIDTH - inset, _HEIGHT - inset), outline=_GILT, width=width)
    top = 420
    if banner:
        picture.paste(ImageOps.fit(_flattened(banner), (_WIDTH - 200, 600)), (100, 100))
        top = 790
    top = _write(pen, front.campaign, top, 90, 48, _GILT) + 30
    top = _write(pen, front.title, top, 420, 132, _CREAM) + 60
    pen.regular_polygon((_WIDTH // 2, top, 16), 4, rotation=45, fill=_GILT)
    for side in (-1, 1):
        pen.line((_WIDTH // 2 + side * 40, top, _WIDTH // 2 + side * 180, top), _GILT, 2)
    top = 1450
    for line in front.credits:
        top = _write(pen, line, top, 120, 48, _CREAM) + 12
    return _jpeg(picture)


def _write(pen: ImageDraw.ImageDraw, text: str, top: int, room: int, size: int, ink: str) -> int:
    """Centred, as large as fits. Gives its foot. Words that the font lacks are left out."""
    if not text or not _has_glyphs(text):
        return top
    for smaller in range(size, 15, -4):
        font, step = _font(smaller), round(smaller * 1.18)
        lines = wrap(text, round((_WIDTH - 2 * _MARGIN) / smaller / 0.5))
        widest = max((pen.textlength(line, font) for line in lines), default=0)
        if len(lines) * step <= room and widest <= _WIDTH - 2 * _MARGIN:
            for place, line in enumerate(lines):
                pen.text((_WIDTH // 2, top + place * step), line, ink, font, anchor="ma")
            return top + len(lines) * step
    return top


def _has_glyphs(text: str) -> bool:
    def drawn(character: str) -> bytes:
        sheet = Image.new("L", (32, 32))
        ImageDraw.Draw(sheet).text((0, 0), character, 255, _font(20))
        return sheet.tobytes()

    # From Hebrew on, scripts need shaping or reordering, which Pillow may be built without.
    needs_shaping = any("\u0590" <= each < "\u1e00" for each in text)
    return not needs_shaping and drawn("\U0010fffd") not in map(drawn, set(text) - {" "})


@cache
def _font(size: int) -> Font:
    for name in _SERIFS:
        with suppress(OSError):
            return ImageFont.truetype(name, size)
    return ImageFont.load_default(size)


def _flattened(stored: bytes) -> Image.Image:
    with Image.open(BytesIO(stored), formats=["WEBP", "JPEG"]) as opened:
        opened.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
        clear = opened.convert("RGBA")
    flat = Image.new("RGB", clear.size, "white")
    flat.paste(clear, mask=clear)
    return flat


def _jpeg(picture: Image.Image) -> bytes:
    picture.save(file := BytesIO(), "JPEG", quality=85)
    return file.getvalue()
