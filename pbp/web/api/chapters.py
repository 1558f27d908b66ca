"""Chapters."""

from typing import Annotated

from msgspec import Meta

from pbp.games import chapters, json_views
from pbp.games.contents import contents_for
from pbp.games.seats import NotFound
from pbp.web.api.routing import Body, operation
from pbp.web.forms import editable
from pbp.web.forms.versions import set_etag
from pbp.web.pages import my_seat, my_visit

_CHAPTERS = "/games/<id:game_id>/chapters"
_CHAPTER = f"{_CHAPTERS}/<id:chapter_id>"


class NewChapter(Body):
    title: str
    current: bool = True
    gathers: Annotated[bool, Meta(description="It takes in the scenes that are in none.")] = False


class ChapterSettings(Body):
    title: str | None = None
    place: Annotated[int, Meta(ge=1, description="The first is 1.")] | None = None
    current: Annotated[bool, Meta(description="True makes it the current one.")] = False


class ChosenChapter(Body):
    chapter: int | None


@operation("GET", _CHAPTERS)
def list_chapters(game_id: int) -> list[json_views.Chapter]:
    """A game's chapters in order. Only GMs get one in which the caller could read nothing."""
    seat = my_seat(game_id)
    return json_views.chapters_of(seat, contents_for(seat))


@operation("POST", _CHAPTERS, status=201)
def add_chapter(game_id: int, body: NewChapter) -> json_views.Chapter:
    """Add a chapter after the others. New scenes and fights go in the current one."""
    chapter = chapters.add(my_seat(game_id), body.title, body.current, body.gathers)
    return _chapter(game_id, chapter.id)


@operation("GET", _CHAPTER)
def get_chapter(game_id: int, chapter_id: int) -> json_views.Chapter:
    """One chapter."""
    chapter = _chapter(game_id, chapter_id)
    set_etag(editable.chapter_fields(chapter))
    return chapter


@operation("PATCH", _CHAPTER, status=204)
def change_chapter(game_id: int, chapter_id: int, body: ChapterSettings) -> None:
    """Rename a chapter, move it, or make it the current one."""
    seat = my_seat(game_id)
    with editable.chapter(seat, chapter_id):
        if body.title is not None:
            chapters.rename(seat, chapter_id, body.title)
        if body.place:
            chapters.move(seat, chapter_id, body.place)
        if body.current:
            chapters.make_current(seat, chapter_id)


@operation("DELETE", _CHAPTER, status=204)
def remove_chapter(game_id: int, chapter_id: int) -> None:
    """Delete a chapter. Its threads stay."""
    chapters.remove(my_seat(game_id), chapter_id)


@operation("PUT", "/threads/<id:thread_id>/chapter", status=204)
def put_in_chapter(thread_id: int, body: ChosenChapter) -> None:
    """Move a thread to a chapter, or with null out of its own."""
    chapters.put_threads(my_visit(thread_id).seat, [thread_id], body.chapter)


def _chapter(game_id: int, chapter_id: int) -> json_views.Chapter:
    seat = my_seat(game_id)
    for each in json_views.chapters_of(seat, contents_for(seat)):
        if each.id == chapter_id:
            return each
    raise NotFound
