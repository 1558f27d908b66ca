"""The search page."""

from flask import Blueprint, Response, request

from pbp.characters import characters
from pbp.common.form_values import number_in
from pbp.games import overview
from pbp.games.contents import contents_for
from pbp.search import searching
from pbp.search.sought import MOST_CHARACTERS
from pbp.web import visitor
from pbp.web.pages import my_seat, page

routes = Blueprint("search", __name__)


@routes.get("/search")
def search() -> Response:
    asked = searching.Within(*(number_in(request.args.get(n)) for n in searching.Within._fields))
    account_id = visitor.account_id() if any(asked) else visitor.signed_in().id
    within, typed = searching.checked(account_id, asked), request.args.get("q", "")
    seat = my_seat(within.game) if within.game else None
    return page(
        "search.html",
        results=searching.search(account_id, typed, within, number_in(request.args.get("before"))),
        typed=typed[:MOST_CHARACTERS],
        within=within,
        seat=seat,
        games=[] if seat else list(overview.games_of(account_id or 0).values()),
        cast=characters.profiles(seat) if seat else [],
        sections=contents_for(seat).sections if seat else [],
    )
