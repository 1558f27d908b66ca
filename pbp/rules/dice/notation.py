"""Reading dice notation such as `4d6kh3+1`. Nothing is rolled here.

Every part of a roll is read, or the roll is refused. This file holds the grammar of sums and
brackets, and a new kind of term is a new case in `_Reader.atom`.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import TypeVar

from msgspec.structs import replace

from pbp.common.refusal import Refusal
from pbp.common.words import quoted
from pbp.rules.dice.advantage import is_plain_d20, with_advantage
from pbp.rules.dice.cursor import ANNOTATION, DIE, QUOTATION, Cursor, pattern
from pbp.rules.dice.labels import EDGE, LabelReader
from pbp.rules.dice.operators import SIGNS, OperatorReader
from pbp.rules.dice.splitting import rolls_in, unwrapped
from pbp.rules.dice.terms import (
    COMPARISONS,
    FUNCTIONS,
    MOST_DICE,
    MOST_SIDES,
    Annotated,
    Bracket,
    Decimal,
    Expression,
    Group,
    Handful,
    Operation,
    Selector,
    Signed,
    Term,
    may_overflow,
)

__all__ = ["HAS_A_DIE", "MOST_DICE", "Expression", "only_roll", "read_expression", "read_rolls"]

T = TypeVar("T")

MOST_CHARACTERS = 1000
MOST_TERMS = 50
MOST_REPEATS = 100

HAS_A_DIE = pattern(
    r"(?:(?<![^\W\d_])|(?<=\dx))[dｄ](?:[0-9０-９%％]|f\b|f[kdr][hlo0-9<])|(?<=[0-9])w[0-9]"
)

_FUNCTION = rf"(?:{'|'.join(FUNCTIONS)})\("
_NUMBER = r"(?:[0-9]++(?!(?:st|nd|rd|th)\b)|\.[0-9])"
_TERM = rf"(?:[ ({{+-]{{0,99}}+(?:{DIE}|{_NUMBER}|{_FUNCTION}|(?<=\()\)))"
_COMPARISON = r"(?:[<>=!]=|=[<>]|[<>≥≤≠]|(?<! )=)"

# A number starts the roll if notation follows it. Otherwise it is a word: "round 3 attack 1d20".
_START = pattern(
    rf"^(?=[-+({{]{_TERM}|\(\)|[0-9. ]*$|[0-9]+ (?:{DIE}|d [0-9]|\(|{{))"
    rf"|(?<![\w.])(?:[-+({{][ ({{+-]{{0,99}}+)?"
    rf"(?:{DIE}|{_FUNCTION}|[0-9]*\.?[0-9]++\.?(?:d | ?(?:[-+*/%\[<>=!]|[x#] ?{_TERM})))"
    rf"|(?P<words>{ANNOTATION}|{QUOTATION})"
)
_REPEAT = pattern(rf"([0-9]+) ?[x#] ?(?={_TERM})|^([0-9]+) (?=[0-9]+[dw][0-9%f]|[({{])")
_HANDFUL = pattern(r" ?([0-9]*)(?:d([0-9]+|%|f(?![^\W\d_kdr]))|w([0-9]+))")
_SPACED_HANDFUL = pattern(r"^([0-9]+) ?[dw] ?([0-9]+|%|f\b)()")
_LITERAL = pattern(r" ?([0-9]*\.[0-9]+|[0-9]+)(?:\.(?![\w.]))?")
_SIGN = pattern(r" ?([+-])")
_OPEN = pattern(rf" ?({_FUNCTION}|[({{])")
_CLOSE = {"(": pattern(r" ?\)"), "{": pattern(r" ?\}")}
_COMMA = pattern(r" ?,")
_COMPARE = pattern(rf" ?({_COMPARISON})(?={_TERM})")
# A dash or star before a word starts the label: "1d20 - sneaking", "1d20 *gulp".
_ADD = pattern(rf" ?(\+|-(?={_TERM})|(?:plus|minus)(?={_TERM}))")
_BRACKETED_BONUS = pattern(rf" ?(?=\( ?[+-]{_TERM}(?P<rest>[^(),]*+)\))")
_MULTIPLY = pattern(rf" ?(//|[*/%]|times|multiplied by|divided by)(?={_TERM})")
# Stat blocks use slashes as separators: attacks in +11/+6/+1, and a critical range in 1d8+3/19-20.
_MORE_ATTACKS = pattern(rf" ?/ ?(?:[+-] ?[0-9]|1\b(?!\.[0-9])|[0-9]+/[0-9]|{DIE})")
_CRITICAL_RANGE = pattern(r" ?/ ?1[0-9]-20\b")
_TIMES = pattern(r"x(?=([0-9]{1,9})\b)")
_SIGN_OF = {
    "plus": "+",
    "minus": "-",
    "times": "*",
    "multiplied by": "*",
    "divided by": "/",
}
_NOTE = pattern(rf" ?({ANNOTATION})")
_ADVANTAGE = pattern(rf" ?{EDGE}")
_WORD = rf"(?:{QUOTATION}|{ANNOTATION}|\([^()+-]*+\)|(?<=\w)-(?=[^\W\d])|(?<= )- (?=[^\W\d])"
_WORDS_THEN_MORE = pattern(
    rf"(?=[ ,:])(?!.?.?[#!])(?:{_WORD}|[^-+<>=≥≤≠#()\[\"]))*?"
    rf"(?:(?=\+{_TERM})|(?<= )(?=(?:-|plus|minus|{_COMPARISON}){_TERM})|(?=[<>≥≤]=?{_TERM}))"
)
_WORDS_IN_BRACKETS = pattern(r" [^\W\d_][^-+*/<>=(){}\[\],]*+")
_NAMES_A_THING = pattern(r"\b(?:a|an|my|the|his|her|their|our|your|includ\w+|incl\.?|already) $")
_DASH_THEN_WORDS = pattern(r"- \S+ [^\W\d_]")
_UNREAD = pattern(r"[^\W_]|[-*/<>=%)}\]≥≤!^]|[.,][0-9]|\([0-9]")
_COMPUTED_DICE = pattern(r"\) ?d[0-9(]|(?<![^\W\d_])d ?[(\[{]")
_LETTERS = pattern(r"[^\W\d_]{2}")
_STRAY_NOTATION = pattern(r"^\W*+[0-9]++(?!st|nd|rd|th)|[-+*/%^<>=] ?$")
_PRIVATE_FLAG = pattern(r"p $")


@lru_cache(maxsize=256)
def read_rolls(typed: str, takes_no_dice: bool = False) -> tuple[Expression, ...]:
    """Each roll on a line. With `takes_no_dice`, one may be an empty pool such as 0d6."""
    if len(typed) > MOST_CHARACTERS:
        raise Refusal(f"A line of rolls has at most {MOST_CHARACTERS:,} characters.")
    return tuple(_Reader(roll).expression(takes_no_dice) for roll in rolls_in(unwrapped(typed)))


def read_expression(typed: str) -> Expression:
    """The one roll that stands in [[ ]]."""
    return only_roll(typed, read_rolls(typed))


def only_roll(typed: str, rolls: Sequence[T]) -> T:
    first, *others = rolls
    if others:
        raise Cursor(typed).refusal(
            "it holds several rolls", "Give each its own brackets, like [[1d20+5]] and [[1d8+3]]"
        )
    return first


class _Reader(Cursor):
    def __init__(self, typed: str) -> None:
        super().__init__(typed)
        self.operators, self.labels = OperatorReader(self), LabelReader(self)
        self.handfuls: list[Handful] = []
        self.terms = self.dice = self.depth = 0
        self.advantage = ""
        self.has_words_inside = self.has_bonus = self.divides_exactly = False

    def expression(self, takes_no_dice: bool) -> Expression:
        start = self.at = self.start()
        repeat = self.take(_REPEAT)
        repeats = self.number(repeat[1] or repeat[2]) if repeat else 1
        if not 1 <= repeats <= MOST_REPEATS:
            raise self.refusal(f"a roll is repeated 1 to {MOST_REPEATS} times")
        term = self.comparison()
        if self.sees(_UNREAD) and not self.sees(_ADVANTAGE):
            raise self.unread()
        before = self.labels.read(0, len(self.text[:start].rstrip(" -"))) if start else ""
        after = self.labels.read(self.at, len(self.text)) if self.rest else ""
        if after and self.has_words_inside and self.rest[0].isalpha():
            # In "1d8 slashing + 2d6 fire", fire belongs to the 2d6 and not to the whole roll.
            term, after = _annotated_at_end(term, after), ""
        has_dice = self.dice or (takes_no_dice and self.handfuls)
        if not has_dice and (before or after or not _is_arithmetic(term)):
            raise self.no_dice()
        term = self.with_advantages(term)
        if may_overflow(term):
            raise self.refusal("its total could have more than 18 digits")
        label = " ".join(filter(None, (before, after.removeprefix("!").lstrip())))
        return Expression(term, repeats, max(self.dice, 1) * repeats, label, self.target(term))

    def start(self) -> int:
        """Where the notation starts, after any words."""
        if _COMPUTED_DICE.search(self.text):
            raise self.refusal(
                "the number of dice and their sides are plain numbers",
                "Work them out first, and write it like 3d6",
            )
        found = next((each for each in _START.finditer(self.text) if not each["words"]), None)
        if not found:
            raise self.no_dice()
        start = found.start()
        if not start:
            return 0
        words = self.text[:start]
        if _PRIVATE_FLAG.match(words):
            raise self.refusal("p does not hide a roll here", "Use /blind, or /whisper above it")
        if self.text.startswith("- ", start) and not words[0].isdigit():
            return start + 2
        follows_count = words.rstrip()[-1].isdigit() and self.text[start] in "dD"
        if self.text[start] in "+-" or _STRAY_NOTATION.search(words) or follows_count:
            raise self.refusal(
                f"{quoted(words)} may be part of the roll",
                "Write the dice first and then the label, like 2d6+1 sword or 3x 1d20 goblins",
            )
        return start

    def comparison(self) -> Term:
        term = self.sum()
        while sign := self.take(_COMPARE):
            term = Operation(SIGNS.get(sign[1], sign[1]), term, self.sum())
        return term

    def sum(self) -> Term:
        term = self.product()
        while self.at < len(self.text):
            if sign := self.take(_ADD):
                term = Operation(_SIGN_OF.get(sign[1].lower(), sign[1]), term, self.product())
            elif self.takes_bracketed_bonus():
                term = Operation("+", term, self.product())
            elif (words := self.words_before_more()) is not None:
                term = _annotated_at_end(term, words) if words else term
            else:
                break
        return term

    def takes_bracketed_bonus(self) -> bool:
        """`1d20 (+5)` adds 5, but `1d20+5 (+2 from cover)` may only explain the 5."""
        found = self.sees(_BRACKETED_BONUS)
        return bool(found and not (self.has_bonus and _LETTERS.search(found["rest"])))

    def words_before_more(self) -> str | None:
        """Takes words that have more of the roll after them, as in `1d8 slashing + 2d6`."""
        if self.sees(_COMPARE):
            return None
        found = self.sees(_WORDS_IN_BRACKETS if self.depth else _WORDS_THEN_MORE)
        if not found or not found[0] or _NAMES_A_THING.search(found[0]):
            return None
        if _DASH_THEN_WORDS.match(self.text, found.end()):
            return None
        words = self.labels.read(*found.span())
        if self.labels.target:
            raise self.refusal("a modifier follows its target", "Write it like 1d20+5 vs 15")
        self.at, self.has_words_inside = found.end(), self.has_words_inside or bool(words)
        return words

    def product(self) -> Term:
        term = self.signed()
        self.refuse_stat_block(term)
        while found := self.take(_MULTIPLY):
            sign = _SIGN_OF.get(found[1].lower(), found[1])
            sign = "//" if sign == "/" and not self.divides_exactly else sign
            term = Operation(sign, term, self.signed())
            if sign != "*" and term.right == 0:
                raise self.refusal("it divides by 0")
        return term

    def refuse_stat_block(self, last: Term) -> None:
        """Asks about a slash that is unlikely to mean division. In brackets it always does."""
        if self.depth or not self.handfuls:
            return
        is_attack_bonus = isinstance(last, int) and self.handfuls[0].sides == 20
        if is_attack_bonus and self.sees(_MORE_ATTACKS):
            raise self.refusal(
                f"{quoted(self.rest)} could be more rolls, or a division",
                "Write 1d20+6; 1d20+1 for two rolls, or put a division in brackets",
            )
        if self.sees(_CRITICAL_RANGE):
            raise self.refusal(
                f"{quoted(self.rest)} could be a critical range, or a division",
                "Leave the range out, or put a division in brackets",
            )

    def signed(self) -> Term:
        self.terms += 1
        if self.terms > MOST_TERMS:
            raise self.refusal(f"it has more than {MOST_TERMS} parts")
        if sign := self.take(_SIGN):
            return Signed(self.signed(), sign[1])
        term, notes = self.atom(), []
        while note := self.take(_NOTE):
            notes.append(self.labels.annotation(note.start(1) + 1, note.end(1) - 1))
        return Annotated(term, ", ".join(notes)) if any(notes) else term

    def atom(self) -> Term:
        if dice := self.take(_HANDFUL) or self.take(_SPACED_HANDFUL):
            return self.handful(dice[1], (dice[2] or dice[3]).lower())
        if literal := self.take(_LITERAL):
            self.has_bonus = True
            number = self.number(literal[1].replace(".", ""))
            return Decimal(literal[1]) if "." in literal[1] else number
        if opening := self.take(_OPEN):
            return self.bracketed(opening[1][:-1].lower(), opening[1][-1])
        raise self.refusal(
            f"dice or a number should come {f'at {quoted(self.rest)}' if self.rest else 'next'}",
            "Write each bonus as a number, and any label after it, like 1d20+3 Might",
        )

    def handful(self, count: str, kind: str) -> Term:
        sides = {"%": 100, "f": 3}.get(kind) or self.number(kind)
        dice = Handful(self.number(count or "1"), sides, fudge=kind == "f")
        if not 1 <= sides <= MOST_SIDES:
            raise self.refusal(f"a die has 1 to {MOST_SIDES:,} sides")
        if dice.count > MOST_DICE:
            raise self.refusal(f"a post rolls 1 to {MOST_DICE:,} dice")
        self.dice += dice.count
        dice = self.operators.read(dice)
        self.handfuls.append(dice)
        self.labels.has_d20 |= sides == 20
        if is_plain_d20(dice):
            if advantage := self.take(_ADVANTAGE):
                return self._rolled_twice(dice, advantage["advantage"].lower())
            self.labels.has_plain_d20 = True
        # No d6 can explode on a 10, so the x of 2d6x10 can only multiply.
        if (times := self.sees(_TIMES)) and int(times[1]) > sides:
            self.at = times.end(1)
            return Bracket(Operation("*", dice, int(times[1])))
        return dice

    def bracketed(self, function: str, opening: str) -> Term:
        exact, dice_before = self.divides_exactly, self.dice
        self.divides_exactly = exact or function in ("floor", "ceil", "round")
        self.depth += 1
        members, is_set = self.members(opening)
        self.depth -= 1
        self.divides_exactly = exact
        if function and is_set:
            raise self.refusal(f"{function} takes one number", "Write it like ceil(1d6/2)")
        if function:
            return Bracket(members[0], function)
        if is_set:
            return self.operators.read(Group(tuple(members)), round_brackets=opening == "(")
        end = self.at
        inner = self.operated(members[0], round_brackets=opening == "(")
        has_sum = isinstance(members[0], Operation) and self.dice - dice_before > 1
        if opening == "{" and has_sum and (self.at > end or self.sees(_COMPARE)):
            raise self.refusal(
                "an operator after { } acts on its members, and there is only one",
                "Part them with commas, like {1d6, 1d6, 1d8}kh2",
            )
        return inner if isinstance(inner, Group) else Bracket(inner)

    def members(self, opening: str) -> tuple[list[Term], bool]:
        """What stands in brackets, and whether it is a set: `(3d6,)` is, but `(3d6)` is not."""
        members: list[Term] = []
        is_set = True
        while not self.take(_CLOSE[opening]):
            if not is_set or not self.rest:
                raise self.refusal("a bracket is not closed")
            members.append(self.comparison())
            is_set = bool(self.take(_COMMA))
        return members, is_set or len(members) > 1

    def operated(self, term: Term, round_brackets: bool) -> Term:
        """An operator after plain brackets reaches the dice or the set inside them."""
        match term:
            case Handful():
                return self.operators.read(term, round_brackets)
            case Group():
                return self.operators.read(term, round_brackets)
            case Bracket(function="") | Annotated():
                return replace(term, inner=self.operated(term.inner, round_brackets))
        alone = self.operators.read(Group((term,)), round_brackets)
        return alone if alone.operators or alone.counting else term

    def with_advantages(self, term: Term) -> Term:
        """`adv` belongs to the first plain d20, wherever it is typed: `d20+5 stealth adv`."""
        for advantage in self.labels.advantages:
            if self.advantage and self.advantage[0] != advantage[0]:
                raise self.refusal("it has both advantage and disadvantage", "Give one, or neither")
            # If the dice already keep one, the word is only a label: "2d20kh1 advantage".
            keeps = any(
                operator.action in "kp" for each in self.handfuls for operator in each.operators
            )
            if self.labels.has_plain_d20 or not (self.advantage or (keeps and len(advantage) > 3)):
                term = self._rolled_twice(term, advantage)
        return term

    def _rolled_twice(self, term: Term, advantage: str) -> Term:
        doubled = with_advantage(term, "h" if advantage.startswith("adv") else "l")
        if not doubled:
            raise self.refusal(
                "adv and dis follow a single d20, once",
                "For other dice, roll more and keep some, like 3d6kh2",
            )
        self.advantage, self.dice = advantage, self.dice + 1
        return doubled

    def target(self, term: Term) -> Selector | None:
        target = self.labels.target
        if not target:
            return None
        number = target.selector.number
        if isinstance(term, Operation) and term.sign in COMPARISONS:
            raise self.refusal("it has two targets", "Give one, like 1d20+5 vs 15")
        if not target.says_which_way and any(each.sides == 100 for each in self.handfuls):
            raise self.refusal(
                "some games roll a d100 under its target, and some over",
                f"Write 1d100<={number} or 1d100>={number}",
            )
        return target.selector

    def unread(self) -> Refusal:
        if self.sees(_TIMES):
            return self.refusal(
                f"{quoted(self.rest)} could repeat the roll, multiply it or explode it",
                "Write 2x 1d6 to repeat, 1d6*2 to multiply, or 1d6e2 to explode on a 2",
            )
        return self.refusal(
            f"{quoted(self.rest)} is not dice notation here",
            "Put operators right after their dice and a space before a label, like 4d6kh3+1 sword",
        )

    def no_dice(self) -> Refusal:
        return self.refusal("it holds no dice")


def _is_arithmetic(term: Term) -> bool:
    """A sum needs no dice, but a number alone is likelier to be a typo: 20 for d20."""
    match term:
        case Signed(inner):
            return _is_arithmetic(inner)
        case int() | Decimal() | Handful():
            return False
    return True


def _annotated_at_end(term: Term, words: str) -> Term:
    if isinstance(term, Operation):
        return replace(term, right=_annotated_at_end(term.right, words))
    return Annotated(term, words)
