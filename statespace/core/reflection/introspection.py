"""What an object holds, read without running any code of its class."""

import sys
from collections import deque
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from enum import Enum
from functools import cached_property, lru_cache
from itertools import chain
from types import FunctionType, MemberDescriptorType
from typing import cast

from statespace.frontend.code_objects import mentions

ATOMS = {type(None), bool, int, float, complex, str, bytes}
CONTAINERS = tuple, list, set, frozenset


def is_plain(thing: object) -> bool:
    """Whether this is a number or a string, or holds only those in a few built-in containers."""
    level: Collection[object] = [thing]
    for _ in range(5):  # a deeper one may lead back to itself
        if not (kinds := set(map(type, level)) - ATOMS) or not kinds.issubset(CONTAINERS):
            return not kinds
        inner = cast(Iterable[Iterable[object]], (each for each in level if type(each) in kinds))
        level = list(chain.from_iterable(inner))
    return False


def items_of(thing: object) -> list[object]:
    """The contents of a built-in container. A dict gives its keys and then its values."""
    if isinstance(thing, dict):
        return [*dict.keys(thing), *dict.values(thing)]
    base = next((base for base in (*CONTAINERS, deque) if isinstance(thing, base)), None)
    return list(base.__iter__(thing)) if base else []  # type: ignore[arg-type]


def is_record_class(kind: type) -> bool:
    """Whether its instances are nothing but their attributes."""
    allocate: object = kind.__new__
    return allocate is object.__new__ and kind is not object


def is_written_in_c(kind: type) -> bool:
    return bool(kind.__flags__ & 1 << 8)  # Py_TPFLAGS_IMMUTABLETYPE


def is_found_by_name(kind: type) -> bool:
    """Whether the module that a class names holds it. Not so if `make_dataclass` made it."""
    return getattr(sys.modules.get(kind.__module__), kind.__name__, None) is kind


def members_of(kind: type) -> Mapping[str, object]:
    """A class's own members as they were written, before attrs made slots of cached properties."""
    members = vars(kind)
    getter = members.get("__getattr__")
    if isinstance(getter, FunctionType) and getter.__code__.co_filename.startswith("<attrs"):
        cached, original, *_ = getter.__defaults__ or ()
        properties = {name: cached_property(function) for name, function in cached.items()}
        return {**members, **properties, "__getattr__": original}
    return members


def attributes_of(thing: object) -> dict[str, object]:
    """An instance's own attributes, but for those that a `cached_property` has left there."""
    kind: type = type(thing)
    slots, cached = _storage(kind)
    found = {name: v for name, v in getattr(thing, "__dict__", {}).items() if name not in cached}
    for slot in slots:
        with suppress(AttributeError):  # it is empty
            found[slot.__name__] = slot.__get__(thing)
    return found


def slots_of(kind: type) -> set[str]:
    """Also those that a class inherits."""
    return {slot.__name__ for slot in _storage(kind)[0]}


@lru_cache(maxsize=256)
def _storage(kind: type) -> tuple[list[MemberDescriptorType], set[str]]:
    """A class's slots, and the names of its cached properties."""
    members = {name: m for base in reversed(kind.__mro__) for name, m in members_of(base).items()}
    slots = [m for m in members.values() if isinstance(m, MemberDescriptorType)]
    cached = {name for name, member in members.items() if isinstance(member, cached_property)}
    return [slot for slot in slots if not slot.__name__.startswith("__")], cached


def compared_attributes(kind: type) -> set[str]:
    """The attributes that a class's `__eq__` reads, itself or through the class's methods."""
    names, waiting = set[str](), ["__eq__"]
    for name in waiting:
        member = getattr(kind, name, None)
        function = getattr(member, "fget", None) or getattr(member, "func", member)
        if isinstance(function, FunctionType):
            waiting += mentions(function.__code__).attributes - names
            names.update(waiting)
    return names


def sort_key(thing: object, depth: int = 4) -> str:
    """Puts the members of a set in an order that depends on neither addresses nor hashes."""
    if type(thing) in ATOMS or isinstance(thing, Enum):
        return repr(thing)
    if callable(thing) or not depth:
        return str(getattr(thing, "__qualname__", ""))
    own = [value for name, value in sorted(attributes_of(thing).items()) if "hash" not in name]
    keys = [sort_key(part, depth - 1) for part in (*items_of(thing), *own)]
    return f"{type(thing).__name__}{sorted(keys) if isinstance(thing, frozenset) else keys}"
