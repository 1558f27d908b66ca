"""Public games, and asking to join one."""

from pbp.notify import outbox
from pbp.play import invitations, keys
from pbp.play.seats import NotFound, Seat
from pbp.rules.lengths import DAY
from pbp.rules.refusal import Refusal
from pbp.rules.words import clean, shortened
from pbp.store.forum import JoinRequest
from pbp.store.people import Account, Game, game_lock

ON_A_PAGE = 50


def public_games(before: int | None = None) -> list[Game]:
    # SQLite uses the index for a comparison, and not for the bare column.
    games = Game.select(Game.id, Game.title, Game.about).where(Game.is_public.in_([True]))
    games = games.where(Game.id < before) if before else games
    return list(games.order_by(Game.id.desc()).limit(ON_A_PAGE))


def has_asked(seat: Seat, account_id: int | None) -> bool:
    return bool(JoinRequest.get_or_none(game=seat.game.id, account=account_id))


def ask(seat: Seat, account: Account, message: str) -> None:
    if seat.member:
        raise Refusal("You are already in this game.")
    keys.count_try(f"join:{account.id}", most=10, within=DAY)
    with game_lock(seat.game.id):
        if not has_asked(seat, account.id):
            JoinRequest.add(
                game=seat.game.id, account=account.id, message=shortened(clean(message), 1000)
            )
            outbox.tell_of_request(seat.gms, account.name)


def requests_to(seat: Seat) -> list[JoinRequest]:
    seat.require_gm()
    asked = JoinRequest.select(JoinRequest, Account).join(Account)
    return list(asked.where(JoinRequest.game == seat.game.id).order_by(JoinRequest.id))


def decide(seat: Seat, request_id: int, role: str | None) -> None:
    """With no role, the request is declined."""
    with game_lock(seat.game.id):
        request = next((each for each in requests_to(seat) if each.id == request_id), None)
        if not request:
            raise NotFound
        request.remove()
        if role:
            invitations.seat_directly(seat, request.account, role)
