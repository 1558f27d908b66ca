"""The shape of a roll, as bands see it: its one handful of dice, with or without a bonus."""

from collections.abc import Iterator

from msgspec.structs import replace

from pbp.common.refusal import Refusal
from pbp.rules.dice.terms import (
    COMPARISONS,
    Annotated,
    Bracket,
    Expression,
    Group,
    Handful,
    Operation,
    Operator,
    Selector,
    Signed,
    Term,
)

_KEEP_HIGHEST, _KEEP_LOWEST = (Selector("h", 1),), (Selector("l", 1),)


def only_dice(term: Term) -> Handful | None:
    """The dice of a roll that is one handful, with nothing but numbers added or taken off."""
    match term:
        case Handful():
            return term
        case Annotated(inner) | Bracket(inner, "") | Signed(inner, "+"):
            return only_dice(inner)
        case Operation("+" | "-", left, right) if not any(_handfuls(right)):
            return only_dice(left)
        case Operation("+", left, right) if not any(_handfuls(left)):
            return only_dice(right)
    return None


def is_empty(term: Term) -> bool:
    return not any(each.count for each in _handfuls(term))


def is_yes_or_no(term: Term) -> bool:
    return isinstance(term, Operation) and term.sign in COMPARISONS


def kept_count(dice: Handful) -> int | None:
    """How many are left after keeping or dropping. None if that depends on how they fall."""
    count = dice.count
    for operator in (each for each in dice.operators if each.action in ("k", "p")):
        if not all(each.is_rank for each in operator.selectors):
            return None
        picked = min(count, sum(each.number for each in operator.selectors))
        count = picked if operator.action == "k" else count - picked
    return count


def is_a_plain_pool(term: Term) -> bool:
    """Dice alone, or with only their best or worst kept."""
    dice = _bare(term)
    if not isinstance(dice, Handful) or dice.counting:
        return False
    return not dice.operators or _keeps(dice, _KEEP_HIGHEST) or _keeps(dice, _KEEP_LOWEST)


def for_its_highest_die(expression: Expression) -> Expression:
    """The roll as it is thrown. A pool of no dice throws two, and keeps the lower."""
    if expression.against or not _is_only_dice(expression.term):
        raise Refusal(
            "These bands judge the highest die, so the roll takes no bonus or target. To throw "
            "more dice, write it like 4d6 or (Sneak+1)d6."
        )
    term = _as_thrown(expression.term)
    dice = sum(each.count for each in _handfuls(term))
    return replace(expression, term=term, dice=max(dice, 1) * expression.repeats)


def highest_against_target(expression: Expression) -> Expression:
    """A pool is worth its highest die, unless its target is more than any die can show."""
    dice = only_dice(expression.term)
    if not (dice and expression.against) or expression.against.number > dice.top:
        return expression
    thrown = for_its_highest_die(replace(expression, against=None))
    return replace(thrown, term=_keeping_the_highest(thrown.term), against=expression.against)


def _keeping_the_highest(term: Term) -> Term:
    match term:
        case Annotated() | Bracket():
            return replace(term, inner=_keeping_the_highest(term.inner))
        case Handful(operators=()) if term.count > 1:
            return replace(term, operators=(Operator("k", _KEEP_HIGHEST, "kh1"),))
    return term


def _as_thrown(term: Term) -> Term:
    match term:
        case Annotated() | Bracket():
            return replace(term, inner=_as_thrown(term.inner))
        case Handful(count=0):
            return replace(term, count=2, operators=(Operator("k", _KEEP_LOWEST, "kl1"),))
        case Handful() if _keeps(term, _KEEP_HIGHEST):  # A second six must still be seen.
            return replace(term, operators=())
    return term


def _keeps(dice: Handful, selectors: tuple[Selector, ...]) -> bool:
    return [(each.action, each.selectors) for each in dice.operators] == [("k", selectors)]


def _is_only_dice(term: Term) -> bool:
    """One handful, or several that make a mixed pool: 2d6+1d8."""
    bare = _bare(term)
    if isinstance(bare, Operation):
        return bare.sign == "+" and _is_only_dice(bare.left) and _is_only_dice(bare.right)
    return isinstance(bare, Handful) and not bare.counting


def _bare(term: Term) -> Term:
    match term:
        case Annotated(inner) | Bracket(inner, ""):
            return _bare(inner)
    return term


def _handfuls(term: Term) -> Iterator[Handful]:
    match term:
        case Handful():
            yield term
        case Operation(_, left, right):
            yield from (*_handfuls(left), *_handfuls(right))
        case Group(members):
            yield from (each for member in members for each in _handfuls(member))
        case Annotated(inner) | Bracket(inner) | Signed(inner):
            yield from _handfuls(inner)
