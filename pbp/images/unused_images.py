"""Clearing away the images that nothing shows."""

import re
from collections.abc import Iterator
from typing import Any

from peewee import ModelSelect, TextField, fn

from pbp.common import clock
from pbp.common.lengths import DAY
from pbp.store.heartbeat import last_beat, settled_now
from pbp.store.tables.characters import Character
from pbp.store.tables.drafts import SavedDraft
from pbp.store.tables.games import Game, game_lock
from pbp.store.tables.images import Image, ImageUse
from pbp.store.tables.maps import MapVersion
from pbp.store.tables.notes import Note
from pbp.store.tables.threads import Post, Record, Revision, Thread

KEPT_UNUSED = 7 * DAY
_NAME = re.compile(r"\b[0-9a-f]{24}\b")


def expire() -> None:
    """Deletes images that no post holds and that nothing else has mentioned for a week."""
    never_posted = Image.select(Image.id, Image.game, Image.name, Image.unused_since).where(
        ~fn.EXISTS(ImageUse.select().where(ImageUse.image == Image.id))
    )
    for game_id in {image.game_id for image in never_posted.clone()}:
        with game_lock(game_id):
            images = list(never_posted.where(Image.game == game_id))
            mentioned = mentioned_in(game_id, {image.name for image in images})
            for image in images:
                if image.name in mentioned:
                    image.change(unused_since=None)
                elif image.unused_since is None:
                    # If the clock has been set back, the week counts from before that.
                    image.change(unused_since=max(clock.now(), last_beat().gap_from))
                elif image.unused_since + KEPT_UNUSED <= settled_now():
                    image.remove()


def mentioned_in(game_id: int, names: set[str]) -> set[str]:
    """The names that appear in anything other than a post."""
    unfound = set(names)
    for text in _texts_in(game_id):
        unfound.difference_update(_NAME.findall(text))
        if not unfound:
            break
    return names - unfound


def _texts_in(game_id: int) -> Iterator[str]:
    """Deleted rows count too, since they may be restored."""
    threads = ModelSelect(Thread, [Thread.id]).where(Thread.game == game_id)
    posts = Post.select(Post.id).where(Post.thread.in_(threads))
    holders = {
        Game: Game.id == game_id,
        Character: Character.game == game_id,
        Note: Note.game == game_id,
        SavedDraft: SavedDraft.thread.in_(threads),
        Thread: Thread.game == game_id,
        # An undo may bring these back.
        Record: Record.thread.in_(threads)
        & (Record.step.contains("/images/") | Record.step.contains('"picture"')),
        MapVersion: MapVersion.thread.in_(threads) & MapVersion.patch.contains('"picture"'),
        Revision: Revision.post.in_(posts) & Revision.prose.contains("/images/"),
    }
    for table, is_in_game in holders.items():
        columns = [each for each in table._meta.sorted_fields if isinstance(each, TextField)]
        rows: Any = ModelSelect(table, columns).where(is_in_game).tuples()
        for row in rows:
            yield from filter(None, row)
