"""The one place that decides what someone may know of a map.

Pictures, words, routes and refusals are all made from a `SeenMap`, which holds nothing else.
"""

from collections.abc import Callable
from functools import lru_cache

from msgspec.structs import asdict, replace

from pbp.rules.cast import Person
from pbp.rules.map.model import Map, Token
from pbp.rules.map.squares import whole


class SeenMap(Map, frozen=True):
    """A map with no more in it than its reader may know. Only this module makes one."""


def seen_by(person: Person, actual: Map | None) -> SeenMap | None:
    return _as_seen(actual) if actual and person.is_gm else seen_by_players(actual)


def with_own_tokens(seen: SeenMap, actual: Map, is_own: Callable[[Token], bool]) -> SeenMap:
    """A player knows where their own PC stands, even in fog, but not what else is there."""
    own = [each for each in actual.tokens if not each.npc and each not in seen.tokens]
    own = list(filter(is_own, own))
    return _as_seen(seen.with_tokens([*seen.tokens, *own])) if own else seen


def seen_by_players(actual: Map | None) -> SeenMap | None:
    if not actual or actual.is_hidden:
        return None
    return _as_seen(_without_the_fogged(actual) if actual.fog else actual)


def seen_in_the_past(person: Person, then: Map, latest: Map) -> SeenMap | None:
    """`latest` is the last state of that same map. What it hides is hidden in its past too."""
    if person.is_gm:
        return _as_seen(then)
    fog = then.area("fog") | (whole(then.size) - whole(latest.size) if latest.fog else set())
    fog |= latest.area("fog") & whole(then.size)
    # Under another picture or alignment, the same squares would cover other pixels.
    is_same = (then.picture, then.size) == (latest.picture, latest.size)
    picture = then.picture if is_same or not latest.fog else None
    hidden = then.is_hidden or latest.is_hidden
    return seen_by_players(replace(then.with_area("fog", fog), picture=picture, is_hidden=hidden))


def hides_anything(actual: Map | None) -> bool:
    return bool(actual and (actual.is_hidden or actual.fog))


def _as_seen(shown: Map) -> SeenMap:
    return SeenMap(**asdict(shown))


@lru_cache(maxsize=32)
def _without_the_fogged(actual: Map) -> Map:
    return actual.within(whole(actual.size) - actual.area("fog"))
