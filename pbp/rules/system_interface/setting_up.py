"""The part of a system that prepares a fight: its section of a fight file, and of the form."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from pbp.common.form_values import Form
from pbp.common.refusal import KeyPath
from pbp.rules.setup.model import Fighter, Rules, Setup
from pbp.rules.verbs.inputs import Input

R = TypeVar("R", bound=Rules)


class Preset(NamedTuple):
    title: str
    about: str
    balance: Callable[[list[Fighter]], list[Fighter]] = list
    """Fits its NPCs to the number of PCs that the game has."""


class FormField(NamedTuple):
    name: str
    label: str


class FighterKey(NamedTuple):
    """A key of `[[fighter]]` that is the system's own. It is for one fight, so no sheet has it."""

    table: str
    """The setting that holds its values, by the fighters' names."""
    kind: Any


@dataclass(frozen=True, kw_only=True)
class SettingUp(Generic[R]):
    rules: type[R]
    about: str
    """One sentence, shown where a GM chooses the system."""
    has_two_sides: bool
    validate: Callable[[Setup, R], R]
    """Returns the rules with every name in them settled, or raises a `Mistake`."""
    validate_fighter: Callable[[Setup, R, Fighter], Fighter]
    sheet_fields: Mapping[str, str]
    """The optional fields of a character's sheet that it uses, each with a hint for the form."""
    from_form: Callable[[Form, list[str]], dict[str, object]]
    """Its section as a fight file would have it, from the form and the names of the sides."""
    to_form: Callable[[Setup, R], dict[str, object]]
    """The fields of its `setup.html`. No other system may use their names."""
    field_at: Mapping[KeyPath, FormField]
    """Which field to mark for a mistake at each path within its section."""
    presets: Mapping[str, Preset]
    """By the name of a fight file in its `presets/`."""

    also_takes: tuple[str, ...] = ("xp",)
    """Keys of the whole fight that may be written in its section of a file."""
    fighter_keys: Mapping[str, FighterKey] = field(default_factory=dict)
    in_a_line: Mapping[str, Input] = field(default_factory=dict)
    """Settings that may end the line which starts it in a scene, each written as `KEY: VALUE`."""
    tactics: tuple[str | int, ...] = ()
    """Suggested for an NPC on the form."""
    as_an_extra: Callable[[Fighter], Fighter] = lambda fighter: fighter
    """Readies one of "3 Thug" for a fight that is started or joined by a line."""
    rename: Callable[[R, Callable[[str], str]], R] = lambda rules, new_name: rules
    sheet_warning: Callable[[Fighter], str] = lambda fighter: ""
    """Shown on a character's page if its sheet would not do for this system."""
