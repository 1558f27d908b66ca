"""Turn order, for any game that rolls initiative. It holds none of that game's rules."""

from pbp.rules.system_interface import System
from pbp.rules.system_interface.play import Play, TakingTurns
from pbp.rules.systems.initiative import conditions, corrections, health, rolling, rounds, turns
from pbp.rules.systems.initiative.display import DISPLAY
from pbp.rules.systems.initiative.events import InitiativeRolled, SecretInitiative
from pbp.rules.systems.initiative.setting_up import SETTING_UP
from pbp.rules.systems.initiative.state import Initiative, state_of

SYSTEM = System(
    name="initiative",
    title="a fight in turn order",
    unit="round",
    rolls_each_unit=False,
    setting_up=SETTING_UP,
    play=Play(
        state=Initiative,
        events=(InitiativeRolled, SecretInitiative),
        begin=lambda fight: Initiative(),
        open=rolling.open_fight,
        moves={**turns.MOVES, **conditions.MOVES, **health.MOVES},
        not_in_play="This fight is not in turn order.",
        moved_on="the turn passed on",
        corrections=corrections.CORRECTIONS,
        duty_kinds=(turns.OWN_TURN,),
        duties=turns.duties,
        skip=turns.skip,
        is_being_done=turns.is_being_done,
        settle=rounds.settle,
        set_standing=rolling.roll_in,
        round_of=lambda fight: state_of(fight).round,
        taking_turns=TakingTurns(("done", "pass", "delay"), turns.as_if_up),
        after_declarations=rounds.after_declarations,
        after_step=conditions.end_with_the_fight,
        what_lasts=health.what_lasts,
    ),
    display=DISPLAY,
    forecasting=None,
)
