"""The pictures that travel inside one mail. The site's own addresses need a session to fetch."""

import re
from email.message import MIMEPart
from functools import lru_cache
from hashlib import sha256
from io import BytesIO

from PIL import Image, ImageOps

from pbp.characters.sheets import portraits_in
from pbp.games.seats import NotFound, Seat, Visit
from pbp.images import images
from pbp.images.image_access import names_in
from pbp.mail.outgoing import board_pictures, mailed_map
from pbp.mail.own_pictures import COMMENT, NAME_PREFIX
from pbp.rules.map.fog import SeenMap
from pbp.rules.system_interface.display import Gauge
from pbp.store.tables.games import Game
from pbp.store.tables.images import Image as StoredImage

MOST_FROM_POSTS = 6
ON_THE_SITE = "(an image, on the site)"

_WIDEST, _WIDEST_SHOWN, _PORTRAIT = 1000, 560, 80
_BANNER = (800, 160)
_IMG = re.compile(r"<img [^>]*>")
_ALT = re.compile(r' alt="[^"]*"')


class InlinePictures:
    """The HTML template calls these, and `attach_to` then adds the pictures that it used."""

    def __init__(self) -> None:
        self._files: dict[str, bytes] = {}
        self._portraits: dict[int, str] = {}
        self._from_posts = 0

    def gauge(self, gauge: Gauge) -> str:
        return self._add(board_pictures.draw(gauge.shape, gauge.cells, gauge.needle), "png")

    def map(self, at: Visit, seen: SeenMap) -> list[tuple[str, int]]:
        """The address of each of its pictures, and the width to show that at."""
        return [
            (self._add(each.content, each.subtype), min(each.width, _WIDEST_SHOWN))
            for each in mailed_map.pictures_for(at, seen)
        ]

    def banner(self, game: Game) -> str:
        """Its address, or "" if the game has none. Everyone in a game may see its banner."""
        strip = _banner_strip(game.banner) if game.banner else None
        return self._add(strip, "jpeg") if strip else ""

    def portrait(self, seat: Seat, character_id: int | None) -> str:
        """Its address, or "" if the character has none."""
        if character_id is None:
            return ""
        if character_id not in self._portraits:
            name = portraits_in(seat.game.portraits).get(character_id)
            stored = _seen(seat, name) if name else None
            self._portraits[character_id] = (
                self._add(_as_jpeg(stored, _PORTRAIT)[0], "jpeg") if stored else ""
            )
        return self._portraits[character_id]

    def embedded_in(self, html: str, seat: Seat) -> str:
        """A post's HTML, with each image that this seat may see pointing into the mail."""

        def embedded(tag: re.Match[str]) -> str:
            name = next(iter(names_in(_ALT.sub("", tag[0]))), None)
            stored = _seen(seat, name) if name and self._from_posts < MOST_FROM_POSTS else None
            if not stored:
                return ON_THE_SITE
            self._from_posts += 1
            jpeg, width = _as_jpeg(stored, _WIDEST)
            alt = "".join(_ALT.findall(tag[0])[:1]) or ' alt=""'
            size = f'width="{min(width, _WIDEST_SHOWN)}"'
            return f'<img class="picture" src="{self._add(jpeg, "jpeg")}" {size}{alt}>'

        return _IMG.sub(embedded, html)

    def attach_to(self, html_part: MIMEPart, boundary: str) -> None:
        if self._files:
            html_part.make_related(boundary)
        for name, content in self._files.items():
            subtype = name.rpartition(".")[2]
            html_part.add_related(
                content, "image", subtype, cid=f"<{name}@pbp>", disposition="inline", filename=name
            )

    def _add(self, content: bytes, subtype: str) -> str:
        name = f"{NAME_PREFIX}{sha256(content).hexdigest()[:12]}.{subtype}"
        self._files[name] = content
        return f"cid:{name}@pbp"


def _seen(seat: Seat, name: str) -> bytes | None:
    try:
        return images.seen_by(seat.account_id, name)
    except NotFound:
        return None


@lru_cache(maxsize=16)  # Everyone at a table is sent the same pictures, one after another.
def _as_jpeg(webp: bytes, side: int) -> tuple[bytes, int]:
    """The file and its width. Outlook does not show WebP."""
    picture = Image.open(BytesIO(webp), formats=["WEBP", "JPEG"])
    picture.thumbnail((side, side))
    return _saved(picture, quality=80), picture.width


@lru_cache(maxsize=256)  # A name always means the same image.
def _banner_strip(name: str) -> bytes | None:
    """Small and coarse, since it is in every mail."""
    if not (stored := StoredImage.get_or_none(StoredImage.name == name)):
        return None
    picture = Image.open(BytesIO(stored.content), formats=["WEBP"])
    return _saved(ImageOps.fit(picture, _BANNER), quality=45)


def _saved(picture: Image.Image, quality: int) -> bytes:
    flat = Image.new("RGB", picture.size, "white")
    flat.paste(picture, mask=picture if picture.mode == "RGBA" else None)
    flat.save(file := BytesIO(), "JPEG", quality=quality, optimize=True, comment=COMMENT)
    return file.getvalue()
