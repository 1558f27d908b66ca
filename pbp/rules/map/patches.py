"""The difference between two maps. An undo and a thread's history store these, and not maps."""

from msgspec.structs import replace

from pbp.common.value import Value
from pbp.rules.map.model import LAYERS, Layer, Map, Token, map_in
from pbp.rules.map.squares import read_area, write_area
from pbp.rules.setup.model import Setup


class Patch(Value, frozen=True):
    bare: Map | None = None
    """The new map without its layers and tokens, if the rest of it changed."""
    added: dict[Layer, str] = {}
    erased: dict[Layer, str] = {}
    placed: tuple[Token, ...] = ()
    taken_off: tuple[str, ...] = ()
    """Tokens, by their keys."""
    removes_map: bool = False


def between(old: Map | None, new: Map | None) -> Patch:
    if not new:
        return Patch(removes_map=True)
    bare = None if old and _bare(old) == _bare(new) else _bare(new)
    old, keys = old or _bare(new), {each.key for each in new.tokens}
    return Patch(
        bare,
        _only_in(new, old),
        _only_in(old, new),
        tuple(each for each in new.tokens if each not in old.tokens),
        tuple(each.key for each in old.tokens if each.key not in keys),
    )


def patched(old: Map | None, patch: Patch) -> Map | None:
    if patch.removes_map or not (new := old or patch.bare):
        return None
    if patch.bare:
        new = replace(patch.bare, tokens=new.tokens, **{k: getattr(new, k) for k in LAYERS})
    for layer in {*patch.added, *patch.erased}:
        added, erased = (read_area(each.get(layer, "")) for each in (patch.added, patch.erased))
        new = new.with_area(layer, new.area(layer) - erased | added)
    tokens = {each.key: each for each in (*new.tokens, *patch.placed)}
    return new.with_tokens(each for key, each in tokens.items() if key not in patch.taken_off)


def following_setup(current: Map | None, old: Setup, new: Setup) -> Map | None:
    """Makes the change that a GM made to a set-up's grid, and keeps what they painted besides."""
    was, now = map_in(old), map_in(new)
    if was == now:
        return current
    if not (current and now):
        return now
    patch = between(was, now)
    bare = patch.bare and replace(_bare(current), size=now.size, tails=now.tails)
    # A token that was placed by a post may have another key than the set-up gives it.
    names = {each.name for each in {*(was.tokens if was else ())} ^ {*now.tokens}}
    current = current.with_tokens(each for each in current.tokens if each.name not in names)
    changed = patched(current, replace(patch, bare=bare))
    return changed and changed.trimmed()


def _bare(whole: Map) -> Map:
    return replace(whole, tokens=(), **dict.fromkeys(LAYERS, ""))


def _only_in(one: Map, other: Map) -> dict[Layer, str]:
    differing = (layer for layer in LAYERS if getattr(one, layer) != getattr(other, layer))
    areas = {layer: one.area(layer) - other.area(layer) for layer in differing}
    return {layer: write_area(area) for layer, area in areas.items() if area}
