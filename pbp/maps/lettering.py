"""Finding a font for a name. Pillow's own has only Latin letters, so the host's are tried too."""

from contextlib import suppress
from functools import lru_cache
from unicodedata import normalize

from PIL import ImageFont

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont

_HOSTS_FONTS = (
    "DejaVuSans.ttf",
    "NotoSans-Regular.ttf",
    "NotoSansCJK-Regular.ttc",
    "Arial Unicode.ttf",
)
_NO_LETTER = "\U0010ffff"


def lettered(text: str, size: int) -> tuple[str, Font]:
    """The text and a font that has all of it. With no such font, only its Latin letters."""
    for name in () if text.isascii() else _HOSTS_FONTS:
        if (font := _hosts_font(name, size)) and all(_has(font, each) for each in text):
            return text, font
    return normalize("NFKD", text).encode("ascii", "ignore").decode(), _own_font(size)


def _has(font: Font, letter: str) -> bool:
    return bytes(font.getmask(letter)) != bytes(font.getmask(_NO_LETTER))


@lru_cache(maxsize=64)
def _hosts_font(name: str, size: int) -> Font | None:
    with suppress(OSError):
        return ImageFont.truetype(name, size)
    return None


@lru_cache(maxsize=64)
def _own_font(size: int) -> Font:
    return ImageFont.load_default(size)
