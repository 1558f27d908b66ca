"""The composer's other buttons: previewing, keeping a draft and adding an image."""

from flask import Blueprint, Response, request

from pbp.forum import bookmarks, images
from pbp.forum.previewing import preview
from pbp.rules.refusal import Refusal
from pbp.web import visitor
from pbp.web.pages import field, my_visit, number_in, page, upload
from pbp.web.signing_in import sign_in_page
from pbp.web.threads import thread_page, unsent_page

routes = Blueprint("composing", __name__, url_prefix="/threads/<id:thread_id>")


@routes.post("/draft")
@visitor.checks_own_form
def keep_draft(thread_id: int) -> Response:
    """Saves it and shows how it reads: in the whole page, or alone for the script."""
    if not visitor.account():
        return sign_in_page(request.form.to_dict() | {"next": f"/threads/{thread_id}"}, 401)
    at, text, seen = my_visit(thread_id), field("text"), number_in(field("seen"))
    at.seat.require_player()
    try:
        visitor.check_form()
    except visitor.ExpiredForm:
        return unsent_page(at, 400)
    bookmarks.save_draft(at, text, field("as"), seen)
    reading = preview(at, text, seen, field("as") or None) if text.strip() else None
    if "quietly" in request.args:
        return page("threads/preview.html", preview=reading)
    return thread_page(at, form=request.form, preview=reading)


@routes.post("/images")
@visitor.checks_own_form
def add_image(thread_id: int) -> Response:
    at = my_visit(thread_id)
    at.seat.require_player()
    try:
        path = images.path_of(images.add(at.seat, upload("image")))
    except Refusal as refusal:
        return thread_page(at, 422, form=request.form, error=str(refusal))
    text = f"{field('text').rstrip()}\n\n![Describe the image here]({path})\n".lstrip()
    bookmarks.save_draft(at, text, field("as"), number_in(field("seen")))
    reading = preview(at, text, speaker=field("as") or None)
    return thread_page(at, form={**request.form, "text": text}, preview=reading)
