"""`/correct`: the GM putting right a number or a rule, in front of everyone."""

from pbp.common.converting import converted
from pbp.common.refusal import Refusal
from pbp.common.words import fold, names_that_fit, pick, whole_number
from pbp.rules.cast import Person
from pbp.rules.fight.vacancies import hand_over
from pbp.rules.parsing.segment import Segment
from pbp.rules.posting import Posting
from pbp.rules.setup.deadlines import deadline_to_store, read_deadline
from pbp.rules.setup.model import Name
from pbp.rules.state import Fight
from pbp.rules.system_interface import play_of
from pbp.rules.system_interface.play import Correction
from pbp.rules.verbs.inputs import Choice, Input
from pbp.rules.verbs.kinds import PersonMove


def corrections_for(fight: Fight) -> dict[str, Correction]:
    return {
        what: correction
        for what, correction in {**play_of(fight).corrections, **_OF_ANY_FIGHT}.items()
        if correction.applies(fight) and (fight.status == "running" or what == "xp")
    }


def _correct(posting: Posting, segment: Segment) -> None:
    possible = corrections_for(posting.fight)
    typed, _, value = segment.line.partition(" ")
    what = pick(typed, possible, "thing to correct")
    if not value:
        raise Refusal(f"Write it as: /correct {what} {possible[what].usage}")
    posting.tell(f"Corrected: {possible[what].make(posting, value)}")


def number_within(typed: str, what: str, low: int, high: int) -> int:
    number = whole_number(typed, what)
    if not low <= number <= high:
        raise Refusal(f"{what} runs from {low} to {high}, so it cannot be {number}.")
    return number


def _xp(posting: Posting, value: str) -> str:
    fight = posting.fight
    typed, _, number = value.rpartition(" ")
    xp = number_within(number, "XP", 0, 1_000_000)
    if fight.status == "running":
        if typed:
            raise Refusal("XP is given at the end. Until then, set everyone’s: /correct xp 2")
        posting.set_setup(xp=xp)
        return f"each PC who survives will get {xp} XP."
    name = pick(typed, [each.name for each in fight.fighters if not each.npc], "PC")
    posting.set_fight(xp={each: n for each, n in (fight.xp | {name: xp}).items() if n})
    return f"{name} gets {xp} XP from this fight."


def _player(posting: Posting, value: str) -> str:
    fight, people = posting.fight, {person.name: person.id for person in posting.cast.everyone}
    name, person = two_names(
        value,
        ([each.name for each in fight.fighters if not each.npc], "PC"),
        (list(people), "person"),
    )
    posting.cast.refuse_outsiders([people[person]])
    hand_over(posting, name, people[person])
    return f"{person} plays {name}."


def two_names(
    value: str, first: tuple[list[str], str], second: tuple[list[str], str]
) -> tuple[str, str]:
    """Two names with only a space between, though either may hold spaces of its own."""
    words = value.split(" ")[:40]
    pairs = [(" ".join(words[:cut]), " ".join(words[cut:])) for cut in range(1, len(words) + 1)]
    fitting = (
        pair
        for pair in pairs
        if names_that_fit(pair[0], first[0]) and names_that_fit(pair[1], second[0])
    )
    one, other = next(fitting, pairs[max(0, len(pairs) - 2)])
    return pick(one, *first), pick(other, *second)


def _deadline(posting: Posting, value: str) -> str:
    if fold(value).rstrip(".") in ("none", "off"):
        posting.set_setup(deadline=None)
        return "there is no deadline."
    deadline = deadline_to_store(converted(value, Name, ("deadline",)))
    posting.set_setup(deadline=deadline)
    return f"the deadline is {read_deadline(deadline)}."


def _lateness(posting: Posting, value: str) -> str:
    choice = pick(value, ["remind", "skip"], "answer to lateness")
    posting.set_setup(on_deadline=choice)
    return f"a missed deadline will {choice} whoever is late."


def _difficulty(posting: Posting, value: str) -> str:
    posting.set_setup(difficulty=number_within(value, "The difficulty", 1, 100))
    return f"checks need {posting.fight.setup.difficulty}."


def _choices(fight: Fight, person: Person) -> list[Choice]:
    return [Choice(what, each.usage) for what, each in corrections_for(fight).items()]


_OF_ANY_FIGHT = {
    "xp": Correction("[NAME] N", _xp),
    "player": Correction("PC PERSON", _player),
    "deadline": Correction("48h|none", _deadline),
    "lateness": Correction("remind|skip", _lateness),
    "difficulty": Correction("N", _difficulty),
}

CORRECT = PersonMove(
    meaning="put right a number, a status or a rule",
    inputs=(
        Input("WHAT", "choice", choices=_choices, label="What to put right"),
        Input("VALUE", label="What it should be"),
    ),
    gm_only=True,
    make=_correct,
    statuses=("running", "over"),
)
MOVES = {"correct": CORRECT}
