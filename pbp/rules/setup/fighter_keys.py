"""Moving a system's own keys between the fighters of a fight file and that system's section."""

from typing import Any

from pbp.common.converting import converted, key_of
from pbp.common.refusal import Mistake
from pbp.rules.systems import SYSTEMS

Table = dict[str, Any]


def lift_from_fighters(written: Table) -> None:
    """Whatever has the wrong shape is left for the file's reader to refuse."""
    fighters = _value_at(written, "fighter")
    for name, system in SYSTEMS.items():
        if isinstance(section := _value_at(written, name), dict) and isinstance(fighters, list):
            for key, (table, kind) in system.setting_up.fighter_keys.items():
                if not (lifted := _taken_from(fighters, key, kind)):
                    continue
                if _value_at(section, table) is not None:
                    raise Mistake((name, table), f"give this or each fighter’s “{key}”, not both.")
                section[table] = lifted


def return_to_fighters(written: Table) -> None:
    for name in SYSTEMS.keys() & written.keys():
        for key, (table, _) in SYSTEMS[name].setting_up.fighter_keys.items():
            values = written[name].pop(table, {})
            for fighter in (each for each in written["fighter"] if each["name"] in values):
                fighter[key] = values[fighter["name"]]


def _taken_from(fighters: list[Any], key: str, kind: Any) -> Table:
    taken = {}
    for number, fighter in enumerate(fighters, 1):
        for typed in list(fighter) if isinstance(fighter, dict) else ():
            if key_of(typed) == key:
                value = converted(fighter.pop(typed), kind, ("fighter", number, key))
                if isinstance(name := _value_at(fighter, "name"), str):
                    taken[name] = value
    return taken


def _value_at(table: Table, key: str) -> Any:
    return next((value for typed, value in table.items() if key_of(typed) == key), None)
