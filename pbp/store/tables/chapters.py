"""The table of a game's chapters."""

from peewee import IntegerField, ModelSelect, TextField

from pbp.store.deletable import Deletable
from pbp.store.prebuilt_queries import prebuilt
from pbp.store.tables.games import InGame


class Chapter(InGame, Deletable):
    """Threads go on naming a deleted chapter, so restoring it gives them back."""

    title = TextField()
    place = IntegerField()


@prebuilt
def chapters_of(game_id: int) -> "ModelSelect[Chapter]":
    return Chapter.select().where(Chapter.game == game_id).order_by(Chapter.place, Chapter.id)
