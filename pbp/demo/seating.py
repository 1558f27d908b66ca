"""The demo's people sit down at its games with no invitation."""

from pbp.rules.state import GM
from pbp.store.tables.accounts import Account
from pbp.store.tables.games import PLAYER, Game, Member


def seat_everyone(game: Game, people: dict[str, Account]) -> dict[str, int]:
    """Each player's member id, by name. The GM has had a seat since they started the game."""
    return {
        name: Member.add(
            game=game.id, account=each.id, name=name, role=PLAYER, invited_email=each.email
        ).id
        for name, each in people.items()
        if name != GM
    }
