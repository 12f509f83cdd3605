"""Aliasing: one changeable object in two places of a state, as in `[[0] * 3] * 3`.

Packing loses it. A state never changes, so only `deepcopy` can tell: its copy has the same aliases,
and may be changed. So a class that uses `deepcopy` is compiled only for states without aliases.
"""

from collections import deque
from enum import Enum

from statespace.compiler.lowering import classes

ALIASED = "deepcopy, with one list or other changeable object in two places of a state"
THAWED = "deepcopy, in rules that change a frozen object; build a new one with replace"


def is_value_class(cls: type) -> bool:
    """Whether instances are packed by their attributes. Others keep their identity."""
    has_equality = classes.special_method(cls, "__eq__") is not None
    return has_equality and classes.is_record(cls) and not issubclass(cls, Enum)


def is_mutable(cls: type) -> bool:
    if issubclass(cls, list | bytearray | deque | dict | set):
        return True
    if classes.is_numpy(cls):
        return cls.__name__ == "ndarray"
    setter = classes.special_method(cls, "__setattr__")
    is_frozen_dataclass = getattr(getattr(cls, "__dataclass_params__", None), "frozen", False)
    forbids_changes = is_frozen_dataclass or (setter and setter.__name__ == "_frozen_setattrs")
    return is_value_class(cls) and not forbids_changes


def is_frozen(cls: type) -> bool:
    """Such instances may be aliased, so with `deepcopy` about, `object.__setattr__` may only fill
    an empty attribute."""
    return is_value_class(cls) and not is_mutable(cls)


def mutable_parts(value: object) -> list[object]:
    """The changeable objects in a value. One that stands in several places is listed again."""
    found, seen, waiting = list[object](), set[int](), [value]
    while waiting:
        thing = waiting.pop()
        if is_mutable(type(thing)):
            found.append(thing)
            if id(thing) in seen:
                continue
            seen.add(id(thing))
        if isinstance(thing, dict):
            waiting += [*thing, *thing.values()]
        elif isinstance(thing, tuple | list | deque | set | frozenset):
            waiting += classes.items_of(thing)
        elif is_value_class(type(thing)):
            waiting += classes.attributes_of(thing).values()
    return found


def has_aliases(value: object) -> bool:
    parts = mutable_parts(value)
    return len(set(map(id, parts))) < len(parts)
