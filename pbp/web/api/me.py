"""The caller's own account, and what crosses their games."""

from msgspec import Struct

from pbp.accounts import account_deletion, accounts, preferences
from pbp.games import json_views, overview
from pbp.search import searching
from pbp.web import visitor
from pbp.web.api.games import ListedGame
from pbp.web.api.routing import Body, operation
from pbp.web.forms import editable
from pbp.web.forms.versions import set_etag


class Waiting(Struct):
    thread: int
    title: str
    owed: str
    due_at: str | None


class Me(Struct):
    name: str
    timezone: str
    games: list[ListedGame]
    waiting: list[Waiting]


class MySettings(Body):
    name: str | None = None
    timezone: str | None = None
    quiet_hours: tuple[str, str] | None = None


class Confirmation(Body):
    email: str
    password: str = ""


class Hit(Struct):
    thread: int
    post: json_views.Post


class Named(Struct):
    game: int
    id: int
    name: str


class Hits(Struct):
    hits: list[Hit]
    before: int | None
    threads: list[Named]
    notes: list[Named]
    characters: list[Named]


@operation("GET", "/me")
def get_me() -> Me:
    """The caller, their games, and what is waiting on them."""
    me = visitor.signed_in()
    set_etag(editable.whole_account_fields(me))
    home = overview.home(me.id)
    games = [ListedGame(game.id, game.title) for game in home.games.values()]
    waiting = [
        Waiting(
            thread.id,
            thread.title,
            wait.owed,
            json_views.time_of(wait.due_at) if wait.due_at else None,
        )
        for wait, thread in home.waiting
    ]
    return Me(me.name, me.timezone, games, waiting)


@operation("PATCH", "/me", status=204)
def change_me(body: MySettings) -> None:
    """Change the caller's name, timezone or quiet hours, such as ["22:00", "08:00"]."""
    me = visitor.signed_in()
    # An unchanged timezone is not checked again, since its name may be refused as ambiguous.
    is_new_zone = body.timezone and body.timezone != me.timezone
    with editable.account(editable.whole_account_fields):
        accounts.update(me, body.name or me.name, body.timezone if is_new_zone else None)
        if body.quiet_hours:
            preferences.set_quiet_hours(me, *body.quiet_hours)


@operation("POST", "/me/deletion", status=204)
def delete_me(body: Confirmation) -> None:
    """Delete the caller's account. Their posts stay, under no name. It needs their password."""
    account_deletion.delete_account(visitor.confirmed_account(body.password), body.email)


@operation("GET", "/search")
def search(
    q: str = "", game: int = 0, thread: int = 0, character: int = 0, before: int = 0
) -> Hits:
    """Search the caller's games or one game, or only the posts of a thread or a character."""
    me = visitor.signed_in().id
    within = searching.checked(me, searching.Within(game, thread, character))
    results = searching.search(me, q, within, before)
    return Hits(
        [Hit(each.at.thread.id, json_views.post_of(each.post.veiled())) for each in results.found],
        results.before,
        [Named(each.game_id, each.id, each.title) for each in results.threads],
        [Named(seat.game.id, note.id, note.title) for seat, note, _ in results.notes],
        [Named(seat.game.id, each.id, each.sheet.name) for seat, each, _ in results.characters],
    )
