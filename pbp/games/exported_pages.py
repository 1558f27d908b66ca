"""The pages of an exported game, which are read from a folder with no site behind them."""

import re
from collections.abc import Iterable, Iterator

from pbp.characters import characters
from pbp.common.timezones.tz_database import plain_name
from pbp.games import notes
from pbp.games.contents import Contents
from pbp.games.seats import Seat, Visit
from pbp.rules.fight.recap import recap
from pbp.rules.progress.clock import seen_by
from pbp.store.tables.images import Image
from pbp.threads.live_scene import live_scene
from pbp.threads.telling import tell
from pbp.threads.visibility import Shown
from pbp.writing.dialect import IMAGE_PATH
from pbp.writing.templating import templates

_OUR_IMAGE = re.compile(rf'(?<=src=")({IMAGE_PATH})')


class ExportedPages:
    def __init__(
        self, seat: Seat, zone: str, contents: Contents, cards_and_tables: dict[str, object]
    ) -> None:
        self.pictures: set[str] = set()
        """The names of those that the pages so far have shown."""
        self._seat = seat
        self._kept = {
            each.name for each in Image.select(Image.name).where(Image.game == seat.game.id)
        }
        self._values = {
            "seat": seat,
            "zone": zone,
            "zone_name": plain_name(zone),
            "contents": contents,
            **cards_and_tables,
        }

    def index(self) -> Iterator[bytes]:
        seat = self._seat
        return self._page("index", cast=characters.profiles(seat), notes=notes.notes_for(seat))

    def thread(self, at: Visit, posts: Iterable[Shown]) -> Iterator[bytes]:
        fight = live_scene(at).fight if at.thread.status != "story" else None
        return self._page(
            "thread",
            at=at,
            posts=posts,
            standing=recap(fight, seen=at.map) if fight else [],
            clocks=seen_by(at.seat.person, at.scene.clocks),
            tell=tell,
        )

    def _page(self, template: str, **more: object) -> Iterator[bytes]:
        html = templates().get_template(f"export/{template}.html").generate(self._values | more)
        return (_OUR_IMAGE.sub(self._local_image, each).encode() for each in html)

    def _local_image(self, path: re.Match[str]) -> str:
        name = path[0][len("/images/") : -len(".webp")]
        self.pictures.add(name)
        return f".{path[0]}" if name in self._kept else "gone.svg"
