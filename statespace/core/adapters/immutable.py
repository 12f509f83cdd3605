"""Which objects can never change, so that all copies of a position may share them."""

from collections.abc import Iterable
from contextlib import suppress
from enum import Enum
from functools import lru_cache
from numbers import Number
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any
from weakref import WeakKeyDictionary

from statespace.core.adapters.usage import is_record
from statespace.core.reflection.introspection import attributes_of, compared_attributes

SCALARS = int, str, float, bytes, Enum
UNCHANGING = *SCALARS, Number, range, type, FunctionType, ModuleType


def is_value(thing: object, kinds: tuple[type, ...]) -> bool:
    """Whether something can never change, given that instances of `kinds` cannot."""
    if thing is None or isinstance(thing, SCALARS):
        return True
    if isinstance(thing, (tuple, frozenset)):
        return all(is_value(item, kinds) for item in thing)
    return isinstance(thing, kinds)


def kinds_of_values(things: Iterable[object]) -> tuple[type, ...]:
    """The further classes that `is_value` needs to know, to pass those of these that are values."""
    kinds: dict[type, None] = {}
    for thing in things:
        if isinstance(thing, tuple | frozenset):
            kinds |= dict.fromkeys(kinds_of_values(thing))
        elif not is_value(thing, ()) and is_immutable(thing):
            kinds[type(thing)] = None
    return tuple(kinds)


def is_immutable(thing: object) -> bool:
    kind: Any = type(thing)
    if isinstance(thing, BuiltinFunctionType):
        return isinstance(thing.__self__, ModuleType | None)
    if isinstance(thing, UNCHANGING) or kind is object or thing is None:
        return True
    if kind.__module__ == "logging":
        return True
    if kind.__hash__ in (None, object.__hash__):
        return False
    is_frozen = is_record(thing) and _is_frozen(thing)
    parts = attributes_of(thing).values()
    return kind.__module__.startswith("numpy") or (
        is_frozen
        and not uncompared_fields(thing)
        and is_value(tuple(parts), kinds_of_values(parts))
    )


_frozen_classes = WeakKeyDictionary[type, bool]()


def _is_frozen(record: object) -> bool:
    """Whether it refuses to have any field set. A `__setattr__` may also just check the value."""
    kind: Any = type(record)
    if kind.__setattr__ is object.__setattr__:
        return False
    if kind not in _frozen_classes and (fields := attributes_of(record)):
        set_fields(twin := object.__new__(kind), fields.items())
        _frozen_classes[kind] = True
        for name, value in fields.items():
            with suppress(Exception):
                setattr(twin, name, value)
                _frozen_classes[kind] = False
    return _frozen_classes.get(kind, True)


def set_fields(record: object, fields: Iterable[tuple[str, object]]) -> None:
    for name, value in fields:
        object.__setattr__(record, name, value)


def uncompared_fields(thing: object) -> set[str]:
    """The fields in which an object may differ from one that it equals."""
    kind: Any = type(thing)
    if not isinstance(kind.__eq__, FunctionType) or "__dict__" in (names := _compared(kind)):
        return set()
    return {name for name in attributes_of(thing) if name not in names and "hash" not in name}


_compared = lru_cache(maxsize=256)(compared_attributes)
