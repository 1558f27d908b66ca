"""Changing values of one kind, wherever they lie inside a stored value."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace


def rebuilt(value: Any, change: Callable[[str, Any], Any]) -> Any:
    """`change` gets the name and value of each field of each struct, from the inside out."""
    if isinstance(value, Struct):
        fields = {name: getattr(value, name) for name in value.__struct_fields__}
        new = {name: change(name, rebuilt(each, change)) for name, each in fields.items()}
        return value if new == fields else replace(value, **new)
    if isinstance(value, dict):
        return {key: rebuilt(each, change) for key, each in value.items()}
    if type(value) in (list, tuple):
        return type(value)(rebuilt(each, change) for each in value)
    return value
