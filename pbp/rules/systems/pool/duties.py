"""What a pool fight waits for, and what a skip does in its place."""

from pbp.rules.fight.duty import Duty, DutyKind
from pbp.rules.posting import Posting
from pbp.rules.setup.model import Fighter
from pbp.rules.state import Fight
from pbp.rules.systems.pool.narration import open_round
from pbp.rules.systems.pool.state import Order, Pool, pool_of, set_pool, unsettled

ORDERS = DutyKind(
    "orders",
    "an attack or a guard",
    ("attack", "guard"),
    "contest",
    skippable=True,
    to_do="choose a move",
    prompt="attack or guard",
)
ROUND = DutyKind(
    "round", "the word to roll the round", ("pass",), "contest", to_do="roll the round"
)
NARRATION = DutyKind(
    "narration",
    "the telling of the round",
    ("world",),
    "contest",
    skippable=True,
    shared=True,
    lapses=True,
    to_do="tell how the round went",
)


def runs_itself(fighter: Fighter) -> bool:
    return fighter.npc and fighter.tactic is not None


def waited_for(fight: Fight) -> list[Fighter]:
    return [
        each
        for each in fight.still_in()
        if not runs_itself(each) and each.name not in fight.excused
    ]


def owing_orders(fight: Fight, pool: Pool) -> list[Fighter]:
    return [fighter for fighter in waited_for(fight) if fighter.name not in pool.orders]


def duties(fight: Fight) -> list[Duty]:
    if pool_of(fight).awaits_narration:
        return [Duty(NARRATION)]
    return [Duty(ORDERS, each) for each in owing_orders(fight, pool_of(fight))] or [Duty(ROUND)]


def skip(posting: Posting, duty: Duty) -> None:
    if duty.kind == NARRATION:
        open_round(posting)
        posting.tell(f"On to round {pool_of(posting.fight).round}.")
        return
    set_pool(posting, orders=pool_of(posting.fight).orders | {duty.name: Order("guard")})
    unsettled(posting).is_called = True  # Even if this skip leaves nobody to wait for.
    posting.tell(f"No move came from {duty.name}, who stays on guard.")
