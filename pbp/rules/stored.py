"""Reading the rules' values back from JSON. A system's own are told apart by their tag."""

from collections.abc import Callable
from functools import reduce
from operator import or_
from typing import Any

import msgspec

from pbp.rules.cards.changes import CardsLaidDown, CardsTaken, DeckShuffled
from pbp.rules.cards.events import CardsMoved
from pbp.rules.events import Called, Checked, Event, Narrated, Rolled, Told
from pbp.rules.fight.aftermath import AftermathWritten
from pbp.rules.fight.calls import CallsChanged
from pbp.rules.fight.succession import Started
from pbp.rules.map.changing import MapEdited, MapNote
from pbp.rules.progress.changes import ClockChanged, ClockMoved
from pbp.rules.random_tables.verbs import TableRolled
from pbp.rules.setup.model import Rules
from pbp.rules.sheets.edits import SheetEdited
from pbp.rules.sheets.events import SecretWorking, SheetChanged
from pbp.rules.state import Change, Scene, Step
from pbp.rules.systems import SYSTEMS
from pbp.rules.verbs.awaiting import AwaitingChanged
from pbp.rules.verbs.picking import Voidable

_CHANGES: tuple[type[Change], ...] = (
    MapEdited,
    Started,
    AftermathWritten,
    SheetEdited,
    CallsChanged,
    AwaitingChanged,
    *(ClockChanged, CardsTaken, CardsLaidDown, DeckShuffled, Voidable),
)


def _as_own_kind(kind: type, stored: dict[str, Any]) -> Any:
    if kind is Change:
        return msgspec.convert(stored, reduce(or_, _CHANGES), str_keys=True, dec_hook=_as_own_kind)
    system = SYSTEMS[stored["system"]]
    own_kind = system.setting_up.rules if kind is Rules else system.play.state
    return msgspec.convert(stored, own_kind, str_keys=True, dec_hook=_as_own_kind)


read_scene = msgspec.json.Decoder(Scene, dec_hook=_as_own_kind).decode
read_step = msgspec.json.Decoder(Step, dec_hook=_as_own_kind).decode

_EVENTS = (
    Told,
    Narrated,
    Rolled,
    Checked,
    SheetChanged,
    SecretWorking,
    MapNote,
    Called,
    *(ClockMoved, CardsMoved, TableRolled),
    *(e for each in SYSTEMS.values() for e in each.play.events),
)
read_event: Callable[[str], Event] = msgspec.json.Decoder(reduce(or_, _EVENTS)).decode
