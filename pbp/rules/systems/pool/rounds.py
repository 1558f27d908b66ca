"""Rolling the round, once nobody owes orders."""

from pbp.common.words import counted
from pbp.rules.dice.seeds import Dice
from pbp.rules.fight.ending import finish, last_side_standing
from pbp.rules.posting import Posting
from pbp.rules.state import Fight
from pbp.rules.systems.pool.arena import Arena, Orders, Position
from pbp.rules.systems.pool.defences import Throw, steps_parried
from pbp.rules.systems.pool.duties import owing_orders, runs_itself, waited_for
from pbp.rules.systems.pool.events import Blow, RoundRolled, Toll
from pbp.rules.systems.pool.hurts import forget_what_has_mended
from pbp.rules.systems.pool.state import Order, Pool, pool_of, set_pool, unsettled
from pbp.rules.systems.pool.tactics import orders_by_tactic


def settle(posting: Posting, dice: Dice) -> None:
    if _is_ready_to_roll(posting):
        _roll_round(posting, dice)
    forget_what_has_mended(posting)


def _is_ready_to_roll(posting: Posting) -> bool:
    fight = posting.fight
    if fight.status != "running" or last_side_standing(fight) or pool_of(fight).awaits_narration:
        return False
    if (fight.wheel and fight.wheel.phase != "acting") or owing_orders(
        fight, pool_of(posting.fight)
    ):
        return False
    return unsettled(posting).is_called or bool(waited_for(fight))


def position_of(fight: Fight, pool: Pool) -> Position:
    wounds = tuple(pool.wounds[name] for name in fight.names)
    return Position(wounds, tuple(pool.banks.get(side, 0) for side in fight.sides))


def _roll_round(posting: Posting, dice: Dice) -> None:
    fight, pool, arena = posting.fight, pool_of(posting.fight), Arena(posting.fight.setup)
    before = position_of(fight, pool)
    orders = arena.paid_for(before, _every_order(arena, before, fight, pool))
    throws, blows = _attacks(arena, orders, dice)
    parried, parries = _parries(arena, orders, dice)
    wounds, tolls = list(before.wounds), []
    banked = [0] * len(arena.sides)
    for place, guards in arena.guards_of(orders).items():
        strikers = [each for each in arena.attackers(orders, place) if throws[each].hit]
        hits = tuple(throws[each].hit for each in strikers)
        guard = sum(throws[each].guard for each in guards)
        blocked = sum(orders[each].block for each in guards) + parried.get(place, 0)
        wounds[place] = arena.wounded(wounds[place], hits, guard, blocked)
        banked[arena.side_of[place]] += throws[place].banked
        statuses = arena.track.status(before.wounds[place]), arena.track.status(wounds[place])
        by = tuple(arena.fighters[each].name for each in strikers)
        is_unscathed = bool(hits) and arena.track.stops(hits, guard, blocked)
        name = arena.fighters[place].name
        allies = tuple(arena.fighters[each].name for each in guards if each != place)
        tolls.append(Toll(name, hits, guard, blocked, *statuses, by, is_unscathed, allies))
    after = Position(tuple(wounds), arena.banks_after(before, orders, banked))
    _close_round(posting, arena, after)
    posting.events.append(
        RoundRolled(pool.round, (*blows, *parries), tuple(tolls), pool_of(posting.fight).banks)
    )
    if result := arena.result(after):
        finish(posting, result)


def _every_order(arena: Arena, position: Position, fight: Fight, pool: Pool) -> Orders:
    def order_of(place: int) -> Order:
        fighter = arena.fighters[place]
        if fighter.name in pool.orders:
            return pool.orders[fighter.name]
        # What is left without a tactic is an excused PC, who comes to the least harm on guard.
        return orders_by_tactic(arena, position, place) if runs_itself(fighter) else Order("guard")

    return {place: order_of(place) for place in arena.standing(position)}


def _attacks(arena: Arena, orders: Orders, dice: Dice) -> tuple[dict[int, Throw], list[Blow]]:
    throws, blows = {}, []
    for place, order in orders.items():
        faces = tuple(dice(6) for _ in range(arena.dice(place, order)))
        throws[place] = arena.thrown(place, order, faces)
        outcome = _throw_in_words(order, throws[place], sum(faces)) if faces else ""
        if order.target and not order.skill and arena.place_of[order.target] not in orders:
            outcome += f", wasted because {order.target} has left"
        blows.append(Blow(arena.fighters[place].name, order_in_words(order), faces, outcome))
    return throws, blows


def _parries(arena: Arena, orders: Orders, dice: Dice) -> tuple[dict[int, int], list[Blow]]:
    parried, blows = {}, []
    for place in orders:
        if arena.parries(orders, place):
            faces = tuple(dice(6) for _ in range(arena.fighters[place].pool))
            parried[place] = steps_parried(faces)
            outcome = (
                f"turns aside {counted(parried[place], 'step')}" if parried[place] else "too slow"
            )
            blows.append(Blow(arena.fighters[place].name, "parries", faces, outcome))
    return parried, blows


def _close_round(posting: Posting, arena: Arena, after: Position) -> None:
    names, pool = posting.fight.names, pool_of(posting.fight)
    wounds = dict(zip(names, after.wounds, strict=True))
    banks = dict(zip(arena.sides, after.banks, strict=True)) if arena.defence.banks else {}
    posting.opened += pool.sealed
    set_pool(
        posting,
        wounds=wounds,
        round=pool.round + 1,
        banks=banks,
        orders={},
        sealed=(),
        awaits_narration=arena.rules.narrate,
    )
    posting.set_fight(out=tuple(name for name in names if arena.track.is_out(wounds[name])))
    posting.set_scene(secrets_seen=posting.number)
    posting.mark_changed("contest")


def order_in_words(order: Order) -> str:
    words = {"attack": f"attacks {order.target}", "guard": "guards", "pass": "does nothing"}[
        order.kind
    ]
    if order.ward:
        words = f"guards {order.ward}"
    if order.skill:
        against = f" against {order.target}" if order.target else ""
        words = f"manoeuvres{against} with {order.skill}"
    details = {
        "aiming for": order.aim,
        "holding back": order.guard,
        "spending": order.spend,
        "blocking": order.block,
    }
    return ", ".join([words, *(f"{what} {number}" for what, number in details.items() if number)])


def _throw_in_words(order: Order, throw: Throw, total: int) -> str:
    made_it = order.aim is not None and total >= order.aim
    parts = [
        f"a hit of {counted(throw.hit, 'step')}" if throw.hit else "made" if made_it else "a miss"
    ]
    parts += [counted(throw.guard, "guard die", "guard dice")] if throw.guard else []
    parts += [f"{throw.banked} to the bank"] if throw.banked else []
    return ", ".join(parts)
