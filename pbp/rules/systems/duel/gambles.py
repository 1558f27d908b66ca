"""What a gamble's outcome does to the duel."""

from msgspec.structs import replace

from pbp.rules.dice.seeds import Dice
from pbp.rules.events import Narrated
from pbp.rules.fight.ending import finish
from pbp.rules.posting import Posting, with_one, without
from pbp.rules.setup.model import Fighter
from pbp.rules.state import Result
from pbp.rules.systems.duel import state_of_play
from pbp.rules.systems.duel.events import Judged
from pbp.rules.systems.duel.meters import METERS, Exchange
from pbp.rules.systems.duel.state import (
    Gamble,
    LastGamble,
    duel_of,
    opposite,
    rules_of,
    set_duel,
    unsettled,
)
from pbp.rules.systems.duel.tags import RISKY, chance_with
from pbp.rules.systems.duel.traits import STRENGTH, advantages_named
from pbp.rules.wheel.turning import note_action


def with_tags(gamble: Gamble, tags: tuple[str, ...]) -> Gamble:
    """A comeback stays risky, whatever is claimed or ruled."""
    return replace(gamble, tags=(*without(tags, RISKY), RISKY) if gamble.comeback else tags)


def note_side_move(posting: Posting, fighter: Fighter) -> None:
    movers = with_one(duel_of(posting.fight).movers, fighter.name)
    set_duel(posting, movers=movers, open_to_all=False)
    posting.mark_changed("contest")
    if posting.fight.wheel:
        posting.set_wheel(sides_moved=with_one(posting.wheel.sides_moved, fighter.side))


def settle(posting: Posting, dice: Dice) -> None:
    state_prepared_fact(posting)
    if (gamble := unsettled(posting).gamble) and posting.fight.status == "running":
        _roll(posting, gamble, dice)


def _roll(posting: Posting, gamble: Gamble, dice: Dice) -> None:
    gambler = posting.fight.fighter(gamble.by)
    note_side_move(posting, gambler)
    note_action(posting, gambler, gamble.text)
    set_duel(posting, last_gamble=None)
    before = posting.fight
    judged = judge(posting, gamble, dice(10))
    resolve(posting, gamble if judged.success else None, spent_comeback=gamble.comeback)
    state_prepared_fact(posting)
    last = LastGamble(gamble, judged.die, judged.success, posting.number, before)
    set_duel(posting, last_gamble=last)


def judge(posting: Posting, gamble: Gamble, die: int, amended: bool = False) -> Judged:
    chance = chance_with(gamble.tags)
    judged = Judged(gamble.by, gamble.tags, chance, die, gamble.comeback, amended, gamble.traits)
    posting.events.append(judged)
    return judged


def resolve(posting: Posting, successful: Gamble | None, spent_comeback: bool = False) -> None:
    """Move the meter for a gamble that succeeded, or for a failure if there is none."""
    fight, duel = posting.fight, duel_of(posting.fight)
    gamblers = opposite(fight, duel.control)
    if successful:
        _overturn(posting, successful, gamblers)
    else:
        set_duel(posting, meter=state_of_play.after_failure(fight, duel))
    set_duel(
        posting,
        phase="fact",
        pending=None,
        prepared={},
        vetoed=without(duel.vetoed, gamblers),
        comebacks=with_one(duel.comebacks, gamblers) if spent_comeback else duel.comebacks,
    )
    after = duel_of(posting.fight)
    unsettled(posting).prepared_fact = duel.prepared.get(after.control)
    if winner := state_of_play.winning_side(fight, after.meter):
        finish(posting, Result("win", winner))
    else:
        posting.tell(
            state_of_play.upper_hand(fight, after, "goes to" if successful else "stays with")
        )


def state_prepared_fact(posting: Posting) -> None:
    """State the prepared fact of whoever won the last gamble, if they are still in control."""
    fact, unsettled(posting).prepared_fact = unsettled(posting).prepared_fact, None
    fight, duel = posting.fight, duel_of(posting.fight)
    if not fact or fight.status != "running" or fight.fighter(fact.by).side != duel.control:
        return
    phase = "gamble" if duel.phase == "fact" else duel.phase
    set_duel(posting, facts=(*duel.facts, fact), phase=phase)
    posting.opened.append(fact.place)
    posting.events.append(Narrated("fact", f"{fact.by}’s prepared fact", fact.text, fact.by))


def _overturn(posting: Posting, gamble: Gamble, gamblers: str) -> None:
    fight, rules, before = posting.fight, rules_of(posting.fight), duel_of(posting.fight).meter
    variant, side = METERS[rules.meter], fight.sides.index(gamblers)
    if gamble.comeback:
        meter = variant.won_outright(before, rules.ends, side)
    else:
        gambler = fight.fighter(gamble.by)
        named = advantages_named(gambler, gamble.traits) if STRENGTH in gamble.tags else []
        power = state_of_play.power_cited(gambler, "; ".join([gamble.text, *named]))
        meter = variant.moved(before, rules.ends, Exchange(side, gambler_won=True, power=power))
    set_duel(posting, meter=meter, control=gamblers, facts=())
