"""Notes."""

from typing import Annotated

from msgspec import Meta

from pbp.games import json_views, notes
from pbp.web.api.routing import Body, operation
from pbp.web.forms import editable
from pbp.web.forms.versions import set_etag
from pbp.web.pages import my_seat

_GAME = "/games/<id:game_id>"


class NewNote(Body):
    title: str
    text: str
    revealed: bool = False
    private: Annotated[
        bool | None,
        Meta(description="For a GM: only they read it. A player's is private until revealed."),
    ] = None


@operation("GET", f"{_GAME}/notes")
def list_notes(game_id: int) -> list[json_views.Note]:
    """The caller's own notes, those that are revealed, and for a GM the GMs'."""
    return [json_views.note_of(note) for note in notes.notes_for(my_seat(game_id))]


@operation("POST", f"{_GAME}/notes", status=201)
def add_note(game_id: int, body: NewNote) -> json_views.Note:
    """Write a note."""
    return json_views.note_of(
        notes.save(my_seat(game_id), None, body.title, body.text, body.revealed, body.private)
    )


@operation("GET", f"{_GAME}/notes/<id:note_id>")
def get_note(game_id: int, note_id: int) -> json_views.Note:
    """One note."""
    note = notes.note_in(my_seat(game_id), note_id)
    set_etag(editable.note_fields(note))
    return json_views.note_of(note)


@operation("PUT", f"{_GAME}/notes/<id:note_id>", status=204)
def change_note(game_id: int, note_id: int, body: NewNote) -> None:
    """Replace a note, or reveal it."""
    seat = my_seat(game_id)
    with editable.note(seat, note_id):
        notes.save(seat, note_id, body.title, body.text, body.revealed, body.private)
