"""A chapter's threads, and the pages on which a GM orders a game."""

from typing import Any

from flask import Blueprint, Response, request

from pbp.common.form_values import number_in
from pbp.common.refusal import Refusal
from pbp.games import chapters, overview
from pbp.games.contents import contents_for
from pbp.games.seats import Seat
from pbp.threads.reading import bookmarks
from pbp.web.forms import editable
from pbp.web.forms.versions import with_base
from pbp.web.pages import field, go_to, my_seat, page, refused_page

routes = Blueprint("chapters", __name__, url_prefix="/games/<id:game_id>")

THREADS_ON_A_PAGE = 100


def contents_values(seat: Seat) -> dict[str, Any]:
    """What any page that lists a game's threads needs."""
    account_id = seat.account_id
    return {
        "seat": seat,
        "contents": contents_for(seat),
        "unread": {thread.id for thread in bookmarks.unread_threads(account_id)},
        "awaiting": overview.threads_awaiting(account_id) if account_id else set(),
    }


@routes.get("/threads")
def section(game_id: int) -> Response:
    """The section that is named by `in`, or the one that holds the thread `of`."""
    return _section_page(my_seat(game_id), request.args.get("in", "loose"))


@routes.post("/threads/move")
def move_threads(game_id: int) -> Response:
    seat = my_seat(game_id)
    seat.require_gm()
    ticked = set(filter(None, map(number_in, request.form.getlist("thread"))))
    try:
        chapters.put_threads(seat, ticked, number_in(field("to")))
    except Refusal as refusal:
        return _section_page(seat, field("in") or "loose", 422, error=str(refusal), ticked=ticked)
    return go_to(f"/games/{game_id}?said=moved")


@routes.route("/chapters", methods=["GET", "POST"])
def list_chapters(game_id: int) -> Response:
    seat = my_seat(game_id)
    seat.require_gm()
    values: dict[str, Any] = {"seat": seat, "contents": contents_for(seat)}
    if request.method != "POST":
        return page("games/chapters.html", form={"current": "on"}, **values)
    try:
        chapters.add(seat, field("title"), bool(field("current")), bool(field("gathers")))
    except Refusal as refusal:
        return refused_page("games/chapters.html", refusal, **values)
    return go_to(f"/games/{game_id}/chapters?said=saved")


@routes.route("/chapters/<id:chapter_id>", methods=["GET", "POST"])
def edit_chapter(game_id: int, chapter_id: int) -> Response:
    seat = my_seat(game_id)
    chapter = chapters.chapter_in(seat, chapter_id)
    if request.method != "POST":
        form = with_base(editable.chapter_fields(chapter))
        return page("games/chapter.html", seat=seat, chapter=chapter, form=form)
    if field("action") == "delete":
        chapters.remove(seat, chapter_id)
        return go_to(f"/games/{game_id}/chapters?said=binned")
    try:
        with editable.chapter(seat, chapter_id):
            chapters.rename(seat, chapter_id, field("title"))
            if field("action") == "current":
                chapters.make_current(seat, chapter_id)
    except Refusal as refusal:
        return refused_page("games/chapter.html", refusal, seat=seat, chapter=chapter)
    return go_to(f"/games/{game_id}/chapters?said=saved")


@routes.post("/chapters/<id:chapter_id>/place")
def move_chapter(game_id: int, chapter_id: int) -> Response:
    chapters.move(my_seat(game_id), chapter_id, number_in(field("place")) or 0)
    return go_to(f"/games/{game_id}/chapters#chapter-{chapter_id}")


def _section_page(seat: Seat, key: str, status: int = 200, **more: Any) -> Response:
    values = contents_values(seat)
    contents, of = values["contents"], number_in(request.args.get("of"))
    chosen = contents.section_of(of) if of else contents.section(key)
    after = number_in(request.args.get("after")) or 0
    if of and len(chosen.threads) > THREADS_ON_A_PAGE:
        after = of - 1
    threads = [each for each in chosen.in_story_order if each.id > after]
    return page(
        "games/section.html",
        status,
        section=chosen,
        threads=threads[:THREADS_ON_A_PAGE],
        has_more=len(threads) > THREADS_ON_A_PAGE,
        **{"ticked": (of,), **values, **more},
    )
