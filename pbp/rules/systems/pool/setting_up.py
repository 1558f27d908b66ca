"""A pool fight's section of a set-up, and its NPCs' tactics."""

import re
from itertools import pairwise

from msgspec.structs import replace

from pbp.common.form_values import Form, filled_in, numbered_in
from pbp.common.refusal import Mistake, Refusal
from pbp.common.words import exact_name, fold, listing, quoted
from pbp.rules.setup.model import Fighter, Setup, mistakes_in_sheet
from pbp.rules.system_interface.setting_up import FormField, Preset, SettingUp
from pbp.rules.systems.pool.defences import defence_of
from pbp.rules.systems.pool.state import PoolRules
from pbp.rules.systems.pool.tactics import HELD_BACK

_STATUSES = ("pool", "statuses")


def _validate(setup: Setup, rules: PoolRules) -> PoolRules:
    if len(setup.sides) < 2:
        raise Refusal("A pool fight needs at least two sides.")
    if any(lower >= higher for (_, lower), (_, higher) in pairwise(rules.ladder)):
        raise Mistake(_STATUSES, "each rung must need a higher number than the one before.")
    if len({"fresh", *(fold(name) for name, _ in rules.ladder)}) <= len(rules.ladder):
        raise Mistake(_STATUSES, "list the rungs above “fresh”, each with its own name.")
    if rules.objective and not defence_of(rules).banks:
        raise Mistake(("pool", "objective"), "only the defence “advantage” has a bank to fill.")
    return rules


def _validate_fighter(setup: Setup, rules: PoolRules, fighter: Fighter) -> Fighter:
    if fighter.tactic is None:
        return fighter
    with mistakes_in_sheet(fighter, "tactic"):
        return replace(fighter, tactic=_tactic(rules, fighter.tactic))


def _tactic(rules: PoolRules, typed: int | str) -> int | str:
    defence = defence_of(rules)
    if "guard" in defence.keywords:
        return exact_name(re.sub("[ _]", "-", str(typed).strip()), list(HELD_BACK), "tactic")
    if isinstance(typed, str) and fold(typed) == "reckless":  # A bare attack, in any defence.
        return "reckless"
    if typed not in defence.aims:
        raise Refusal(
            f"Under “{rules.defence}” a tactic is the number to aim for: "
            f"{listing(defence.aims, 'or')}, not {quoted(str(typed))}."
        )
    return typed


def _from_form(form: Form, sides: list[str]) -> dict[str, object]:
    prices = form.get("repair", "").replace(",", " ").split() or ["1"]
    objective = ("objective",) if form.get("defence") == "advantage" else ()
    return filled_in(form, "", ("defence", "track", "block", *objective)) | {
        "statuses": numbered_in(form.get("statuses", ""), "harmed 7", _STATUSES),
        "repair": prices if prices[1:] else prices[0],
        "narrate": "narrate" in form,
    }


def _to_form(setup: Setup, rules: PoolRules) -> dict[str, object]:
    prices = (rules.repair,) if isinstance(rules.repair, int) else rules.repair
    return {
        **{name: getattr(rules, name) for name in ("defence", "track", "block", "objective")},
        "narrate": rules.narrate,
        "statuses": "\n".join(f"{name} {need}" for name, need in rules.statuses),
        "repair": ", ".join(map(str, prices)),
    }


def _one_foe_each(fighters: list[Fighter]) -> list[Fighter]:
    """As many foes as PCs, and only one of them weak: the party then wins about two in three."""
    pcs, foes = [f for f in fighters if not f.npc], [f for f in fighters if f.npc]
    more = [replace(foes[0], name=f"Thug {n + 1}") for n in range(len(foes), len(pcs))]
    return [*pcs, *foes[: len(pcs)], *more]


SETTING_UP = SettingUp(
    rules=PoolRules,
    about="Everyone chooses a move in secret, and the d6 are rolled at once.",
    has_two_sides=False,
    validate=_validate,
    validate_fighter=_validate_fighter,
    sheet_fields={
        "pool": "How many d6 in a pool fight, from 1 to 10.",
        "hurt": "In a pool fight each is a rung of the ladder, short of taken out.",
        "tactic": "“reckless”, a number to aim for, or under “reserve” another manner. "
        "Empty to give its orders yourself.",
    },
    from_form=_from_form,
    to_form=_to_form,
    field_at={
        ("statuses",): FormField("statuses", "Rungs"),
        ("block",): FormField("block", "Guard dice to cancel a step"),
        ("repair",): FormField("repair", "Guard dice to repair a step"),
        ("objective",): FormField("objective", "A bank of this size wins"),
    },
    presets={
        "brawl": Preset(
            "A brawl", "Everyone rolls at once against thugs who run themselves.", _one_foe_each
        )
    },
    tactics=(4, 7, 13, *HELD_BACK),
    as_an_extra=lambda fighter: replace(fighter, tactic="reckless"),
)
