"""The d6 pool fight."""

from pbp.rules.system_interface import System
from pbp.rules.system_interface.play import Play
from pbp.rules.systems.pool import (
    duties,
    hurts,
    misplaced_words,
    narration,
    orders,
    rounds,
    undoing,
    wounds,
)
from pbp.rules.systems.pool.display import DISPLAY
from pbp.rules.systems.pool.events import HurtNamed, RoundRolled
from pbp.rules.systems.pool.odds import FORECASTING
from pbp.rules.systems.pool.setting_up import SETTING_UP
from pbp.rules.systems.pool.state import Pool, pool_of

SYSTEM = System(
    name="pool",
    title="a pool fight",
    unit="round",
    starting_verb="brawl",
    setting_up=SETTING_UP,
    play=Play(
        state=Pool,
        without_sealed_moves=undoing.without_orders,
        events=(RoundRolled, HurtNamed),
        begin=lambda fight: Pool(wounds.at_the_start(fight)),
        moves={**orders.MOVES, **hurts.MOVES, **narration.MOVES},
        not_in_play="This is not a pool fight.",
        moved_on="the round was rolled",
        corrections=wounds.CORRECTIONS,
        duty_kinds=(duties.ORDERS, duties.ROUND, duties.NARRATION),
        duties=duties.duties,
        skip=duties.skip,
        settle=rounds.settle,
        set_standing=wounds.follow_standing,
        may_join_hurt=True,
        round_of=lambda fight: pool_of(fight).round,
        awaited_each_turn=duties.waited_for,
        check_post=misplaced_words.check_post,
        after_declarations=narration.note_narration,
        what_lasts=hurts.what_lasts,
        undoing=undoing.undoing,
    ),
    display=DISPLAY,
    forecasting=FORECASTING,
)
