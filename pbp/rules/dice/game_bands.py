"""A game's own bands, and which rolls each set of them is meant for."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from pbp.common.refusal import Mistake, Refusal, mistakes_at
from pbp.common.value import Value
from pbp.common.words import clean, fold, one_line, quoted
from pbp.rules.dice.band_reading import read_bands
from pbp.rules.dice.bands import Bands, Judges
from pbp.rules.dice.cursor import pattern
from pbp.rules.dice.notation import read_expression
from pbp.rules.dice.pools import is_a_plain_pool, kept_count, only_dice
from pbp.rules.dice.terms import Expression, Handful

MOST_SETS = 10
MOST_LINE = 200
_NEVER_FOR = "damage"
"""A damage roll often has the very dice that a game's bands are for."""

_A_POOL = pattern(r"\b(?:a )?pools?(?: of)?\b|\bany(?: number of)?\b|\b[nx](?=d[0-9f])")
_PLURAL = pattern(r"(?<=[0-9])['’]?s\b")


class GameBands(Value, frozen=True, omit_defaults=False):
    dice: str
    """Such as "2d6" or "4dF", or "d6 pool" for any number of them."""
    bands: str
    """As the GM wrote them."""
    judges: Judges = "total"
    not_for: str = ""
    """Words, with commas. A roll with one of them in its name or label is left alone."""

    @property
    def as_read(self) -> Bands:
        return read_bands(self.bands, self.judges)


class _Meant(NamedTuple):
    dice: Handful
    is_pool: bool

    def __str__(self) -> str:
        if self.is_pool:
            return f"{self.one_die} pool"
        return self.one_die if self.dice.count == 1 else str(self.dice)

    @property
    def one_die(self) -> str:
        return str(replace(self.dice, count=1))[1:]

    def fits(self, dice: Handful) -> bool:
        kind = (dice.sides, dice.fudge, dice.counting)
        is_same_kind = kind == (self.dice.sides, self.dice.fudge, self.dice.counting)
        return is_same_kind and (self.is_pool or kept_count(dice) == kept_count(self.dice))


def bands_for(sets: Sequence[GameBands], expression: Expression, name: str) -> Bands | None:
    """A set for exactly these dice comes before a pool's. A roll with a target has its verdict."""
    if not sets or expression.against or not (dice := only_dice(expression.term)):
        return None
    for each in sorted(sets, key=lambda each: _meant(each.dice).is_pool):
        takes_its_shape = each.judges != "highest" or is_a_plain_pool(expression.term)
        if _meant(each.dice).fits(dice) and takes_its_shape and not _is_left_alone(each, name):
            return each.as_read
    return None


def pool_of(sets: Sequence[GameBands]) -> str:
    """What a number on a sheet is a pool of in this game, such as "d6". Empty if nothing."""
    meant = (_meant(each.dice) for each in sets)
    return next((each.one_die for each in meant if each.is_pool), "")


def checked_sets(typed: Sequence[GameBands]) -> tuple[GameBands, ...]:
    """As they are stored. A mistake has the path of its value."""
    if len(typed) > MOST_SETS:
        raise Refusal(f"A game has at most {MOST_SETS} sets of bands.")
    sets: list[GameBands] = []
    for number, each in enumerate(typed, 1):
        for key in ("dice", "not_for"):
            if len(getattr(each, key)) > MOST_LINE:
                raise Mistake(("sets", number, key), f"This has at most {MOST_LINE} characters.")
        with mistakes_at("sets", number, "bands"):
            bands = each.as_read
        with mistakes_at("sets", number, "dice"):
            meant = _meant(one_line(clean(each.dice)))
            if bands.judges == "highest" and meant.dice.count == 1:
                meant = meant._replace(is_pool=True)
            if any(_is_same(meant, _meant(other.dice)) for other in sets):
                raise Refusal(f"Two sets are for {meant}. Put their bands in one.")
        with mistakes_at("sets", number, "bands"):
            _refuse_faces_that_never_show(bands, meant.dice)
        written, not_for = clean(each.bands).strip(), one_line(clean(each.not_for))
        sets.append(GameBands(str(meant), written, bands.judges, not_for))
    return tuple(sets)


def _meant(typed: str) -> _Meant:
    bare = one_line(_PLURAL.sub("", _A_POOL.sub("", typed)))
    with suppress(Refusal):
        roll = read_expression(bare)
        if isinstance(roll.term, Handful) and not (roll.label or roll.against):
            return _Meant(roll.term, bool(_A_POOL.search(typed)))
    raise Refusal(
        "Say which dice the bands are for, with no bonus or label, like 2d6, d20, 4dF or “d6 pool”."
    )


def _is_same(one: _Meant, other: _Meant) -> bool:
    return one.is_pool == other.is_pool and one.fits(other.dice)


def _refuse_faces_that_never_show(bands: Bands, dice: Handful) -> None:
    for band in bands.bands:
        if (band.alike or bands.judges == "highest") and (band.low or 0) > dice.top:
            raise Refusal(
                f"None of these dice shows {band.low}, so {quoted(band.name)} never would."
            )


def _is_left_alone(bands: GameBands, name: str) -> bool:
    words = filter(None, map(fold, [_NEVER_FOR, *re.split("[,;，]", bands.not_for)]))
    return any(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", fold(name)) for word in words)
