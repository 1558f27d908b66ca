"""A pool fight in words and figures: for the API, mail, the story and the templates."""

from collections.abc import Callable, Collection, Sequence
from statistics import fmean
from typing import NotRequired, TypedDict

from pbp.common.words import listing
from pbp.rules.cast import Person
from pbp.rules.posting import Secret
from pbp.rules.state import Fight
from pbp.rules.system_interface.display import Cell, Display, Gauge, SecretNote, Swing
from pbp.rules.systems.pool.defences import DEFENCES, defence_of
from pbp.rules.systems.pool.events import banks_in_words
from pbp.rules.systems.pool.hurts import hurts_of, lacks_words
from pbp.rules.systems.pool.rounds import order_in_words
from pbp.rules.systems.pool.state import pool_of, rules_of
from pbp.rules.systems.pool.tracks import track_of

MOST_SIDES_NAMED = 2


class PoolSummary(TypedDict):
    round: int
    status: dict[str, str]
    bank: NotRequired[dict[str, int]]
    boxes: NotRequired[dict[str, list[int]]]
    hurts: NotRequired[dict[str, list[str]]]


def _summary(fight: Fight, shown_as: Callable[[str], str] = str) -> PoolSummary:
    pool, rules = pool_of(fight), rules_of(fight)
    track, wounds = track_of(rules), pool.shown_wounds
    statuses = {name: track.status(wound) for name, wound in wounds.items()}
    summary = PoolSummary(round=pool.round, status=statuses)
    if defence_of(rules).banks:
        summary["bank"] = {side: pool.banks.get(side, 0) for side in fight.sides}
    if rules.track == "boxes":
        summary["boxes"] = {name: track.marks(wound) for name, wound in wounds.items()}
    if pool.hurts:
        summary["hurts"] = {name: list(map(shown_as, hurts_of(fight, name))) for name in pool.hurts}
    return summary


def _recap(fight: Fight) -> list[str]:
    summary = _summary(fight)
    heading = f"{pool_of(fight).heading}. " if fight.status == "running" else ""
    banks = [banks_in_words(summary["bank"])] if "bank" in summary else []
    hurts = [f"{name}: {'; '.join(words)}." for name, words in summary.get("hurts", {}).items()]
    return [f"{heading}{_by_sides(fight, summary['status'])}.", *hurts, *banks]


def _by_sides(fight: Fight, statuses: dict[str, str]) -> str:
    teams = {side: [e.name for e in fight.fighters if e.side == side] for side in fight.sides}
    if len(teams) == len(fight.fighters) or len(teams) > MOST_SIDES_NAMED:
        return _by_status(fight.names, statuses)
    return ". ".join(
        ("" if team == [side] else f"{side}: ") + _by_status(team, statuses)
        for side, team in teams.items()
        if team
    )


def _by_status(names: Sequence[str], statuses: dict[str, str]) -> str:
    alike: dict[str, list[str]] = {}
    for name in names:
        alike.setdefault(statuses[name], []).append(name)
    return "; ".join(
        f"{listing(group)} {'are' if group[1:] else 'is'} {status}"
        for status, group in alike.items()
    )


def _gauges(fight: Fight) -> list[Gauge]:
    rules, found = rules_of(fight), []
    for fighter in fight.fighters:
        marks = track_of(rules).marks(pool_of(fight).shown_wounds[fighter.name])
        side = fight.sides.index(fighter.side)
        cells = tuple(Cell(side, rung + 1 in marks) for rung in range(len(rules.ladder)))
        found.append(Gauge("bar", cells, (fighter.name,)))
    return found


def _rules_in_brief(fight: Fight) -> str:
    rules = rules_of(fight)
    ladder = listing([f"{name} ({need})" for name, need in rules.ladder])
    return f"{defence_of(rules).explained} The ladder: {ladder}."


def _help_with(fight: Fight, person: Person, verbs: Collection[str]) -> list[str]:
    """A player who has been taken out owes nothing, and has the most to tell."""
    fighters = fight.still_in() if person.is_gm else fight.fighters
    hurt = [each for each in fighters if person.runs(each) and lacks_words(fight, each.name)]
    if not hurt or not ("attack" in verbs or hurt[0].name in fight.taken_out):
        return []
    name = f"{hurt[0].name}: " if person.is_gm or hurt[1:] else ""
    return [f"“/hurt {name}TEXT” describes the wound."]


def _secrets(fight: Fight, person: Person) -> list[SecretNote]:
    """Only a PC's orders. An NPC's may be another GM's, so they are read in their post alone."""
    notes = []
    for name, order in pool_of(fight).orders.items() if fight.status == "running" else ():
        if not (fighter := fight.fighter(name)).npc:
            words = f"{name} {order_in_words(order)}."
            text = f"{words} You can change it until everyone is ready."
            heading, in_mail = "Your secret move:", f"Your secret move: {words}"
            notes.append(SecretNote(Secret("orders"), fighter, heading, text, in_mail))
    return notes


def _swing(states: Sequence[Fight]) -> Swing:
    by_round = {pool_of(each).round: each for each in states}.values()
    lines = {side: [_health(each, side) for each in by_round] for side in states[-1].sides}
    return Swing(lines, "taken out", "fresh")


def _health(fight: Fight, side: str) -> float:
    track, wounds = track_of(rules_of(fight)), pool_of(fight).shown_wounds
    rungs = [track.rung(wounds[each.name]) for each in fight.fighters if each.side == side]
    return 1 - fmean(rungs or [0]) / track.top


DISPLAY = Display(
    summary_type=PoolSummary,
    summary=_summary,
    recap=_recap,
    gauges=_gauges,
    rules_in_brief=_rules_in_brief,
    help_with=_help_with,
    secrets=_secrets,
    swing=_swing,
    template_values={
        "defences": DEFENCES,
        "defence_of": defence_of,
        "track_of": track_of,
        "hurts_of": hurts_of,
    },
)
