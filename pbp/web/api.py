"""The JSON API. It shows each caller only what their page would."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import wraps
from typing import Any

import msgspec
from flask import Blueprint, Response, abort, request

from pbp.play import overview, receipts
from pbp.play.roll_log import roll_log
from pbp.play.seats import Visit
from pbp.play.submitting import locked, submit
from pbp.play.visibility import Shown, shown, shown_between
from pbp.rules.dice.log import RollLog
from pbp.rules.moves import options
from pbp.rules.refusal import Refusal
from pbp.rules.summary import FightSummary, summary
from pbp.store.site import site_address
from pbp.web import api_shapes as shapes
from pbp.web import visitor
from pbp.web.errors import status_of
from pbp.web.openapi import Operation, described
from pbp.web.pages import my_seat, my_visit, number_in
from pbp.writing.parts import Draft, as_json, draft_of

PREFIX = "/api/v1"
POSTS_IN_AN_ANSWER = 100

routes = Blueprint("api", __name__, url_prefix=PREFIX)
_operations: list[Operation] = []

View = Callable[..., Any]


def _operation(
    rule: str, gives: type, takes: type | None = None, *parameters: dict[str, Any]
) -> Callable[[View], View]:
    def register(view: View) -> View:
        @wraps(view)
        def answer(**ids: int) -> Response:
            if not visitor.account():
                raise visitor.NotSignedIn(
                    "Send a valid API token as “Authorization: Bearer TOKEN”."
                )
            result = view(**ids)
            return _json(*result) if takes else _json(200, as_json(result))

        _operations.append(
            Operation(rule, view.__name__, view.__doc__ or "", gives, takes, parameters)
        )
        routes.add_url_rule(rule, view_func=answer, methods=["POST" if takes else "GET"])
        return view

    return register


@routes.get("/openapi.json")
def openapi() -> Response:
    return _json(200, as_json(described(_operations, PREFIX)))


@_operation("/me", shapes.Me)
def get_me() -> shapes.Me:
    """The caller, their games, and what is waiting on them."""
    me = visitor.signed_in()
    home = overview.home(me.id)
    games = [shapes.ListedGame(game.id, game.title) for game in home.games.values()]
    waiting = [
        shapes.Waiting(
            thread.id, thread.title, wait.owed, _time(wait.due_at) if wait.due_at else None
        )
        for wait, thread in home.waiting
    ]
    return shapes.Me(me.name, me.timezone, games, waiting)


@_operation("/games/<id:game_id>", shapes.Game)
def get_game(game_id: int) -> shapes.Game:
    """A game and its threads."""
    seat = my_seat(game_id)
    threads = [
        shapes.ListedThread(each.id, each.title, each.status, each.version)
        for each in overview.threads_in(seat)
    ]
    return shapes.Game(seat.game.id, seat.game.title, threads)


@_operation("/threads/<id:thread_id>", shapes.Thread)
def get_thread(thread_id: int) -> shapes.Thread:
    """A thread, and where its fight stands."""
    at = my_visit(thread_id)
    thread, possible = at.thread, options(at.scene, at.seat.person) if at.seat.may_post else []
    moves = [shapes.Option(each.verb, each.usage, each.meaning, each.owed) for each in possible]
    return shapes.Thread(
        thread.id,
        thread.title,
        thread.version,
        _fight(at),
        thread.game_id,
        bool(at.scene.pause),
        at.seal,
        moves,
    )


@_operation(
    "/threads/<id:thread_id>/posts",
    shapes.Posts,
    None,
    {"name": "after", "in": "query", "schema": {"type": "integer", "minimum": 0}},
)
def list_posts(thread_id: int) -> shapes.Posts:
    """A thread's posts, oldest first."""
    at, after = my_visit(thread_id), number_in(request.args.get("after", "0"))
    if after is None:
        raise Refusal("“after” must be a post’s id.")
    last = after + POSTS_IN_AN_ANSWER
    following = f"{site_address(visitor.settings())}{request.path}?after={last}"
    posts = [_post(post) for post in shown_between(at, after + 1, last)]
    return shapes.Posts(posts, following if last < at.thread.version else None)


@_operation(
    "/threads/<id:thread_id>/posts",
    shapes.Posted,
    shapes.NewPost,
    {"name": "Idempotency-Key", "in": "header", "schema": {"type": "string"}},
)
def add_post(thread_id: int) -> receipts.Answer:
    """Make a post. The same Idempotency-Key again gives the first answer."""
    at, new = my_visit(thread_id), _body()
    at.seat.require_player()
    key = request.headers.get("Idempotency-Key")
    try:
        draft: Draft | Refusal = draft_of(new.text)
    except Refusal as refusal:
        draft = refusal
    with locked(at) as now:
        return receipts.once(now, f"api:{key}" if key else None, lambda: _posted(now, draft, new))


@_operation("/threads/<id:thread_id>/rolls", RollLog)
def get_rolls(thread_id: int) -> RollLog:
    """The roll log, which `pbp verify` reads."""
    return roll_log(my_visit(thread_id))


def _body() -> shapes.NewPost:
    try:
        return msgspec.json.decode(request.get_data(), type=shapes.NewPost)
    except msgspec.ValidationError as error:
        raise Refusal(f'The body should be like {{"text": "…"}}. {error}.') from None
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        abort(400, f"The body is not JSON in UTF-8: {error}.")


def _posted(at: Visit, draft: Draft | Refusal, new: shapes.NewPost) -> receipts.Answer:
    try:
        if isinstance(draft, Refusal):
            raise draft
        post = submit(at, draft, new.seen, new.speaker)
    except Refusal as refusal:
        return status_of(refusal), as_json(shapes.Error(str(refusal)))
    after = Visit(at.seat, at.thread)
    fields = msgspec.structs.asdict(_post(shown(after, post)))
    return 201, as_json(shapes.Posted(**fields, version=post.number, fight=_fight(after)))


def _post(post: Shown) -> shapes.Post:
    plain = (
        "author",
        "text",
        "html",
        "byline",
        "events",
        "whispered_to",
        "draw",
        "void",
        "edited",
        "deleted",
    )
    fields = {name: getattr(post, name) for name in plain}
    return shapes.Post(id=post.number, created_at=_time(post.created_at), **fields)


def _fight(at: Visit) -> FightSummary | None:
    return summary(at.scene.fight) if at.scene.fight else None


def _time(moment: int) -> str:
    return datetime.fromtimestamp(moment, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _json(status: int, body: str) -> Response:
    return Response(body, status, mimetype="application/json")
