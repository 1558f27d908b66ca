"""The pages of a game's decks and random tables."""

from contextlib import nullcontext

from flask import Blueprint, Response, request

from pbp.cards_and_tables import decks, hands, random_tables
from pbp.common.refusal import Refusal
from pbp.web.forms import editable_cards
from pbp.web.forms.versions import with_base
from pbp.web.pages import field, go_to, my_seat, page, refused_page

routes = Blueprint("cards_and_tables", __name__, url_prefix="/games/<id:game_id>")


@routes.get("/cards")
def overview(game_id: int) -> Response:
    seat = my_seat(game_id)
    found = {"decks": hands.decks_for(seat), "tables": random_tables.listed(seat)}
    return page("cards/overview.html", 200, seat=seat, **found)


@routes.route("/decks/new", methods=["GET", "POST"])
@routes.route("/decks/<id:deck_id>", methods=["GET", "POST"])
def edit_deck(game_id: int, deck_id: int | None = None) -> Response:
    seat = my_seat(game_id)
    seat.require_gm()
    if request.method != "POST":
        form = with_base(editable_cards.deck_fields(seat, deck_id)) if deck_id else {}
        return page("cards/edit_deck.html", seat=seat, deck_id=deck_id, form=form)
    try:
        with editable_cards.deck(seat, deck_id) if deck_id else nullcontext():
            if deck_id and field("action") == "delete":
                decks.remove(seat, deck_id)
            else:
                decks.save(seat, deck_id, field("name"), field("text"))
    except Refusal as refusal:
        return refused_page("cards/edit_deck.html", refusal, seat=seat, deck_id=deck_id)
    return go_to(f"/games/{game_id}/cards?said=saved")


@routes.get("/tables/<id:table_id>")
def show_table(game_id: int, table_id: int) -> Response:
    seat = my_seat(game_id)
    table = random_tables.table_of(row := random_tables.table_in(seat, table_id))
    seal = table.entries.sealed(table.key).seal
    return page("cards/table.html", seat=seat, row=row, entries=table.entries, seal=seal)


@routes.route("/tables/new", methods=["GET", "POST"])
@routes.route("/tables/<id:table_id>/edit", methods=["GET", "POST"])
def edit_table(game_id: int, table_id: int | None = None) -> Response:
    seat = my_seat(game_id)
    seat.require_gm()
    if request.method != "POST":
        form = with_base(editable_cards.table_fields(seat, table_id)) if table_id else {}
        return page("cards/edit_table.html", seat=seat, table_id=table_id, form=form)
    try:
        with editable_cards.table(seat, table_id) if table_id else nullcontext():
            if table_id and field("action") == "delete":
                random_tables.remove(seat, table_id)
                return go_to(f"/games/{game_id}/cards?said=saved")
            is_shared = bool(field("shared"))
            row = random_tables.save(seat, table_id, field("name"), field("text"), is_shared)
    except Refusal as refusal:
        return refused_page("cards/edit_table.html", refusal, seat=seat, table_id=table_id)
    return go_to(f"/games/{game_id}/tables/{row.id}?said=saved")
