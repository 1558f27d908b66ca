"""What a rule system must supply. The systems themselves are in `rules/systems/`.

A system is a `System`, made of four parts. Whatever has no default must be given, so a missing
piece is a type error.
"""

from dataclasses import dataclass
from typing import Any

from pbp.rules.setup.model import Setup
from pbp.rules.state import Fight
from pbp.rules.system_interface.display import Display
from pbp.rules.system_interface.forecasting import Forecasting
from pbp.rules.system_interface.play import WHEEL_ALONE, Play
from pbp.rules.system_interface.setting_up import SettingUp


@dataclass(frozen=True, kw_only=True)
class System:
    name: str
    """Its folder, its section of a fight file, and its key in the API."""
    title: str
    """With its article, for use in a sentence."""
    unit: str
    """What a fight's length is counted in."""
    setting_up: SettingUp[Any]
    play: Play
    display: Display
    forecasting: Forecasting | None
    rolls_each_unit: bool = True
    """How a group's pace is measured. If true, an event in each unit has that word in its
    `purpose`. If not, each unit is opened by `posting.tell(…, "wheel")`."""
    starting_verb: str = ""
    """What starts it in a scene with its default settings, if that is not its name."""


_by_rules: dict[type, System] = {}


def register(system: System) -> System:
    _by_rules[system.setting_up.rules] = system
    return system


def system_of(setup: Setup) -> System | None:
    """None for a Wheel alone."""
    return _by_rules[type(setup.rules)] if setup.rules else None


def play_of(fight: Fight) -> Play:
    system = system_of(fight.setup)
    return system.play if system else WHEEL_ALONE
