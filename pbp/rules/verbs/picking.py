"""What the verbs for cards and random tables share."""

from collections.abc import Callable

from pbp.common.refusal import Refusal
from pbp.common.value import Value
from pbp.rules.dice.picks import CountedDice
from pbp.rules.dice.rolling import Roller
from pbp.rules.posting import Posting
from pbp.rules.speakers import only_character
from pbp.rules.state import Change

MOST_IN_A_POST = 20


class Voidable(Value, Change, frozen=True, tag=True):
    """It changed nothing, but lets an undo strike its post out."""

    def take_back(self, posting: Posting) -> None:
        pass


def plan_picking(posting: Posting, pick: Callable[[CountedDice], Change]) -> None:
    """`pick` is called once the post is accepted, and gives the way to take it back."""
    if posting.changes.count(Voidable()) == MOST_IN_A_POST:
        raise Refusal(f"A post uses cards and tables at most {MOST_IN_A_POST} times.")
    # Holding its place from now also refuses an /undo further down the post.
    place = len(posting.changes)
    posting.changes.append(Voidable())

    def roll(roller: Roller) -> None:
        assert isinstance(roller.dice, CountedDice)
        posting.changes[place] = pick(roller.dice)

    posting.rolls.append(roll)


def acting_name(posting: Posting) -> str:
    speaker = posting.speaker or only_character(posting)
    return speaker.name if speaker else posting.poster.name
