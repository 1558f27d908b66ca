"""The form for the verbs of any thread. A post may hold several of these extras, and a move too."""

from dataclasses import replace

from pbp.rules.verbs.catalogue import THREAD_VERBS, is_a_move
from pbp.rules.verbs.filled_form import extra_field
from pbp.rules.verbs.inputs import MOST_CHOICES, Input, Writer
from pbp.rules.verbs.kinds import ThreadVerb
from pbp.rules.verbs.legal_moves import options
from pbp.rules.verbs.move_form import Mover, Question, offer_of, question_for


def extras(writer: Writer) -> list[Mover]:
    """Each is ticked by itself, so each is a `Mover` with one offer, named for its heading."""
    in_the_moves = {each.verb for each in options(writer.scene, writer.person)}
    offered = [
        _extra(name, verb, writer)
        for name, verb in THREAD_VERBS.items()
        if not (name in in_the_moves or _is_their_move(name, writer))
        and (writer.person.is_gm or not verb.gm_only)
        and verb.is_offered(writer)
    ]
    return sorted(offered, key=lambda extra: extra.name == ThreadVerb.heading)  # "More" is last.


def _is_their_move(verb: str, writer: Writer) -> bool:
    """Someone who is not in the fight tries a skill as they would in a story."""
    fight, person = writer.scene.fight, writer.person
    if not (fight and is_a_move(fight, verb)):
        return False
    return person.is_gm or any(map(person.runs, fight.fighters))


def _extra(name: str, verb: ThreadVerb, writer: Writer) -> Mover:
    questions = [
        _question(each, extra_field(name, place), verb, writer)
        for place, each in enumerate(verb.inputs)
        if each.applies(writer.scene.fight)
    ]
    return Mover(extra_field(name), verb.heading, None, [offer_of(name, verb, questions)])


def _question(asked: Input, field: str, verb: ThreadVerb, writer: Writer) -> Question | None:
    chips = asked.picks_for(writer)
    if len(chips) > MOST_CHOICES:
        asked = replace(asked, or_typed=asked.or_typed or "Type one that is not shown")
    return question_for(asked, field, chips[:MOST_CHOICES], verb)
