"""Reading a thread and its roll log."""

import msgspec
from flask import Blueprint, Response, request

from pbp.play import characters, visibility
from pbp.play.roll_log import roll_log
from pbp.play.seats import Visit
from pbp.play.submitting import locked, submit
from pbp.rules.cast import SOMEONE
from pbp.rules.pool.rounds import order_in_words
from pbp.rules.state import Pause
from pbp.store.schedule import waits_in
from pbp.web.board import board_for
from pbp.web.pages import download, go_to, my_visit, number_in, page
from pbp.writing.parts import draft_of

routes = Blueprint("threads", __name__, url_prefix="/threads/<id:thread_id>")

POSTS_ON_A_PAGE = 25
DRAWS_ON_A_PAGE = 50


@routes.get("")
def thread(thread_id: int) -> Response:
    return thread_page(my_visit(thread_id), first=number_in(request.args.get("from")))


def thread_page(
    at: Visit, status: int = 200, first: int | None = None, **values: object
) -> Response:
    """A page is a range of post numbers: the latest, unless `first` says where to start."""
    latest = max(1, at.thread.version - POSTS_ON_A_PAGE + 1)
    first = min(first or latest, latest)
    last = first + POSTS_ON_A_PAGE - 1
    board = board_for(at)
    cast = board.fight.fighters if board.fight else characters.known_to(at.seat)
    unanswered, beat = visibility.for_the_gm(at)
    return page(
        "threads/thread.html",
        status,
        at=at,
        board=board,
        posts=visibility.shown_between(at, first, last),
        earlier=max(1, first - POSTS_ON_A_PAGE) if first > 1 else None,
        later=last + 1 if first < latest else None,
        clocks=_clocks(at),
        own=[each.name for each in cast if at.seat.person.runs(each)],
        could_prepare=visibility.could_prepare(at),
        prepared=visibility.prepared_facts(at),
        orders={name: order_in_words(order) for name, order in visibility.own_orders(at).items()},
        unanswered=unanswered,
        beat=beat,
        **{"new_since": None, **values},
    )


def unsent_page(at: Visit, status: int = 200) -> Response:
    """The thread, with a post that came in an expired form ready to be sent."""
    error = "Your post is not sent yet. Check it, and press Post."
    return thread_page(at, status, form=request.form, error=error)


def _clocks(at: Visit) -> dict[tuple[bool, int], list[str]]:
    """Who is awaited, grouped by whether they are away and until when they have."""
    clocks: dict[tuple[bool, int], list[str]] = {}
    for wait in waits_in(at.thread.id):
        member = next(each for each in at.seat.members if each.id == wait.member_id)
        until = member.away_until if wait.stopped_at else wait.due_at
        if until and not at.scene.pause:
            clocks.setdefault((bool(wait.stopped_at), until // 60 * 60), []).append(member.name)
    return clocks


@routes.get("/posts/<id:number>")
def lasting_link(thread_id: int, number: int) -> Response:
    first = (max(number, 1) - 1) // POSTS_ON_A_PAGE * POSTS_ON_A_PAGE + 1
    return go_to(f"/threads/{my_visit(thread_id).thread.id}?from={first}#post-{number}")


@routes.post("/safety")
def stop_the_scene(thread_id: int) -> Response:
    with locked(my_visit(thread_id)) as at:
        at.seat.require_player()
        if at.scene.pause != Pause(None, SOMEONE):
            submit(at, draft_of("/safety"))
    return go_to(f"/threads/{thread_id}#write")


@routes.get("/rolls")
def rolls(thread_id: int) -> Response:
    at = my_visit(thread_id)
    last = min(number_in(request.args.get("to")) or at.thread.draws, at.thread.draws)
    first = max(1, last - DRAWS_ON_A_PAGE + 1)
    return page("threads/rolls.html", at=at, log=roll_log(at, first, last), first=first, last=last)


@routes.get("/rolls.json")
def rolls_file(thread_id: int) -> Response:
    content = msgspec.json.format(msgspec.json.encode(roll_log(my_visit(thread_id))))
    return download(content, f"rolls-{thread_id}.json", "application/json")
