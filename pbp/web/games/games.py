"""A game's pages: its front page, people, settings and new threads."""

import msgspec
from flask import Blueprint, Response, g, request

from pbp.accounts import keys
from pbp.accounts.preferences import MAIL_CHOICES
from pbp.characters import characters
from pbp.common.form_values import items_in
from pbp.common.refusal import Refusal
from pbp.common.timezones.tz_database import plain_name, zones_of_places
from pbp.games import banners, games, invitations, joining
from pbp.games.seats import Seat
from pbp.store.site import site_address
from pbp.store.tables.games import Member
from pbp.threads import starting
from pbp.web import visitor
from pbp.web.forms import editable, redirecting
from pbp.web.forms.versions import with_base
from pbp.web.games.chapters import contents_values
from pbp.web.pages import field, go_to, my_seat, page, refused_page, takes_an_image, upload
from pbp.web.threads.drawn_posts import hints_query
from pbp.web.threads.thread_members import ticked_members
from pbp.writing.parts import parse_post

routes = Blueprint("games", __name__, url_prefix="/games")


@routes.get("/new")
def new_game_form() -> Response:
    visitor.signed_in()
    return page("games/new.html")


@routes.post("/new")
def new_game() -> Response:
    account = visitor.signed_in()
    try:
        game = games.create(account, field("title"), field("about"))
    except Refusal as refusal:
        return refused_page("games/new.html", refusal)
    return go_to(f"/games/{game.id}")


@routes.get("/<id:game_id>")
def game(game_id: int) -> Response:
    seat = my_seat(game_id)
    asked = None if seat.member else joining.own_request(seat, visitor.account_id(), g.secret)
    return page(
        "games/game.html",
        **contents_values(seat),
        cast=characters.profiles(seat),
        requests=joining.requests_to(seat) if seat.is_gm else [],
        asked=asked,
        kept_seat=joining.seat_kept_for(seat, asked),
        choices=MAIL_CHOICES,
        form={"mail": seat.member and seat.member.mail},
    )


@routes.route("/<id:game_id>/settings", methods=["GET", "POST"])
def settings(game_id: int) -> Response:
    seat = my_seat(game_id)
    seat.require_gm()
    if request.method != "POST":
        return _settings_page(seat)
    try:
        with editable.game(game_id):
            skills, is_public = items_in(field("skills")), bool(field("public"))
            games.update(my_seat(game_id), field("title"), field("about"), skills, is_public)
    except Refusal as refusal:
        return refused_page("games/settings.html", refusal, seat=seat)
    return go_to(f"/games/{game_id}?said=saved")


@routes.post("/<id:game_id>/banner")
@takes_an_image
def set_banner(game_id: int) -> Response:
    seat = my_seat(game_id)
    seat.require_gm()
    try:
        banners.set_banner(seat, upload("image"))
    except Refusal as refusal:
        return _settings_page(seat, status=422, error=str(refusal))
    return go_to(f"/games/{game_id}")


@routes.post("/<id:game_id>/banner/remove")
def remove_banner(game_id: int) -> Response:
    banners.remove_banner(my_seat(game_id))
    return go_to(f"/games/{game_id}")


@routes.route("/<id:game_id>/people", methods=["GET", "POST"])
def people(game_id: int) -> Response:
    seat = my_seat(game_id)
    seat.require_gm()
    if request.method != "POST":
        return _people_page(seat)
    try:
        invited = invitations.invite(seat, field("people"), field("role"))
    except Refusal as refusal:
        return _people_page(seat, status=422, error=str(refusal), form=request.form)
    return _make_links(my_seat(game_id), invited, is_inviting=True)


@routes.post("/<id:game_id>/people/<id:member_id>/link")
def hand_over_link(game_id: int, member_id: int) -> Response:
    seat = my_seat(game_id)
    seat.require_gm()
    return _make_links(seat, [member for member in seat.present if member.id == member_id])


@routes.post("/<id:game_id>/people/<id:member_id>/role")
def set_role(game_id: int, member_id: int) -> Response:
    games.set_role(my_seat(game_id), member_id, field("role"))
    return go_to(f"/games/{game_id}?said=saved")


@routes.post("/<id:game_id>/people/<id:member_id>/timezone")
def set_zone(game_id: int, member_id: int) -> Response:
    games.set_zone(my_seat(game_id), member_id, field("timezone"))
    return go_to(f"/games/{game_id}/people?said=saved")


@routes.post("/<id:game_id>/people/<id:member_id>/address")
def readdress(game_id: int, member_id: int) -> Response:
    invitations.readdress(my_seat(game_id), member_id, field("email"))
    return go_to(f"/games/{game_id}/people?said=saved")


@routes.post("/<id:game_id>/people/<id:member_id>/remove")
def remove(game_id: int, member_id: int) -> Response:
    seat = my_seat(game_id)
    games.remove(seat, member_id)
    return go_to("/" if member_id == seat.person.id else f"/games/{game_id}/people")


@routes.route("/<id:game_id>/threads/new", methods=["GET", "POST"])
def new_thread(game_id: int) -> Response:
    seat = my_seat(game_id)
    seat.require_player()
    if request.method != "POST":
        return page("games/new_thread.html", seat=seat, is_private=False)
    text, members = field("text"), ticked_members()
    asked = (each for each in seat.players if members is None or each.id in members)
    if field("await") or field("deadline").strip():
        text = starting.with_awaiting(text, field("deadline"), field("on_deadline") == "skip")
    elif field("ask") and (others := [each.name for each in asked if each != seat.member]):
        text += f"\n\n/ask {', '.join(others)}"
    try:
        thread = starting.start_story(seat, field("title"), text, field("kind"), members)
    except Refusal as refusal:
        return refused_page(
            "games/new_thread.html", refusal, seat=seat, is_private=members is not None
        )
    return go_to(f"/threads/{thread.id}{hints_query(parse_post(text), 1)}")


def _settings_page(seat: Seat, status: int = 200, error: str | None = None) -> Response:
    form = with_base(editable.game_fields(seat))
    return page("games/settings.html", status, seat=seat, form=form, error=error)


def _make_links(seat: Seat, members: list[Member], is_inviting: bool = False) -> Response:
    """Only the links are kept, so that a reload shows the people as they are now."""
    paths = {each.id: invitations.link_to_hand_over(seat, each.id) for each in members}
    name = redirecting.keep("links", msgspec.msgpack.encode((is_inviting, paths)))
    return go_to(f"/games/{seat.game.id}/people?links={name}")


def _people_page(seat: Seat, status: int = 200, **values: object) -> Response:
    kept = redirecting.kept("links")
    is_inviting, paths = (
        msgspec.msgpack.decode(kept, type=tuple[bool, dict[int, str]]) if kept else (False, {})
    )
    links = [
        (each, site_address(visitor.settings()) + paths[each.id])
        for each in seat.present
        if each.id in paths and keys.live_link(paths[each.id].rpartition("/")[2])
    ]
    return page(
        "games/people.html",
        status,
        seat=seat,
        links=links,
        is_inviting=is_inviting,
        requests=joining.requests_to(seat),
        zones_to_fill={
            member_id: plain_name(zone) for member_id, zone in games.zones_to_fill(seat).items()
        },
        zones=zones_of_places(),
        **values,
    )
