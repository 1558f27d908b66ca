"""Drawing a Wheel's grid as a PNG. Like the gauges, one picture suits both themes."""

from functools import cache, lru_cache
from unicodedata import normalize

from PIL import Image, ImageDraw, ImageFont

from pbp.mail.outgoing.board_pictures import GOLD, NEUTRAL, as_png, side_colour
from pbp.rules.setup.model import Grid
from pbp.rules.wheel.drawing import CELL, Token
from pbp.rules.wheel.grid import COLUMNS, read_square

TERRAIN = {"slow": (*GOLD, 90), "opposed": (208, 92, 56, 90), "blocked": (*NEUTRAL, 255)}

_MARGIN = 24
_WIDEST_SHOWN, _WIDEST_FILE = 560, 1400


def shown_width(grid: Grid) -> int:
    return min(grid.size[0] * CELL + _MARGIN, _WIDEST_SHOWN)


@lru_cache(maxsize=64)
def draw(grid: Grid, tokens: tuple[Token, ...]) -> bytes:
    width, height = (squares * CELL + _MARGIN + 1 for squares in grid.size)
    scale = min(2, _WIDEST_FILE / max(width, height))
    picture = Image.new("RGBA", (round(width * scale), round(height * scale)))
    pen = _Pen(ImageDraw.Draw(picture), scale)
    for kind, colour in TERRAIN.items():
        for square in getattr(grid, kind):
            pen.square(*read_square(square, grid), colour)
    pen.lines(*grid.size)
    for token in tokens:
        pen.token(token)
    return as_png(picture)


class _Pen:
    """Takes the coordinates of the page's own drawing."""

    def __init__(self, pen: ImageDraw.ImageDraw, scale: float) -> None:
        self._pen, self._scale = pen, scale

    def square(self, column: int, row: int, colour: tuple[int, ...]) -> None:
        corners = [self._at((column + n) * CELL, (row + n) * CELL) for n in (0, 1)]
        self._pen.rectangle(corners, colour)

    def lines(self, columns: int, rows: int) -> None:
        right, foot, width = columns * CELL, rows * CELL, max(1, round(self._scale))
        for x in range(0, right + 1, CELL):
            self._pen.line([self._at(x, 0), self._at(x, foot)], (*NEUTRAL, 150), width)
        for y in range(0, foot + 1, CELL):
            self._pen.line([self._at(0, y), self._at(right, y)], (*NEUTRAL, 150), width)
        for column in range(columns):
            self._write((column + 0.5) * CELL, -_MARGIN / 2, COLUMNS[column], NEUTRAL, 17)
        for row in range(rows):
            self._write(-_MARGIN / 2, (row + 0.5) * CELL, str(row + 1), NEUTRAL, 17)

    def token(self, token: Token) -> None:
        colour = side_colour(token.side)
        self._pen.circle(self._at(*token.centre), token.radius * self._scale, colour)
        # Pillow's own font has only Latin letters. The line under the picture says who is where.
        initials = normalize("NFKD", token.initials).encode("ascii", "ignore").decode()
        self._write(*token.centre, initials, (255, 255, 255), token.radius * 1.1)

    def _write(self, x: float, y: float, text: str, colour: tuple[int, ...], size: float) -> None:
        self._pen.text(self._at(x, y), text, colour, _font(round(size * self._scale)), anchor="mm")

    def _at(self, x: float, y: float) -> tuple[float, float]:
        return (x + _MARGIN) * self._scale, (y + _MARGIN) * self._scale


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)
