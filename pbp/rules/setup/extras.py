"""Extras: numbered NPCs, such as "Thug 3", who fight once and never join the cast."""

import re
from collections.abc import Collection, Iterable
from itertools import count, islice

from msgspec.structs import replace

from pbp.common.refusal import Refusal
from pbp.common.words import name_key, unquoted, whole_name
from pbp.rules.setup.model import MOST_FIGHTERS, Fighter
from pbp.rules.sheets import death

_NUMBERED = re.compile(r"(.+) [0-9]{1,3}")
_SO_MANY = re.compile(r"([0-9]{1,9})(?: ?[x×])? (.+)", re.I)
# Only where dropping it is safe: "Thugs" and "Pirates", but not "Wolves" or "Cyclops".
_PLURAL_S = re.compile(r"(?:(?<=[^aeiosu])(?<!op)|(?<=[^hiosvxz]e))s$")


def kind_of(fighter: Fighter) -> str:
    """The "Thug" of "Thug 3". Empty for anyone who is not an extra."""
    found = _NUMBERED.fullmatch(fighter.name) if fighter.npc and not fighter.character else None
    return found[1] if found else ""


def plural(kind: str) -> str:
    if kind.endswith("s"):
        return kind
    return f"{kind}es" if kind.endswith(("x", "ch", "sh")) else f"{kind}s"


def model_for(kind: str, cast: Iterable[Fighter]) -> Fighter | None:
    """The game's NPC whose sheet extras of this kind take."""
    return next((each for each in cast if each.npc and name_key(each.name) == name_key(kind)), None)


def new_npc(typed: str, cast: Collection[Fighter]) -> Fighter:
    npc = Fighter(_as_a_name(typed), npc=True)
    model = model_for(kind_of(npc), cast) if kind_of(npc) else None
    return replace(model, name=npc.name, character=None, conditions=()) if model else npc


def extras_in(typed: str, cast: Collection[Fighter], taken: Collection[str]) -> list[Fighter]:
    """The fighters that "3 Thug" means, with numbers that are free. None for other words."""
    if not (found := _SO_MANY.fullmatch(unquoted(typed))):
        return []
    if not 1 <= int(found[1]) <= MOST_FIGHTERS:
        raise Refusal(f"Extras come 1 to {MOST_FIGHTERS} at a time, not {int(found[1]):,}.")
    barred = (each.name for each in cast if not each.npc or death.is_among(each.conditions))
    kind, in_use = _kind_meant(found[2], cast), [*taken, *barred]
    names = (name for n in count(1) if not whole_name(name := f"{kind} {n}", in_use))
    return [new_npc(name, cast) for name in islice(names, int(found[1]))]


def _kind_meant(typed: str, cast: Collection[Fighter]) -> str:
    singular = _PLURAL_S.sub("", unquoted(typed))
    models = (model_for(each, cast) for each in (typed, typed[:-1], typed[:-2]))
    known = (each.name for each in models if each)
    spelt = (name for name in known if whole_name(typed, (name, plural(name))))
    return next(spelt, None) or _as_a_name(singular)


def _as_a_name(typed: str) -> str:
    name = unquoted(typed)
    return name[:1].upper() + name[1:] if name.islower() else name
