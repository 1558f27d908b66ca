"""A game's own outcome bands, as they are stored."""

from collections.abc import Sequence

import msgspec

from pbp.common.value import as_json
from pbp.games.seats import Seat
from pbp.rules.dice.game_bands import GameBands, checked_sets
from pbp.store.tables.games import Game, game_lock

_read = msgspec.json.Decoder(tuple[GameBands, ...]).decode


def bands_of(game: Game) -> tuple[GameBands, ...]:
    return _read(game.bands)


def save(seat: Seat, typed: Sequence[GameBands]) -> None:
    """A roll keeps the name that it was given, so this reaches only later posts."""
    seat.require_gm()
    sets = checked_sets(typed)
    with game_lock(seat.game.id):
        Game.get_by_id(seat.game.id).change(bands=as_json(sets))
