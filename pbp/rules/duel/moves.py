"""A duellist's moves."""

from pbp.rules.declarations import Segment
from pbp.rules.duel import standing
from pbp.rules.duel.gambles import note_side_move, with_tags
from pbp.rules.duel.tags import chance_with, split_tags
from pbp.rules.ending import finish
from pbp.rules.posting import FighterMove, Posting, Secret, text_of, with_one
from pbp.rules.refusal import Refusal
from pbp.rules.setup import Fighter
from pbp.rules.state import Fact, Fight, Gamble, Result
from pbp.rules.wheel.turning import note_action

NO_DUEL = "This fight has no duel."


def _not_theirs(fight: Fight, fighter: Fighter, phase: str) -> str | None:
    """Why this fighter may not make the move of this phase."""
    duel = fight.duel
    if not duel:
        return NO_DUEL
    side = standing.owing_side(fight, duel)
    if side is None:
        return "A gamble is still waiting to be rolled."
    if (side, duel.phase) != (fighter.side, phase):
        return f"The next move is a {duel.phase} from {side}."
    if standing.is_rotating(fight, duel) and fighter not in (turn := standing.awaited(fight, duel)):
        return f"This move is {turn[0].name}’s to make or to hand on. You may /assist."
    return None


def _fact_barred(fight: Fight, fighter: Fighter) -> str | None:
    return _not_theirs(fight, fighter, "fact")


def _gamble_barred(fight: Fight, fighter: Fighter) -> str | None:
    return _not_theirs(fight, fighter, "gamble")


def _withdraw_barred(fight: Fight, fighter: Fighter) -> str | None:
    why = _fact_barred(fight, fighter)
    return why and f"Only the side in control may withdraw, in place of a fact. {why}"


def _comeback_barred(fight: Fight, fighter: Fighter) -> str | None:
    if not fight.duel or not fight.duel_rules.comeback:
        return "This fight has no comebacks."
    if fighter.side in fight.duel.comebacks:
        return f"{fighter.side} has already tried a comeback in this fight."
    if why := _gamble_barred(fight, fighter):
        return why
    if not standing.winning_side(fight, standing.after_failure(fight, fight.duel)):
        return "A comeback is only for a side that one more failure would defeat."
    return None


def _no_duel(fight: Fight, fighter: Fighter) -> str | None:
    return None if fight.duel else NO_DUEL


def note_presence(posting: Posting, side: str) -> None:
    posting.set_duel(missed={each: n for each, n in posting.duel.missed.items() if each != side})


def _fact(posting: Posting, fighter: Fighter, segment: Segment) -> None:
    fact = Fact(text_of(segment, "My spear keeps her three paces off."), fighter.name, posting.here)
    posting.set_duel(facts=(*posting.duel.facts, fact), phase="gamble")
    note_presence(posting, fighter.side)
    note_side_move(posting, fighter)
    note_action(posting, fighter, fact.text)


def _gamble(posting: Posting, fighter: Fighter, segment: Segment) -> None:
    rules = posting.fight.duel_rules
    words, tags = split_tags(segment, rules)
    text = text_of(segment, "I slide inside his reach +unexpected", words)
    gamble = with_tags(Gamble(text, fighter.name, comeback=segment.verb == "comeback"), tags)
    posting.set_duel(phase="ruling", pending=gamble)
    posting.changes("duel")
    note_presence(posting, fighter.side)
    if rules.ruling == "trust":
        posting.gamble = gamble
        return
    judge = "the GM" if standing.gm_rules(posting.fight, posting.duel) else posting.duel.control
    posting.tell(
        f"It claims a chance of {chance_with(gamble.tags)} in 10, and waits for {judge} to rule."
    )


def _then(posting: Posting, fighter: Fighter, segment: Segment) -> None:
    if segment.rolls:
        raise Refusal("A prepared fact is secret and dice are not, so /then cannot hold a roll.")
    fact = Fact(text_of(segment, "Now I am inside his reach."), fighter.name, posting.here)
    posting.set_duel(prepared=posting.duel.prepared | {fighter.side: fact})
    posting.secrets[posting.place] = Secret("prepared", fighter.side)


def _assist(posting: Posting, fighter: Fighter, segment: Segment) -> None:
    note_action(posting, fighter, text_of(segment, "I hold her by the belt."))


def _withdraw(posting: Posting, fighter: Fighter, segment: Segment) -> None:
    posting.changes("duel")
    finish(posting, Result("withdrawn"))


def pass_in_duel(posting: Posting, fighter: Fighter) -> None:
    """Passing hands a rotating move on. Otherwise what is owed stays owed, and the post says so."""
    fight, duel = posting.fight, posting.duel
    if fighter not in standing.awaited(fight, duel):
        return
    if standing.is_rotating(fight, duel):
        posting.set_duel(movers=with_one(duel.movers, fighter.name))
        heir = standing.awaited(posting.fight, posting.duel)[0]
        posting.tell(f"{fighter.name} handed the {duel.phase} on to {heir.name}.")
    else:
        posting.tell(f"The duel still waits for a {duel.phase} from {fighter.side}.")


MOVES = {
    "fact": FighterMove(("duel",), _fact_barred, _fact),
    "gamble": FighterMove(("duel",), _gamble_barred, _gamble),
    "comeback": FighterMove(("duel",), _comeback_barred, _gamble),
    "then": FighterMove(("duel",), _no_duel, _then, any_phase=True),
    "assist": FighterMove(("duel",), _no_duel, _assist, for_teams=True),
    "withdraw": FighterMove(("duel",), _withdraw_barred, _withdraw),
}
