"""What a gamble's outcome does to the duel."""

from msgspec.structs import replace

from pbp.rules.dice.seeds import Dice
from pbp.rules.duel import standing
from pbp.rules.duel.meters import METERS, Exchange
from pbp.rules.duel.tags import RISKY, chance_with
from pbp.rules.ending import finish
from pbp.rules.events import Judged, Narrated
from pbp.rules.posting import Posting, with_one, without
from pbp.rules.setup import Fighter
from pbp.rules.state import Gamble, LastGamble, Result
from pbp.rules.wheel.turning import note_action


def with_tags(gamble: Gamble, tags: tuple[str, ...]) -> Gamble:
    """A comeback stays risky, whatever is claimed or ruled."""
    return replace(gamble, tags=(*without(tags, RISKY), RISKY) if gamble.comeback else tags)


def note_side_move(posting: Posting, fighter: Fighter) -> None:
    posting.set_duel(movers=with_one(posting.duel.movers, fighter.name), open_to_all=False)
    posting.changes("duel")
    if posting.fight.wheel:
        posting.set_wheel(duelled=with_one(posting.wheel.duelled, fighter.side))


def roll_gamble(posting: Posting, gamble: Gamble, dice: Dice) -> None:
    gambler = posting.fight.fighter(gamble.by)
    note_side_move(posting, gambler)
    note_action(posting, gambler, gamble.text)
    posting.set_fight(last_gamble=None)
    before = posting.fight
    judged = judge(posting, gamble, dice(10))
    resolve(posting, gamble if judged.success else None, spent_comeback=gamble.comeback)
    state_prepared_fact(posting)
    last = LastGamble(gamble, judged.die, judged.success, posting.number, before)
    posting.set_fight(last_gamble=last)


def judge(posting: Posting, gamble: Gamble, die: int, amended: bool = False) -> Judged:
    judged = Judged(gamble.by, gamble.tags, chance_with(gamble.tags), die, gamble.comeback, amended)
    posting.events.append(judged)
    return judged


def resolve(posting: Posting, successful: Gamble | None, spent_comeback: bool = False) -> None:
    """Move the meter for a gamble that succeeded, or for a failure if there is none."""
    fight, duel = posting.fight, posting.duel
    gamblers = fight.opposite(duel.control)
    if successful:
        _overturn(posting, successful, gamblers)
    else:
        posting.set_duel(meter=standing.after_failure(fight, duel))
    posting.set_duel(
        phase="fact",
        pending=None,
        prepared={},
        vetoed=without(duel.vetoed, gamblers),
        comebacks=with_one(duel.comebacks, gamblers) if spent_comeback else duel.comebacks,
    )
    control = f"{gamblers} took control." if successful else f"{duel.control} kept control."
    posting.tell(f"{control} {standing.meter_in_words(fight, posting.duel.meter)}")
    posting.prepared_due = duel.prepared.get(posting.duel.control)
    if winner := standing.winning_side(fight, posting.duel.meter):
        finish(posting, Result("win", winner))


def state_prepared_fact(posting: Posting) -> None:
    """State the fact that the last gamble brought due, if its side is still there to gain by it."""
    fact, posting.prepared_due = posting.prepared_due, None
    fight = posting.fight
    if not fact or fight.status != "running" or fight.fighter(fact.by).side != posting.duel.control:
        return
    phase = "gamble" if posting.duel.phase == "fact" else posting.duel.phase
    posting.set_duel(facts=(*posting.duel.facts, fact), phase=phase)
    posting.opened.append(fact.place)
    posting.events.append(Narrated("fact", f"{fact.by}’s prepared fact", fact.text))


def _overturn(posting: Posting, gamble: Gamble, gamblers: str) -> None:
    fight = posting.fight
    variant, ends, side = (
        METERS[fight.duel_rules.meter],
        fight.duel_rules.ends,
        fight.sides.index(gamblers),
    )
    if gamble.comeback:
        meter = variant.won_outright(posting.duel.meter, ends, side)
    else:
        power = standing.power_cited(fight.fighter(gamble.by), gamble.text)
        meter = variant.moved(
            posting.duel.meter, ends, Exchange(side, gambler_won=True, power=power)
        )
    posting.set_duel(meter=meter, control=gamblers, facts=())
