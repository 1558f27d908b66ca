"""The GM's desk."""

from flask import Blueprint, Response

from pbp.play import desk
from pbp.web import visitor
from pbp.web.pages import field, go_to, my_visit, number_in, page

routes = Blueprint("desk", __name__)
_WAIT = "/threads/<id:thread_id>/waits/<id:member_id>"


@routes.get("/desk")
def tables() -> Response:
    return page("desk.html", tables=desk.tables_of(visitor.signed_in().id))


@routes.post(f"{_WAIT}/nudge")
def nudge(thread_id: int, member_id: int) -> Response:
    desk.nudge(my_visit(thread_id), member_id, _number("since"))
    return go_to("/desk?said=nudged")


@routes.post(f"{_WAIT}/extend")
def extend(thread_id: int, member_id: int) -> Response:
    desk.give_more_time(my_visit(thread_id), member_id, _number("since"), _number("length"))
    return go_to("/desk?said=extended")


@routes.post(f"{_WAIT}/skip")
def skip(thread_id: int, member_id: int) -> Response:
    desk.skip(my_visit(thread_id), member_id, _number("since"))
    return go_to("/desk?said=skipped")


def _number(name: str) -> int:
    return number_in(field(name)) or 0
