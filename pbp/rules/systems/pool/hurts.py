"""`/hurt`: saying what a status is in the story, such as "sword arm caught in the net"."""

from pbp.common.refusal import Refusal
from pbp.common.words import names_that_fit, pick, unquoted
from pbp.rules.cast import Person
from pbp.rules.parsing.segment import Segment, required_text
from pbp.rules.posting import Posting
from pbp.rules.setup.model import Fighter
from pbp.rules.state import Fight
from pbp.rules.systems.pool.events import HurtNamed
from pbp.rules.systems.pool.state import pool_of, rules_of, set_pool
from pbp.rules.systems.pool.tracks import track_of
from pbp.rules.verbs.inputs import Asking, Chip, Input, asked_as
from pbp.rules.verbs.kinds import PersonMove, Sequel

LONGEST_HURT = 80
_EXAMPLE = "sword arm caught in the net"


def hurts_of(fight: Fight, name: str) -> list[str]:
    """The worst first."""
    named = pool_of(fight).hurts.get(name, {})
    return [named[rung] for rung in sorted(named, reverse=True)]


def status_of(fight: Fight, name: str) -> str:
    return track_of(rules_of(fight)).status(pool_of(fight).shown_wounds[name])


def _rung_of(fight: Fight, name: str) -> int:
    return track_of(rules_of(fight)).rung(pool_of(fight).shown_wounds[name])


def lacks_words(fight: Fight, name: str) -> bool:
    """They are hurt, and nobody has yet said how."""
    rung = _rung_of(fight, name)
    return bool(rung) and rung not in pool_of(fight).hurts.get(name, {})


def what_lasts(fight: Fight, fighter: Fighter) -> list[str]:
    unnamed = [status_of(fight, fighter.name)] if lacks_words(fight, fighter.name) else []
    return [*unnamed, *hurts_of(fight, fighter.name)]


def forget_what_has_mended(posting: Posting) -> None:
    pool, track = pool_of(posting.fight), track_of(rules_of(posting.fight))
    kept = {}
    for name, named in pool.hurts.items():
        marks = track.marks(pool.shown_wounds[name])
        if left := {rung: words for rung, words in named.items() if rung in marks}:
            kept[name] = left
    if kept != pool.hurts:
        set_pool(posting, hurts=kept)


def _theirs_to_tell(fight: Fight, person: Person) -> list[str]:
    theirs = (each.name for each in fight.fighters if person.is_gm or person.runs(each))
    return [name for name in theirs if _rung_of(fight, name)]


def _barred(fight: Fight, person: Person) -> str | None:
    if _theirs_to_tell(fight, person):
        return None
    return "Nobody is hurt." if person.is_gm else "No fighter of yours is hurt."


def _whose_and_what(posting: Posting, line: str) -> tuple[str, str]:
    fight, theirs = posting.fight, _theirs_to_tell(posting.fight, posting.poster)
    typed, colon, words = line.partition(":")
    if colon and names_that_fit(typed, fight.names):
        name, line = pick(typed, fight.names, "fighter"), words
    elif posting.speaker and posting.speaker.name in fight.names:
        name = posting.speaker.name
    elif len(theirs) == 1 and not (colon and posting.poster.is_gm):
        name = theirs[0]
    else:
        raise Refusal(f"Say who is hurt, like: /hurt {theirs[0]}: {_EXAMPLE}")
    if not _rung_of(fight, name):
        raise Refusal(f"{name} is not hurt.")
    if name not in theirs:
        raise Refusal(f"How {name} is hurt is for their own player or the GM to say.")
    return name, unquoted(line)


def _hurt(posting: Posting, segment: Segment) -> None:
    if segment.rolls:
        raise Refusal("A status cannot hold a roll. Put the roll after a blank line.")
    name, words = _whose_and_what(posting, required_text(segment, _EXAMPLE))
    if len(required_text(segment, _EXAMPLE, words)) > LONGEST_HURT:
        raise Refusal(
            f"The board has room for {LONGEST_HURT} characters of a status, like "
            f"“{_EXAMPLE}”. Tell the rest as prose, after a blank line."
        )
    fight, hurts = posting.fight, pool_of(posting.fight).hurts
    set_pool(posting, hurts=hurts | {name: hurts.get(name, {}) | {_rung_of(fight, name): words}})
    if not posting.poster.is_gm:
        posting.actors[posting.place] = name
    posting.events.append(HurtNamed(name, status_of(fight, name), words))


def _chips(asking: Asking) -> list[Chip]:
    names = _theirs_to_tell(asking.fight, asking.person)
    return [Chip(name, f"{name}, {status_of(asking.fight, name)}") for name in names]


WITH_A_MOVE = Sequel(
    "hurt",
    f"How you are hurt, if you like, such as “{_EXAMPLE}”",
    is_asked=lambda asking: bool(asking.fighter and lacks_words(asking.fight, asking.fighter.name)),
)

MOVES = {
    "hurt": PersonMove(
        title="Name a wound",
        meaning="say what a status is in the story",
        is_handy=True,
        inputs=(
            Input(
                "NAME",
                "choice",
                suffix=":",
                optional=True,
                choices=_theirs_to_tell,
                label="Who is hurt",
                chips=_chips,
            ),
            asked_as(f"How, such as “{_EXAMPLE}”"),
        ),
        make=_hurt,
        barred=_barred,
        stale_with=("contest",),
        statuses=("running", "over"),
    )
}
