"""What the rules are told of the game round a thread."""

from functools import cache

from pbp.cards_and_tables import decks, random_tables
from pbp.characters import characters, living
from pbp.characters.layouts import layout_of
from pbp.characters.sheets import knows_of, revealed_in
from pbp.common import clock
from pbp.deadlines.waits import is_away
from pbp.games.outcome_bands import bands_of
from pbp.games.seats import ONLOOKER, Visit, is_admitted, zone_of
from pbp.rules.cast import Cast
from pbp.store.tables.games import person_of
from pbp.threads import prepared
from pbp.writing.parts import ParsedPost


def cast_for(at: Visit, parsed: ParsedPost) -> Cast:
    seat = at.seat
    names_a_day = any(segment.verb == "away" for segment in parsed.segments)
    zone = zone_of(seat.member) if names_a_day else "UTC"
    return Cast(
        people=tuple(map(person_of, at.players)),
        away=frozenset(each.id for each in at.players if is_away(each, clock.now())),
        outsiders=tuple(
            person_of(each) for each in seat.players if not is_admitted(each, at.thread)
        ),
        today=clock.local(clock.now(), zone).date(),
        characters=cache(lambda: characters.known_to(seat)),
        all_characters=cache(lambda: characters.all_in(seat.game.id)),
        skills=tuple(seat.game.skills.splitlines()),
        is_met=lambda fighter: knows_of(ONLOOKER, fighter, seat.game.revealed),
        prepared=cache(lambda: prepared.prepared_for(seat)),
        is_in_character=at.thread.status != "ooc",
        is_private=at.thread.is_private,
        decks=cache(lambda: decks.decks_of(seat.game.id)),
        tables=cache(lambda: random_tables.by_name(seat)),
        sheet=cache(living.sheet_of),
        revealed=lambda: revealed_in(seat.game.revealed),
        layout=cache(lambda: layout_of(seat.game.id)),
        bands=lambda: bands_of(seat.game),
    )
