"""Fitting what a person wrote, in a file or a form, to a declared shape.

msgspec holds the shapes and their limits. This adds what a writer needs from it: any letter
case, and a message that gives the place of a mistake and the nearest right thing.
"""

import re
from collections.abc import Hashable
from functools import cache
from typing import Any, TypeVar, cast

import msgspec
from msgspec import inspect as shape

from pbp.rules.refusal import Refusal
from pbp.rules.words import MINUS, clean, fold, listing, name_key, nearest, one_line, quoted

T = TypeVar("T")
_SHORT_TEXT = 200
_HUGE = 10**12
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


def fitted(written: object, kind: type[T], place: str = "") -> T:
    return msgspec.convert(_fit(written, _shape_of(cast(Hashable, kind)), place), kind)


def key_of(typed: str) -> str:
    return re.sub("[ -]", "_", fold(typed))


def mistake(place: str, problem: str) -> Refusal:
    return Refusal(f"{place}: {problem}" if place else problem[0].upper() + problem[1:])


@cache
def _shape_of(kind: Hashable) -> shape.Type:
    return shape.type_info(kind)


def _fit(value: Any, kind: shape.Type, place: str) -> Any:
    match kind:
        case shape.UnionType():
            return None if value is None else _fit(value, _member_for(value, kind), place)
        case shape.StructType():
            return _struct(value, kind, place)
        case shape.DictType():
            return _mapping(value, kind, place)
        case shape.TupleType() | shape.VarTupleType():
            return _sequence(value, kind, place)
        case shape.LiteralType():
            return _choice(value, kind.values, place)
        case shape.IntType():
            return _number(value, kind, place)
        case shape.StrType():
            return _text(value, kind, place)
        case _:
            return value if type(value) is bool else _TRUTHS[_choice(value, tuple(_TRUTHS), place)]


def _member_for(value: object, union: shape.UnionType) -> shape.Type:
    is_list = isinstance(value, list | tuple)
    wanted = (
        shape.VarTupleType
        if is_list
        else shape.StrType
        if _as_int(value) is None
        else shape.IntType
    )
    return next((member for member in union.types if isinstance(member, wanted)), union.types[0])


def _struct(value: object, kind: shape.StructType, place: str) -> dict[str, Any]:
    fields = {field.name: field for field in kind.fields}
    if isinstance(value, str) and list(fields) == ["name", "power"]:
        value = {"name": value}
    if not isinstance(value, dict):
        raise mistake(place, f"should be a table of settings, not {_described(value)}.")
    found: dict[str, Any] = {}
    for typed, item in value.items():
        key = key_of(typed)
        if key not in fields:
            raise mistake(
                place,
                f"{quoted(typed)} is not a key here. Did you mean “{nearest(key, fields)[0]}”?",
            )
        if key in found:
            raise mistake(place, f"“{key}” is given twice.")
        found[key] = _fit(item, fields[key].type, f"{place}.{key}" if place else key)
    if missing := [name for name, field in fields.items() if field.required and name not in found]:
        raise mistake(place, f"“{missing[0]}” is missing.")
    return found


def _mapping(value: object, kind: shape.DictType, place: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise mistake(place, f"should be a table of names and values, not {_described(value)}.")
    _check_length(len(value), None, kind.max_length, place)
    if len({name_key(key) for key in value}) < len(value):
        raise mistake(place, "one name is given twice, in different letter case.")
    return {
        _fit(key, kind.key_type, place): _fit(item, kind.value_type, f"{place}.{one_line(key)}")
        for key, item in value.items()
    }


def _sequence(value: object, kind: shape.TupleType | shape.VarTupleType, place: str) -> list[Any]:
    if isinstance(value, dict) and isinstance(kind, shape.VarTupleType):
        raise mistake(
            place, f"should be a list. For a list of tables, write [[{place}]] with two brackets."
        )
    if not isinstance(value, list | tuple):
        raise mistake(place, f"should be a list in square brackets, not {_described(value)}.")
    if isinstance(kind, shape.TupleType):
        kinds = list(kind.item_types)
        _check_length(len(value), len(kinds), len(kinds), place)
    else:
        _check_length(len(value), kind.min_length, kind.max_length, place)
        kinds = [kind.item_type] * len(value)
    return [_fit(item, kinds[at], f"{place}[{at + 1}]") for at, item in enumerate(value)]


def _check_length(length: int, least: int | None, most: int | None, place: str) -> None:
    if least == most and least not in (None, length):
        raise mistake(place, f"should list exactly {least} things, not {length}.")
    if most is not None and length > most:
        raise mistake(place, f"lists {length:,}, and the limit is {most:,}.")
    if least and length < least:
        raise mistake(place, "should not be empty.")


def _choice(value: object, choices: tuple[Any, ...], place: str) -> Any:
    for choice in choices:
        if choice == _as_int(value) or (isinstance(value, str) and choice == fold(value)):
            return choice
    guess = (
        f" Did you mean “{nearest(value, map(str, choices))[0]}”?" if isinstance(value, str) else ""
    )
    raise mistake(place, f"should be {listing(choices, 'or')}, not {_described(value)}.{guess}")


def _number(value: object, kind: shape.IntType, place: str) -> int:
    number = _as_int(value)
    if number is None:
        raise mistake(place, f"should be a whole number, not {_described(value)}.")
    if kind.ge is not None and kind.le is not None and not kind.ge <= number <= kind.le:
        raise mistake(place, f"should be from {kind.ge:,} to {kind.le:,}, not {number}.")
    return number


def _text(value: object, kind: shape.StrType, place: str) -> str:
    if not isinstance(value, str):
        raise mistake(place, f"should be text in quotes, not {_described(value)}.")
    if kind.max_length is None:
        return value
    text = one_line(clean(value)) if kind.max_length <= _SHORT_TEXT else clean(value).strip()
    if len(text) > kind.max_length:
        raise mistake(place, f"has {len(text):,} characters, and the limit is {kind.max_length:,}.")
    if kind.min_length and not text:
        raise mistake(place, "should not be empty.")
    return text


def _as_int(value: object) -> int | None:
    if isinstance(value, str):
        digits = value.strip().translate(MINUS)
        return int(digits) if re.fullmatch(r"[+-]?[0-9]{1,12}", digits) else None
    is_whole = type(value) is int or (isinstance(value, float) and value.is_integer())
    return (
        int(value) if is_whole and isinstance(value, int | float) and abs(value) < _HUGE else None
    )


def _described(value: object) -> str:
    if isinstance(value, list | tuple | dict):
        return "a table" if isinstance(value, dict) else "a list"
    if isinstance(value, int) and abs(value) >= _HUGE:
        return "a number that large"
    return quoted(value) if isinstance(value, str) else str(value).lower()
