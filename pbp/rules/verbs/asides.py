"""What asides make of a post: secret lines in a public one, or a whisper."""

from pbp.common.refusal import Refusal
from pbp.rules.parsing.asides import is_only_asides
from pbp.rules.parsing.segment import ASIDE, Segment
from pbp.rules.posting import Posting, Secret


def hide_asides(posting: Posting, segments: list[Segment]) -> None:
    """Call once every declaration is read, when it is known whom each aside is for."""
    if is_only_asides(segments):
        if posting.scene.fight and posting.fight.status == "setup":
            raise Refusal("Players cannot see this thread yet. Send the aside with /begin.")
        posting.whispered_to = sorted({each for to in posting.asides.values() for each in to})
    elif posting.whispered_to is None:
        _refuse_naming_the_speaker(segments)
    whispered_to = None if posting.whispered_to is None else set(posting.whispered_to)
    for place, hearers in posting.asides.items():
        if whispered_to is not None:
            _refuse_unheard(posting, set(hearers) - whispered_to)
        if set(hearers) != whispered_to:
            _refuse_dice(segments[place])
            posting.secrets[place] = Secret(ASIDE, hearers=hearers)


def _refuse_dice(aside: Segment) -> None:
    if aside.rolls:
        raise Refusal(
            "Dice in this aside would show in the roll log, and give it away. Send the aside as "
            "a post of its own, which hides its dice as a whisper does."
        )


def _refuse_unheard(posting: Posting, ids: set[int]) -> None:
    for person in posting.cast.people:
        if person.id in ids and not person.is_gm and person != posting.poster:
            raise Refusal(
                f"This post is a whisper that {person.name} does not hear, so they would not see "
                "its aside. Send the aside as a post of its own."
            )


def _refuse_naming_the_speaker(segments: list[Segment]) -> None:
    """Everyone sees whom a post is written as, so an /as must not be for asides alone."""
    starts = [at for at, each in enumerate(segments) if each.verb == "as"]
    for start, end in zip(starts, [*starts[1:], None], strict=False):
        if is_only_asides(segments[start:end]):
            raise Refusal(
                f"Everyone would see “/as {segments[start].line}”, which is only for an aside. "
                "Name the speaker inside the aside, or send both lines as a post of their own."
            )
