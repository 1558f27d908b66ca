"""What a GM can put right: the order, the roll behind it, and what the board shows."""

from msgspec.structs import replace

from pbp.common.converting import converted
from pbp.common.refusal import Refusal
from pbp.common.words import listing, pick, pick_several
from pbp.rules.fight.corrections import number_within
from pbp.rules.posting import Posting, with_one, without
from pbp.rules.setup.model import Line
from pbp.rules.system_interface.play import Correction
from pbp.rules.systems.initiative.formula import checked_roll
from pbp.rules.systems.initiative.health import NO_FIELD, checked_field
from pbp.rules.systems.initiative.rolling import roll_for_all
from pbp.rules.systems.initiative.state import (
    HIGHEST_SCORE,
    Initiative,
    less,
    rules_of,
    set_state,
    state_of,
    unsettled,
)


def _reordering(posting: Posting) -> Initiative:
    """The turn then goes to the first in the new order who has not had one this round."""
    state = state_of(posting.fight)
    if len(state.order) < len(posting.fight.names):
        raise Refusal("This post rolls initiative, so correct the order in your next.")
    unsettled(posting).is_reordered = True
    return state


def _order(posting: Posting, value: str) -> str:
    """The scores stay where they were, so that a newcomer can still be placed by them."""
    state = _reordering(posting)
    first = pick_several(value, state.order, "fighter")
    order = (*first, *less(state.order, first))
    scores = dict(zip(order, (state.scores[name] for name in state.order), strict=True))
    moved = (new for new, old in zip(order, state.order, strict=True) if new != old)
    set_state(posting, order=order, scores=scores, unshown=tuple(sorted({*state.unshown, *moved})))
    return f"the order is {listing(less(order, posting.fight.out))}."


def _score(posting: Posting, value: str) -> str:
    state, (typed, _, number) = _reordering(posting), value.rpartition(" ")
    score = number_within(number, "An initiative", -HIGHEST_SCORE, HIGHEST_SCORE)
    name = pick(typed, state.order, "fighter")
    scores = state.scores | {name: score}
    order = sorted(with_one(state.order, name), key=lambda each: -scores[each])
    set_state(posting, order=tuple(order), scores=scores, unshown=without(state.unshown, name))
    return f"{name}’s initiative is {score}."


def _turn(posting: Posting, value: str) -> str:
    state, fight = _reordering(posting), posting.fight
    name = pick(value, [each.name for each in fight.still_in()], "fighter who is in")
    if name in unsettled(posting).ended:
        raise Refusal(f"This post has just ended {name}’s turn.")
    earlier = state.order[: state.order.index(name)]
    set_state(posting, done=tuple(dict.fromkeys(without((*state.done, *earlier), name))))
    posting.set_fight(excused=without(fight.excused, name))
    return f"it is {name}’s turn."


def _roll(posting: Posting, value: str) -> str:
    roll = checked_roll(converted(value, Line, ("roll",)))
    _set_rules(posting, roll=roll)
    roll_for_all(posting, fixed={})
    return f"initiative is {roll}, and everyone rolls it again."


def _blocks(posting: Posting, value: str) -> str:
    _reordering(posting)
    if _set_switch(posting, "blocks", value):
        return "those who stand together in the order are awaited together."
    return "one fighter is awaited at a time."


def _numbers(posting: Posting, value: str) -> str:
    shown = "a number" if _set_switch(posting, "numbers", value) else "a word"
    return f"the board shows each NPC’s health as {shown}."


def _health(posting: Posting, value: str) -> str:
    field = checked_field(converted(value, Line, ("health",)))
    _set_rules(posting, health=field)
    return "no counter stands for health." if field == NO_FIELD else f"{field} stands for health."


def _set_switch(posting: Posting, setting: str, typed: str) -> bool:
    is_on = pick(typed, ["on", "off", "true", "false"], "setting") in ("on", "true")
    _set_rules(posting, **{setting: is_on})
    return is_on


def _set_rules(posting: Posting, **changes: object) -> None:
    posting.set_setup(rules=replace(rules_of(posting.fight), **changes))


CORRECTIONS = {
    "order": Correction("NAME, …", _order),
    "initiative": Correction("NAME N", _score),
    "turn": Correction("NAME", _turn),
    "roll": Correction("DICE", _roll),
    "blocks": Correction("on|off", _blocks),
    "numbers": Correction("on|off", _numbers),
    "health": Correction("FIELD|none", _health),
}
