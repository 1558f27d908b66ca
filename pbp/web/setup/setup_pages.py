"""The pages on which a GM sets up a fight: the form, fight files and hidden beats."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

from flask import Blueprint, Response, request

from pbp.characters import characters
from pbp.characters.sheets import portraits_in
from pbp.common.form_values import Form, number_in
from pbp.common.refusal import Refusal
from pbp.common.words import listing
from pbp.games.seats import NotFound, Seat, Visit
from pbp.rules.odds.forecast import ASSUMPTIONS_ON_THE_SITE
from pbp.rules.setup.fight_file import MOST_BYTES, read_fight_file, write_fight_file
from pbp.rules.setup.model import Setup
from pbp.threads import prepared, presets, starting
from pbp.web.forms import editable
from pbp.web.forms.versions import form_after, with_base
from pbp.web.map_editor import editor_path
from pbp.web.pages import download, field, go_to, my_seat, my_visit, page, refused_page_with_field
from pbp.web.setup import first_post, setup_form
from pbp.web.setup.forecasts import report_for_form
from pbp.web.setup.setup_fields import fields_of

routes = Blueprint("setup_pages", __name__)


@routes.route("/games/<id:game_id>/fights/new", methods=["GET", "POST"])
def new_fight(game_id: int) -> Response:
    seat = my_seat(game_id)
    seat.require_gm()
    if request.method == "POST":
        return _handle_form(seat, None, lambda setup: starting.set_up_fight(seat, setup).id)
    if (name := request.args.get("preset")) in presets.NAMED:
        return _form_page(seat, None, fields_of(presets.preset(seat, name)))
    return page("setup/start.html", seat=seat, presets=presets.NAMED)


@routes.post("/games/<id:game_id>/fights/upload")
def upload(game_id: int) -> Response:
    seat = my_seat(game_id)
    seat.require_gm()
    try:
        if not (file := request.files.get("file")):
            raise Refusal("Choose a fight file first.")
        setup = read_fight_file(file.read(MOST_BYTES + 1)).setup
    except Refusal as refusal:
        return page("setup/start.html", 422, seat=seat, presets=presets.NAMED, error=str(refusal))
    return _form_page(seat, None, fields_of(presets.with_players(seat, setup)))


@routes.route("/threads/<id:thread_id>/setup", methods=["GET", "POST"])
def change_setup(thread_id: int) -> Response:
    at = my_visit(thread_id)
    fields = _with_opening(at)

    def save(changed: Setup) -> int:
        with editable.setup(thread_id, _with_opening):
            starting.change_setup(at, changed)
        return thread_id

    if request.method == "POST":
        return _handle_form(at.seat, thread_id, save)
    if at.thread.status != "setup":
        return go_to(f"/threads/{thread_id}")
    return _form_page(at.seat, thread_id, with_base(fields))


@routes.get("/threads/<id:thread_id>/fight.toml")
def fight_file(thread_id: int) -> Response:
    content = write_fight_file(starting.setup_of(my_visit(thread_id)))
    return download(content, f"fight-{thread_id}.toml", "application/toml")


@routes.route("/threads/<id:thread_id>/beats", methods=["GET", "POST"])
def beats(thread_id: int) -> Response:
    at = my_visit(thread_id)
    at.seat.require_gm()
    if not (at.scene.fight and at.scene.fight.wheel):
        raise NotFound
    spent, past = starting.posted_beats(at.scene)
    form: Form = request.form
    refused = None
    if request.method != "POST":
        form = with_base(editable.beats_fields(at))
    elif field("action") == "add-wheel":
        form = setup_form.with_rows_changed(form, "add-wheel")
    else:
        try:
            as_of = (number_in(field("spent")) or 0, number_in(field("past")) or 0)
            # If the Wheel has turned, saying so explains more than a list of what changed.
            with editable.beats(thread_id) if as_of == (spent, past) else nullcontext():
                starting.change_beats(at, setup_form.scripts_from(form), as_of)
            return go_to(f"/threads/{thread_id}?said=saved")
        except Refusal as refusal:
            refused, form = refusal, form_after(refusal)
    return _page_with_form(
        "setup/beats.html", form, refused, at=at, action=request.path, spent=spent, past=past
    )


def _with_opening(at: Visit) -> Form:
    return {**editable.setup_fields(at), **first_post.fields_from_draft(at)}


def _handle_form(seat: Seat, thread_id: int | None, save: Callable[[Setup], int]) -> Response:
    action = field("action")
    if action.startswith(("add-", "remove:")):
        form = setup_form.with_rows_changed(request.form, action, characters.known_to(seat))
        return _form_page(seat, thread_id, form)
    try:
        setup = setup_form.setup_from(request.form)
        if action == "check":
            return _form_page(seat, thread_id, request.form)
        seated = [member.id for member in seat.players]
        unseated = [
            each.name for each in setup.fighter if not each.npc and each.player not in seated
        ]
        if unseated and action == "begin":
            raise Refusal(f"Choose who plays {listing(unseated)}.")
        saved = save(setup)
    except Refusal as refusal:
        return _form_page(seat, thread_id, form_after(refusal), refusal)
    if action == "begin" and (scene := number_in(field("scene"))):
        return first_post.begin_in_scene(saved, scene, field("opening"))
    finish = first_post.begin_fight if action == "begin" else first_post.save_as_draft
    answer = finish(saved, field("opening"))
    is_all_saved = answer.location == f"/threads/{saved}"
    return go_to(editor_path(saved)) if action == "map" and is_all_saved else answer


def _form_page(
    seat: Seat, thread_id: int | None, form: Form, refusal: Refusal | None = None
) -> Response:
    known = characters.known_to(seat)
    return _page_with_form(
        "setup/form.html",
        form,
        refusal,
        seat=seat,
        thread_id=thread_id,
        action=f"/threads/{thread_id}/setup" if thread_id else f"/games/{seat.game.id}/fights/new",
        layout=setup_form.layout_of(form),
        spare=setup_form.not_yet_in(form, known),
        character_in=setup_form.characters_in(form, known),
        portraits=portraits_in(seat.game.portraits),
        report=report_for_form(seat, form),
        scenes=[(each.id, f"In “{each.title}”") for each in prepared.scenes_with_room(seat)],
        assumptions=ASSUMPTIONS_ON_THE_SITE,
    )


def _page_with_form(template: str, form: Form, refusal: Refusal | None, **values: Any) -> Response:
    values |= {"form": form, "wheels": setup_form.wheels_in(form)}
    return (
        refused_page_with_field(template, refusal, **values)
        if refusal
        else page(template, **values)
    )
