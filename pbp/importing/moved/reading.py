"""Finding pbp's export among a zip's files, and reading the fullest form that it has."""

import posixpath
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import msgspec
from peewee import DoesNotExist

from pbp.common.refusal import Refusal
from pbp.games.moving import manifest
from pbp.games.moving.packing import Packed
from pbp.importing.files import Files
from pbp.importing.job import Job
from pbp.importing.moved import readable_export
from pbp.importing.moved.rows import Damaged, read_header, read_rows
from pbp.importing.moved.writing import MovedGame

GAME_JSON = re.compile(rb'\{\s*"title"\s*:')
_FROM_A_GM = (
    "The posts and notes of the GM who exported it become those of the GM who imports it.",
    "What even a GM cannot see stays behind: players’ private notes, sealed moves, which are "
    "chosen again, and hidden cards, which go back in their deck.",
)
_ONLY_READABLE = (
    "This export is a player’s, or from release 0.2.0. It holds no fight’s state, so no fight goes "
    "on. Its NPCs arrive unrevealed."
)
_OF_A_WRONG_SHAPE = (
    msgspec.MsgspecError,
    LookupError,
    TypeError,
    ValueError,
    AttributeError,
    AssertionError,
    StopIteration,
    DoesNotExist,
)


def find_export(files: Files, starts: dict[str, bytes]) -> str | None:
    for wanted in (manifest.FILE, readable_export.FILE):
        found = [name for name in starts if posixpath.basename(name) == wanted]
        if found and not files.is_zip:
            break
        if len(found) > 1:
            raise Refusal("This zip holds several games. Import each by itself.")
        if found:
            return found[0]
    if not files.is_zip and any(GAME_JSON.match(each) for each in starts.values()):
        raise Refusal("This is one file of a pbp export. Import the whole zip.")
    return None


@contextmanager
def read_export(job: Job, files: Files, name: str) -> Iterator[MovedGame]:
    """Values that have the right types can still contradict each other, and fail in any way."""

    def rows(on_read: Callable[[int], None]) -> Iterator[Packed]:
        if not is_whole:
            yield from readable_export.ReadableExport(files, name).rows(on_read)
            return
        with files.open_text(name, on_read) as file:
            yield from read_rows(file)

    maker = None
    if is_whole := name.endswith(manifest.FILE):
        with files.open_text(name) as file:
            maker = read_header(file).maker
    try:
        game = MovedGame(job, files, name, rows, maker)
        if not game.summary.is_empty:
            game.summary.remarks += _FROM_A_GM if is_whole else [_ONLY_READABLE]
        yield game
    except _OF_A_WRONG_SHAPE as error:
        raise Damaged(f"a value is missing or wrong ({error!r:.200})") from error
