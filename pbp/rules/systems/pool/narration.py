"""A GM who narrates between rounds: the next round opens once they have posted."""

from msgspec.structs import replace

from pbp.common.refusal import Refusal
from pbp.common.words import name_key
from pbp.rules.cast import CLOCK
from pbp.rules.parsing.segment import PROSE, Segment
from pbp.rules.posting import Posting
from pbp.rules.setup.model import Fighter
from pbp.rules.state import Fight
from pbp.rules.systems.pool.state import pool_of, rules_of, set_pool
from pbp.rules.verbs.inputs import Asking, Chip, Input
from pbp.rules.verbs.kinds import PersonMove

_TELLS_OR_MOVES_ON = {PROSE, "world", "wheel", "attack", "guard", "pass"}
_ON, _OFF = ("", "on", "yes"), ("off", "no")


def open_round(posting: Posting) -> None:
    set_pool(posting, awaits_narration=False)


def orders_barred(fight: Fight, fighter: Fighter) -> str | None:
    """An NPC's orders come in a GM's post, which opens the round."""
    if pool_of(fight).awaits_narration and not fighter.npc:
        return "The GM first tells how the last round went."
    return None


def note_narration(posting: Posting, segments: list[Segment]) -> None:
    if not pool_of(posting.fight).awaits_narration or posting.fight.status != "running":
        return
    is_public_word = posting.poster.is_gm and posting.poster != CLOCK and not posting.whispered_to
    has_narrated = any(each.verb in _TELLS_OR_MOVES_ON for each in segments)
    # Words that were written before the round was rolled cannot be about it.
    if not (is_public_word and has_narrated) or posting.has_missed("contest"):
        return
    if "undo" not in posting.moves:
        open_round(posting)
        posting.moves.append("narrate")


def _narrate(posting: Posting, segment: Segment) -> None:
    if (typed := name_key(segment.line)) not in (*_ON, *_OFF):
        raise Refusal("/narrate takes only “on” or “off”. To narrate, just write your post.")
    rules, is_wanted = rules_of(posting.fight), typed in _ON
    if rules.narrate == is_wanted:
        raise Refusal(f"Narrating between rounds is already {'on' if is_wanted else 'off'}.")
    posting.set_setup(rules=replace(rules, narrate=is_wanted))
    if is_wanted:
        posting.tell("From now on, the GM tells how each round went before the next opens.")
    else:
        open_round(posting)
        posting.tell("From now on, each round opens as soon as the last is rolled.")


def _the_other_way(asking: Asking) -> list[Chip]:
    if rules_of(asking.fight).narrate:
        return [Chip("off", "Opens at once")]
    return [Chip("on", "Waits for my post")]


MOVES = {
    "narrate": PersonMove(
        title="Narrate between rounds",
        meaning="choose whether each round waits until you have told the last",
        inputs=(
            Input(
                "on|off",
                "choice",
                choices=lambda fight, person: ["off" if rules_of(fight).narrate else "on"],
                label="From now on, each new round",
                chips=_the_other_way,
            ),
        ),
        gm_only=True,
        make=_narrate,
    )
}
