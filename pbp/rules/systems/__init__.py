"""The rule systems, a folder each. `system_interface/` says what one must supply."""

from importlib import import_module

from pbp.rules.system_interface import System, register

_FOLDERS = ("duel", "pool", "initiative")

SYSTEMS: dict[str, System] = {
    name: register(import_module(f"{__name__}.{name}").SYSTEM) for name in _FOLDERS
}
