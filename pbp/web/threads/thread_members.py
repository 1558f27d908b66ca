"""Choosing who can see a thread."""

from flask import Blueprint, Response, request

from pbp.common.form_values import number_in
from pbp.common.refusal import Refusal
from pbp.threads import membership
from pbp.web.forms import editable
from pbp.web.forms.versions import with_base
from pbp.web.pages import field, go_to, my_visit, page, refused_page

routes = Blueprint("thread_members", __name__, url_prefix="/threads/<id:thread_id>")


@routes.route("/members", methods=["GET", "POST"])
def edit(thread_id: int) -> Response:
    at = my_visit(thread_id)
    fields = editable.member_fields(at)
    if request.method != "POST":
        return page("threads/members.html", at=at, form=with_base(fields))
    try:
        with editable.thread_members(thread_id):
            membership.change_members(at, None if field("open") else ticked_members())
    except Refusal as refusal:
        return refused_page("threads/members.html", refusal, at=my_visit(thread_id))
    return go_to(f"/threads/{thread_id}?said=saved")


def ticked_members() -> list[int] | None:
    """None means everyone. Ticking one name is enough to make a thread private."""
    boxes = (name for name in request.form if name.startswith("member-"))
    ids = [number_in(name.removeprefix("member-")) or 0 for name in boxes]
    return ids if ids or field("private") else None
