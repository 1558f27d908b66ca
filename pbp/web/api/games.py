"""Games and their people."""

from typing import Literal

from flask import Response, request
from msgspec import Struct

from pbp.accounts import preferences
from pbp.games import banners, games, invitations, joining, json_views
from pbp.games.contents import contents_for
from pbp.store.site import site_address
from pbp.threads.reading import bookmarks
from pbp.web import visitor
from pbp.web.api.routing import Body, operation
from pbp.web.forms import editable
from pbp.web.forms.versions import set_etag
from pbp.web.games.exporting import export_response
from pbp.web.pages import my_seat

_GAME = "/games/<id:game_id>"
_MEMBER = f"{_GAME}/members/<id:member_id>"
Role = Literal["gm", "player", "spectator"]


class ListedGame(Struct):
    id: int
    title: str


class ListedThread(Struct):
    id: int
    title: str
    status: str
    version: int
    unread: bool
    chapter: int | None


class Game(ListedGame):
    about: str
    public: bool
    skills: list[str]
    threads: list[ListedThread]
    members: list[json_views.Member]
    banner: str | None
    chapters: list[json_views.Chapter]


class NewGame(Body):
    title: str
    about: str = ""


class GameSettings(NewGame):
    skills: list[str] = []
    public: bool = False


class Invitations(Body):
    people: str
    role: Role = "player"


class Invited(Struct):
    member: int
    name: str
    link: str


class MemberSettings(Body):
    role: Role | None = None
    timezone: str | None = None
    email: str | None = None


class MailChoice(Body):
    mail: Literal["turn", "all", "digest", "none"]


@operation("GET", "/games")
def list_public_games(before: int = 0) -> list[ListedGame]:
    """Public games, newest first."""
    return [ListedGame(game.id, game.title) for game in joining.public_games(before)]


@operation("POST", "/games", status=201, gives=Game)
def add_game(body: NewGame) -> object:
    """Start a game, as its GM."""
    return get_game(games.create(visitor.signed_in(), body.title, body.about).id)


@operation("GET", _GAME)
def get_game(game_id: int) -> Game:
    """A game, its threads and its people."""
    seat = my_seat(game_id)
    set_etag(editable.game_fields(seat))
    game, unread = seat.game, {each.id for each in bookmarks.unread_threads(visitor.account_id())}
    contents = contents_for(seat)
    chapter_of = contents.chapter_of
    threads = [
        ListedThread(
            each.id,
            each.title,
            each.status,
            each.version,
            each.id in unread,
            chapter_of.get(each.id),
        )
        for each in contents.threads
    ]
    return Game(
        game.id,
        game.title,
        game.about,
        bool(game.is_public),
        game.skills.splitlines(),
        threads,
        json_views.members_of(seat),
        json_views.banner_of(seat),
        json_views.chapters_of(seat, contents),
    )


@operation("PUT", _GAME, status=204)
def change_game(game_id: int, body: GameSettings) -> None:
    """Replace a game's settings."""
    with editable.game(game_id):
        games.update(my_seat(game_id), body.title, body.about, body.skills, body.public)


@operation("PUT", f"{_GAME}/banner", status=204, upload="image/*")
def set_banner(game_id: int) -> None:
    """Give a game a banner."""
    banners.set_banner(my_seat(game_id), request.stream)


@operation("DELETE", f"{_GAME}/banner", status=204)
def remove_banner(game_id: int) -> None:
    """Remove a game's banner."""
    banners.remove_banner(my_seat(game_id))


@operation("POST", f"{_GAME}/members", status=201)
def add_members(game_id: int, body: Invitations) -> list[Invited]:
    """Invite people, listed one to a line by name, address or both."""
    invited = invitations.invite(my_seat(game_id), body.people, body.role)
    seat, site = my_seat(game_id), site_address(visitor.settings())
    return [
        Invited(each.id, each.name, site + invitations.link_to_hand_over(seat, each.id))
        for each in invited
    ]


@operation("PATCH", _MEMBER, status=204)
def change_member(game_id: int, member_id: int, body: MemberSettings) -> None:
    """Change someone's role, their invitation's address, or their timezone if they play by mail."""
    seat = my_seat(game_id)
    seat.require_gm()
    if body.timezone is not None:
        games.set_zone(seat, member_id, body.timezone)
    if body.email is not None:
        invitations.readdress(seat, member_id, body.email)
    if body.role:
        games.set_role(seat, member_id, body.role)


@operation("DELETE", _MEMBER, status=204)
def remove_member(game_id: int, member_id: int) -> None:
    """Remove someone, or leave."""
    games.remove(my_seat(game_id), member_id)


@operation("PUT", f"{_GAME}/mail", status=204)
def choose_mail(game_id: int, body: MailChoice) -> None:
    """Choose what mail the caller gets from this game."""
    preferences.choose_mail(my_seat(game_id), body.mail)


@operation("GET", f"{_GAME}/export.zip")
def export_game(game_id: int) -> Response:
    """What the caller may see of the game, as HTML and JSON in a zip file."""
    return export_response(my_seat(game_id))
