"""Timezones, by the names that browsers and people give them."""

from functools import cache
from zoneinfo import available_timezones

from pbp.rules.refusal import Refusal
from pbp.rules.words import nearest, quoted


@cache
def all_zones() -> dict[str, str]:
    return {zone.lower(): zone for zone in sorted(available_timezones() - {"localtime", "Factory"})}


def find_zone(typed: str) -> str | None:
    return all_zones().get(typed.strip().lower().replace(" ", "_"))


def zone_named(typed: str) -> str:
    if zone := find_zone(typed):
        return zone
    city = typed.strip().lower().replace(" ", "_")
    in_city = [zone for key, zone in all_zones().items() if key.endswith(f"/{city}")]
    guess = (in_city or nearest(typed, all_zones().values()))[0]
    raise Refusal(f"{quoted(typed)} is not a timezone. Did you mean {guess}?")
