"""A game's outcome bands."""

from collections.abc import Sequence
from typing import Annotated

import msgspec
from msgspec import Meta

from pbp.games import outcome_bands
from pbp.rules.dice.bands import Judges
from pbp.rules.dice.game_bands import GameBands
from pbp.web.api.routing import Body, operation
from pbp.web.forms.versions import set_etag
from pbp.web.games.outcome_bands import guard, stored_fields
from pbp.web.pages import my_seat

_BANDS = "/games/<id:game_id>/bands"


class BandSet(Body):
    dice: Annotated[str, Meta(description="The rolls that it is for: 2d6, 4dF or d6 pool.")]
    bands: Annotated[str, Meta(description="Like 10+: strong hit; 7-9: weak hit; 6-: miss")]
    judges: Judges = "total"
    not_for: Annotated[
        str, Meta(description="Words, with commas. A roll labelled with one is left alone.")
    ] = ""


class BandSets(Body):
    sets: list[BandSet]


@operation("GET", _BANDS)
def get_bands(game_id: int) -> BandSets:
    """The names that a game gives to the results of its rolls."""
    seat = my_seat(game_id)
    set_etag(stored_fields(seat))
    return BandSets(shown_sets(outcome_bands.bands_of(seat.game)))


@operation("PUT", _BANDS, status=204)
def change_bands(game_id: int, body: BandSets) -> None:
    """Replace a game's bands. Earlier rolls keep the names that they were given."""
    seat = my_seat(game_id)
    with guard(seat):
        outcome_bands.save(seat, msgspec.convert(body.sets, list[GameBands], from_attributes=True))


def shown_sets(sets: Sequence[GameBands]) -> list[BandSet]:
    return msgspec.convert(sets, list[BandSet], from_attributes=True)
