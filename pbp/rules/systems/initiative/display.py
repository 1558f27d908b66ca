"""A fight in turn order in words and figures: for the API, mail, the story and the templates."""

from collections.abc import Callable, Collection, Sequence
from statistics import fmean
from typing import NamedTuple, TypedDict

from pbp.common.words import listing
from pbp.rules.cast import Person
from pbp.rules.fight.ending import out_in_words
from pbp.rules.posting import Posting
from pbp.rules.setup.model import Fighter
from pbp.rules.sheets.secrecy import public_fields
from pbp.rules.state import Fight
from pbp.rules.system_interface.display import Cell, Display, Gauge, Swing
from pbp.rules.systems.initiative.health import (
    UNHURT,
    WORDS,
    Counter,
    counters_in,
    fallen_of,
    health_of,
)
from pbp.rules.systems.initiative.state import less, rules_of, state_of, unsettled, up

MOST_COUNTERS = 4
_FULL = len(WORDS) - 1


class InitiativeSummary(TypedDict):
    round: int
    order: list[str]
    up: list[str]


class Standing(NamedTuple):
    """As much of a fighter's counters as one reader may see."""

    counters: list[Counter]
    word: str = ""
    """Their health, if players are not shown its number."""
    share: float | None = None
    """How much of their health is left, no more exactly than players may know it."""

    def __str__(self) -> str:
        return ", ".join(filter(None, [self.word, *map(str, self.counters)]))


def standing_of(fight: Fight, fighter: Fighter, seen: dict[str, str] | None = None) -> Standing:
    """`seen` is the fields that the reader may see, if that is not just the public ones."""
    public, health = public_fields(fight, fighter), health_of(fight, fighter)
    counters = counters_in(public if seen is None else seen)
    if not health:
        return Standing(list(counters.values())[:MOST_COUNTERS])
    is_open = health.field in public or rules_of(fight).numbers
    first = [health] if is_open or health.field in counters else []
    shown = [*first, *(each for each in counters.values() if each != health)][:MOST_COUNTERS]
    if is_open:
        return Standing(shown, share=health.now / health.most)
    return Standing(shown, health.word, WORDS.index(health.word) / _FULL)


def in_order(fight: Fight) -> list[Fighter]:
    return [fight.fighter(name) for name in state_of(fight).order]


def fallen(fight: Fight) -> list[str]:
    return fallen_of(fight, fight.still_in()) if fight.status == "running" else []


def _summary(fight: Fight, shown_as: Callable[[str], str] = str) -> InitiativeSummary:
    state = state_of(fight)
    order = list(less(state.order, fight.out))
    return InitiativeSummary(round=state.round, order=order, up=up(fight))


def _recap(fight: Fight) -> list[str]:
    """The order comes alone on the first line, which a crowded mail never cuts."""
    still_in = [each for each in in_order(fight) if each.name not in fight.out]
    order = f"Round {state_of(fight).round}, in this order: {', '.join(e.name for e in still_in)}."
    alike: dict[str, list[str]] = {}
    for fighter in still_in:
        if words := str(standing_of(fight, fighter)):
            alike.setdefault(words, []).append(fighter.name)
    standings = [f"{listing(names)}: {words}." for words, names in alike.items()]
    return [order] * (fight.status == "running") + standings + out_in_words(fight)


def _gauges(fight: Fight) -> list[Gauge]:
    """Each fighter's health, or where nobody has any a row that lights whoever is up."""
    fighters = [each for each in in_order(fight) if each.name not in fight.out]
    sides = {each.name: fight.sides.index(each.side) for each in fighters}
    bars = [
        Gauge("bar", _bar(sides[each.name], health), (each.name,))
        for each in fighters
        if (health := health_of(fight, each))
    ]
    turns = tuple(Cell(side, name in up(fight)) for name, side in sides.items())
    return bars or [Gauge("bar", turns, ("Whose turn",))] * bool(turns)


def _bar(side: int, health: Counter) -> tuple[Cell, ...]:
    """It tells no more than the word does."""
    return tuple(Cell(side, step < WORDS.index(health.word)) for step in range(_FULL))


def _rules_in_brief(fight: Fight) -> str:
    return (
        "On your turn, write what you do, roll with “/roll”, and end with “/done”. “/delay” acts "
        "later. Before your turn, a post with “/ahead” in it is kept until then. The GM says what "
        "the dice mean."
    )


def _help_with(fight: Fight, person: Person, verbs: Collection[str]) -> list[str]:
    if person.is_gm:
        return [f"“/fallen” takes out {listing(names)}."] if (names := fallen(fight)) else []
    if fight.status != "running" or not any(map(person.runs, fight.still_in())):
        return []
    if "done" in verbs:
        return ["Put your words and any “/roll” above it."]
    return ["A reply with “/ahead” in it is kept secret, and posted on your turn."]


def _preview(posting: Posting) -> list[str]:
    ended = unsettled(posting).ended
    if ended[1:]:
        return [f"It ends the turns of {listing(ended)}."]
    return [f"It ends {name}’s turn." for name in ended]


def _swing(states: Sequence[Fight]) -> Swing:
    by_round = {state_of(each).round: each for each in states}.values()
    lines = {side: [_strength(each, side) for each in by_round] for side in states[-1].sides}
    return Swing(lines, "down", "unhurt")


def _strength(fight: Fight, side: str) -> float:
    looks, team = state_of(fight).looks, [e.name for e in fight.fighters if e.side == side]
    steps = [0 if n in fight.taken_out else WORDS.index(looks.get(n, UNHURT)) for n in team]
    return fmean(steps or [_FULL]) / _FULL


DISPLAY = Display(
    summary_type=InitiativeSummary,
    summary=_summary,
    recap=_recap,
    gauges=_gauges,
    rules_in_brief=_rules_in_brief,
    help_with=_help_with,
    secrets=lambda fight, person: [],
    swing=_swing,
    preview=_preview,
    template_values={"in_order": in_order, "up": up, "standing_of": standing_of, "fallen": fallen},
)
