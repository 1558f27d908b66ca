"""The pages of a game's notes."""

from contextlib import nullcontext

from flask import Blueprint, Response, request

from pbp.common.form_values import number_in
from pbp.common.refusal import Refusal
from pbp.games import notes
from pbp.web.forms import editable
from pbp.web.forms.versions import with_base
from pbp.web.pages import field, go_to, my_seat, page, refused_page

routes = Blueprint("notes", __name__, url_prefix="/games/<id:game_id>/notes")


@routes.get("")
def list_notes(game_id: int) -> Response:
    seat, start = my_seat(game_id), number_in(request.args.get("from"))
    listed, following = notes.page_of(seat, start)
    return page(
        "games/notes.html",
        seat=seat,
        notes=listed,
        start=start,
        following=following,
        may_edit=notes.may_edit,
    )


@routes.route("/new", methods=["GET", "POST"])
@routes.route("/<id:note_id>", methods=["GET", "POST"])
def edit_note(game_id: int, note_id: int | None = None) -> Response:
    seat = my_seat(game_id)
    seat.require_player()
    note = notes.editable(seat, note_id) if note_id else None
    if request.method != "POST":
        form = with_base(editable.note_fields(note)) if note else {}
        return page("games/note.html", seat=seat, note=note, form=form)
    readers = field("revealed")
    is_private = {"me": True, "gms": False}.get(readers)
    try:
        with editable.note(seat, note_id) if note_id else nullcontext():
            if note_id and field("action") == "delete":
                notes.remove(seat, note_id)
                return go_to(f"/games/{game_id}/notes?said=binned")
            notes.save(seat, note_id, field("title"), field("text"), readers == "on", is_private)
    except Refusal as refusal:
        return refused_page("games/note.html", refusal, seat=seat, note=note)
    return go_to(f"/games/{game_id}/notes?said=saved" + (f"&from={note_id}" if note_id else ""))


@routes.post("/<id:note_id>/delete")
def delete_note(game_id: int, note_id: int) -> Response:
    notes.remove(my_seat(game_id), note_id)
    return go_to(f"/games/{game_id}/notes?said=binned")
