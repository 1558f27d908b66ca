"""A map in plain sentences, and what has changed on one."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from pbp.common.words import counted, listing
from pbp.rules.map.fog import SeenMap
from pbp.rules.map.model import LAYERS, TERRAIN, Token
from pbp.rules.map.squares import Area, Square, blocks_of, extent, whole
from pbp.rules.state import Fight

MOST_RANGES_TOLD = 12
"""In a post's account of a change."""


def size_in_words(seen: SeenMap) -> str:
    return f"The map runs {extent(seen.size)}, at {counted(seen.tails, 'tail')} a square."


def layers_in_words(seen: SeenMap, only: Area | None = None) -> list[str]:
    areas = {each: seen.area(each) if only is None else seen.area(each) & only for each in LAYERS}
    return [f"{layer.capitalize()}: {_ranges(area)}." for layer, area in areas.items() if area]


def is_out(token: Token, fight: Fight | None) -> bool:
    """A PC is on their feet again once the fight is over."""
    fighter = token.among(fight.fighters) if fight and fight.out else None
    return bool(fight and fighter and fighter.name in fight.out and (token.npc or not fight.result))


def tokens_in_words(tokens: Iterable[Token], fight: Fight | None) -> list[str]:
    placed = [f"{each.name} at {each.square}" for each in tokens if not is_out(each, fight)]
    return [f"On the grid: {listing(placed)}."] if placed else []


def changes_in_words(
    old: SeenMap | None, new: SeenMap | None, moves: Mapping[str, int]
) -> list[str]:
    """`moves` has the cost to be told, or 0, for each token that went by /move, by its name."""
    if not new:
        return ["The map is put away."] if old else []
    if not old or old.began != new.began:
        return [f"A map is laid out, {extent(new.size)}."]
    return [*_frame_changes(old, new), *_ground_changes(old, new), *_token_changes(old, new, moves)]


def _frame_changes(old: SeenMap, new: SeenMap) -> Iterator[str]:
    if old.size != new.size:
        yield f"The map now runs {extent(new.size)}."
    if old.tails != new.tails:
        yield f"A square is now {counted(new.tails, 'tail')}."
    if old.picture and not new.picture:
        yield "The map’s picture is taken away."
    elif new.picture and not (old.picture and old.picture.post == new.picture.post):
        yield "The map has a new picture."
    elif old.picture != new.picture and old.size == new.size:
        yield "The grid is lined up with the map’s picture."


def _ground_changes(old: SeenMap, new: SeenMap) -> Iterator[str]:
    if all(getattr(old, layer) == getattr(new, layer) for layer in LAYERS):
        return
    was_fog, fog, squares = old.area("fog"), new.area("fog"), whole(new.size)
    if covered := fog - was_fog:
        yield f"Fog covers {_ranges(covered, MOST_RANGES_TOLD)}."
    if lifted := was_fog & squares - fog:
        yield f"The fog lifts from {_ranges(lifted, MOST_RANGES_TOLD)}."
    in_sight = squares - was_fog - fog
    changed = {str(layer): new.area(layer) - old.area(layer) for layer in TERRAIN}
    changed["clear"] = _rough(old) - _rough(new)
    for kind, area in changed.items():
        if area & in_sight:
            yield f"Now {kind}: {_ranges(area & in_sight, MOST_RANGES_TOLD)}."


def _token_changes(old: SeenMap, new: SeenMap, moves: Mapping[str, int]) -> Iterator[str]:
    were, are = ({each.key: each for each in seen.tokens} for seen in (old, new))
    placed = []
    for key, token in are.items():
        if (cost := moves.get(token.name)) is not None:
            how_far = f" {counted(cost, 'tail')}" if cost else ""
            yield f"{token.name} moved{how_far} to {token.square}."
        elif key not in were or were[key].square != token.square:
            placed.append(f"{token.name} is at {token.square}")
    if placed:
        yield f"{listing(placed)}."
    if gone := [each.name for key, each in were.items() if key not in are]:
        where = "out of sight" if new.fog else "off the map"
        yield f"{listing(gone)} {'are' if gone[1:] else 'is'} {where}."


def _rough(seen: SeenMap) -> Area:
    return frozenset().union(*map(seen.area, TERRAIN))


def _ranges(area: Collection[Square], most: int | None = None) -> str:
    blocks = blocks_of(area)
    if most and len(blocks) > most:
        return counted(len(area), "square")
    return " ".join(map(str, blocks))
