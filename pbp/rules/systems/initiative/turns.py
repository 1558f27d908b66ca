"""A fighter's turn: owing it, ending it, and putting it off."""

import re

from msgspec.structs import replace

from pbp.common.refusal import Refusal
from pbp.common.words import listing, pick
from pbp.rules.cast import Person
from pbp.rules.fight.duty import Duty, DutyKind
from pbp.rules.fight.standings import wait_for_again
from pbp.rules.parsing.segment import Segment
from pbp.rules.posting import Posting, with_one, without
from pbp.rules.setup.model import Fighter
from pbp.rules.state import Fight
from pbp.rules.systems.initiative.state import (
    less,
    rules_of,
    set_state,
    state_of,
    to_come,
    unsettled,
    up,
)
from pbp.rules.verbs.inputs import Input
from pbp.rules.verbs.kinds import FighterMove, Move, PersonMove

OWN_TURN = DutyKind(
    "own_turn",
    "a turn",
    ("done",),
    "contest",
    skippable=True,
    to_do="act",
    prompt="say what you do, roll for it, and end your turn",
)
_AFTER = re.compile(r"^(?:(?:until|till|to) )?(?:after\b:? ?)?", re.I)


def duties(fight: Fight) -> list[Duty]:
    return [Duty(OWN_TURN, fight.fighter(name)) for name in up(fight)]


def skip(posting: Posting, duty: Duty) -> None:
    unsettled(posting).ended.append(duty.name)
    posting.tell(f"The round goes on without {duty.name}.")


def is_being_done(posting: Posting, duty: Duty) -> bool:
    return duty.name in unsettled(posting).ended


def as_if_up(fight: Fight, name: str) -> Fight:
    state = state_of(fight)
    reached = state.order[: state.order.index(name) + 1]
    return replace(fight, contest=replace(state, block=(name,), reached=reached, done=()))


def _may_act(fight: Fight) -> list[str]:
    """Those who are up, and any PC who is not being waited for but has had no turn this round."""
    excused = less(fight.excused, (*fight.out, *state_of(fight).done))
    return [*up(fight), *excused]


def _not_their_turn(fight: Fight, name: str) -> str | None:
    state = state_of(fight)
    if not state.order:
        return "Initiative is rolled by this post, so turns begin with the next."
    if name in _may_act(fight):
        return None
    if name in fight.out:
        return f"{name} is {'sitting out' if name in fight.benched else 'out of the fight'}."
    problem = f"{name} has had this round’s turn" if name in state.done else f"{name} is not up"
    ahead = (
        "" if fight.fighter(name).npc else " A post with /ahead in it waits for their next turn."
    )
    return f"{problem}.{ahead}"


def _theirs(fight: Fight, person: Person) -> list[str]:
    return [name for name in _may_act(fight) if person.runs(fight.fighter(name))]


def _done_barred(fight: Fight, person: Person) -> str | None:
    own = [each for each in fight.fighters if person.runs(each)]
    if not (theirs := _theirs(fight, person)):
        if person.is_gm and state_of(fight).order:
            return "No NPC is up. To go on without a player, use /skip."
        first = min(own, key=lambda each: each.name in fight.out, default=None)
        return _not_their_turn(fight, first.name) if first else "You run no fighter in this fight."
    has_npc = any(fight.fighter(name).npc for name in theirs)
    if fight.wheel and fight.wheel.phase != "acting" and not has_npc:
        return "The Wheel has turned, and the world moves first."
    return None


def _done(posting: Posting, segment: Segment) -> None:
    fight, names = posting.fight, _theirs(posting.fight, posting.poster)
    speaker = posting.speaker and fight.copy_of(posting.speaker)
    npcs = [name for name in names if fight.fighter(name).npc]
    if speaker and not speaker.npc:
        if why := _not_their_turn(fight, speaker.name):
            raise Refusal(why)
        names = [speaker.name]
    elif npcs:
        names = npcs
    if not (npcs or names[1:]):
        posting.actors[posting.place] = names[0]
    unsettled(posting).declared += _end_turns(posting, names)


def _pass(posting: Posting, fighter: Fighter, segment: Segment) -> None:
    _end_turns(posting, [fighter.name])


def _end_turns(posting: Posting, names: list[str]) -> tuple[str, ...]:
    """The turn passes on once the post's dice have fallen. Returns those not already ended."""
    ended = less(names, unsettled(posting).ended)
    unsettled(posting).ended += ended
    for name in ended:
        wait_for_again(posting, name)
    return ended


def _delay_barred(fight: Fight, fighter: Fighter) -> str | None:
    if why := _not_their_turn(fight, fighter.name):
        return why
    return None if to_come(fight) else "Nobody is left to go after in this round."


def _delay(posting: Posting, fighter: Fighter, segment: Segment) -> None:
    fight, name = posting.fight, fighter.name
    if name in unsettled(posting).ended:
        raise Refusal(f"This post has already ended {name}’s turn.")
    later, typed = to_come(fight), _AFTER.sub("", segment.line)
    leader = pick(typed, fight.names, "fighter") if typed else _last_of_the_next_block(fight)
    if leader not in later:
        raise Refusal(f"{name} can go after {listing(later, 'or')}, whose turns are still to come.")
    state = state_of(fight)
    order = list(without(state.order, name))
    order.insert(order.index(leader) + 1, name)
    set_state(
        posting,
        order=tuple(order),
        scores=state.scores | {name: state.scores[leader]},
        unshown=with_one(state.unshown, name),
        block=without(state.block, name),
        reached=without(state.reached, name),
    )
    posting.tell(f"{name} waits, and from now on goes after {leader}.")


def _last_of_the_next_block(fight: Fight) -> str:
    last, *others = to_come(fight)
    for name in others if rules_of(fight).blocks else ():
        if fight.fighter(name).npc != fight.fighter(last).npc:
            break
        last = name
    return last


MOVES: dict[str, Move] = {
    "done": PersonMove(
        title="End the turn",
        meaning="end your turn, or as the GM that of every NPC who is up",
        make=_done,
        barred=_done_barred,
        stale_with=("contest",),
    ),
    "delay": FighterMove(
        meaning="act later in this round, and keep that place from then on",
        is_handy=True,
        inputs=(
            Input(
                "NAME",
                "choice",
                keyword="after",
                optional=True,
                choices=lambda fight, person: to_come(fight),
                label="To go after whom",
            ),
        ),
        make=_delay,
        barred=_delay_barred,
        stale_with=("contest",),
    ),
    "pass": FighterMove(
        meaning="do nothing this turn",
        make=_pass,
        barred=lambda fight, fighter: _not_their_turn(fight, fighter.name),
        stale_with=("contest",),
    ),
}
