"""What a loop meets: all the items that there may be, each with a flag for whether it is there."""

from collections import deque
from collections.abc import ItemsView, Iterator, KeysView, ValuesView
from enum import EnumType
from types import FunctionType

import numpy as np

from statespace.compiler.flat.containers import (
    LONGEST,
    SEQUENCES,
    SETS,
    as_sequence,
    dense,
    sequence,
)
from statespace.compiler.flat.context import Context
from statespace.compiler.flat.hashing import members_of
from statespace.compiler.flat.merging import by_class
from statespace.compiler.flat.scalars import tabulate
from statespace.compiler.flat.values import (
    Alternatives,
    DictView,
    FlatDict,
    FlatIterator,
    FlatObject,
    FlatSequence,
    NotFlat,
    Slot,
    Symbolic,
    Value,
    Virtual,
    Yielded,
    classes_of,
    is_a,
    is_array,
    is_scalar,
)
from statespace.compiler.lowering import classes

LISTED = (dict, KeysView, ValuesView, ItemsView, EnumType)  # constants that are read at once
OF_ARRAYS = {f"__{name}__" for name in "getitem setitem iter len bool contains".split()}  # noqa: SIM905
OF_ARRAYS |= {"__neg__", "__pos__", "__abs__", "__invert__"}


def special(value: Value, name: str) -> FunctionType | None:
    """A method such as `__len__`, if the game wrote it for this value's class.

    Those of NumPy's arrays count too, for they have handlers.
    """
    if is_array(value):
        return vars(np.ndarray).get(name) if name in OF_ARRAYS else None
    if isinstance(value, Symbolic) and not (is_scalar(value) or isinstance(value, Virtual)):
        return None
    first, *others = {_own_method(cls, name) for cls in classes_of(value)}
    if others:
        raise NotFlat(f"a value whose {name} varies")
    return first


def _own_method(cls: type, name: str) -> FunctionType | None:
    """Python itself runs the methods of fractions."""
    method = classes.written_method(cls, name)
    return method if method and method.__module__ != "fractions" else None


def iterate(e: Context, value: Value) -> Iterator[Yielded]:
    """Begin a loop. Items are worked out as they are asked for, under the guard of that time."""
    value = by_class(e, value)
    if isinstance(value, FlatIterator):
        items, value.items = value.items, None
        if items is None:
            raise NotFlat("an iterator that is read in two places")
        return items
    if isinstance(value, Alternatives):
        return _each_option(
            e, [(t, e.provided(t, lambda: iterate(e, x))) for t, x in value.options]
        )
    if method := special(value, "__iter__"):
        return iterate(e, e.call(method, value))
    if isinstance(value, FlatDict):
        value = DictView(value, "keys")
    if isinstance(value, DictView):
        return _entries(e, value.owner, value.kind, value.owner.version)
    if isinstance(value, FlatSequence):
        return _items(e, value, value.version)
    if is_a(value, *SETS):
        return _members(e, value, members_of(e, value), getattr(value, "version", 0))
    if is_scalar(value) and is_a(value, *LISTED):
        value = tabulate(e, tuple, value)
    if is_a(value, *SEQUENCES):
        return (Yielded(*slot) for slot in as_sequence(e, value).slots)
    if isinstance(value, FlatObject) or is_scalar(value):
        raise NotFlat(f"a loop over a {classes_of(value).pop().__name__}")
    raise NotFlat("a loop over a function")


def _each_option(e: Context, options: list[Slot]) -> Iterator[Yielded]:
    for holds, items in options:
        while items and (found := e.provided(holds, lambda: next(items, None))):
            yield found._replace(there=e.ir.op("and", holds, found.there))


def _unchanged(e: Context, thing: Value, version: int) -> None:
    if isinstance(thing, Virtual) and e.read(thing).version != version:
        raise NotFlat("a container that changes during a loop over it")


def _items(e: Context, items: FlatSequence, version: int) -> Iterator[Yielded]:
    """A list may be appended to meanwhile, as in Python."""
    size = len(items.slots)
    for at in range(LONGEST + 1):
        _unchanged(e, items, version)
        if at == LONGEST or (items.cls is deque and len(items.slots) != size):
            raise NotFlat("a container that changes during a loop over it")
        if at == len(items.slots):
            return
        yield Yielded(*items.slots[at], items.is_unordered)


def _members(e: Context, owner: Value, slots: list[Slot], version: int) -> Iterator[Yielded]:
    for slot in slots:
        _unchanged(e, owner, version)
        yield Yielded(*slot, is_unordered=len(slots) > 1)
    _unchanged(e, owner, version)


def _entries(e: Context, table: FlatDict, kind: str, version: int) -> Iterator[Yielded]:
    _unchanged(e, table, version)
    for key in list(table.slots):
        there, value = table.slots[key]
        pair = kind == "items" and sequence(e, tuple, dense([key, value]))
        yield Yielded(
            there, {"keys": key, "values": value, "items": pair}[kind], table.is_unordered
        )
        _unchanged(e, table, version)


def one_by_one(e: Context, value: Value) -> Iterator[Yielded]:
    """For a built-in that deals with each item before it asks for the next."""
    if is_a(value, *SEQUENCES) and not special(value, "__iter__"):
        items = drained(e, value)
        yield from (Yielded(*slot, items.is_unordered) for slot in items.slots)
        return
    for at, found in enumerate(each for each in iterate(e, value) if each.there != 0):
        if at == LONGEST:
            raise NotFlat("a sequence that is this long")
        e.count(1)
        yield found


def drained(e: Context, value: Value) -> FlatSequence:
    """All the items at once."""
    if is_a(value, *SEQUENCES) and len(classes_of(value)) == 1 and not special(value, "__iter__"):
        items = as_sequence(e, value)
    else:
        items = FlatSequence(tuple, [])
        for there, item, is_unordered in iterate(e, value):
            items.slots += [(there, item)] if there != 0 else []
            items.is_unordered |= is_unordered
            if len(items.slots) > LONGEST:
                raise NotFlat("a sequence that is this long")
    e.count(len(items.slots))
    return items
