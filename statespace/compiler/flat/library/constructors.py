"""The built-ins that make containers."""

from collections import Counter, defaultdict, deque
from typing import Any

import numpy as np

from statespace.compiler.flat import hashing, sequences
from statespace.compiler.flat.containers import (
    MUTABLE,
    SETS,
    bits_of,
    flat_set,
    keywords_as_dict,
    require_items_as_bytes,
    sequence,
)
from statespace.compiler.flat.context import Context
from statespace.compiler.flat.iteration import drained, one_by_one, special
from statespace.compiler.flat.library.registry import HANDLERS, handles
from statespace.compiler.flat.merging import by_shape
from statespace.compiler.flat.native_calls import call_natively
from statespace.compiler.flat.scalars import limited, number_of, tabulate
from statespace.compiler.flat.values import (
    SET_ORDER,
    FlatArray,
    FlatDict,
    NotFlat,
    OneOf,
    Slot,
    Value,
    integer,
    is_a,
    is_integer,
    possible_classes,
)
from statespace.compiler.ir.nodes import Operand


@handles(tuple)
def _tuple(e: Context, items: Value = ()) -> Value:
    return new_sequence(e, tuple, items)


@handles(list)
def _list(e: Context, items: Value = ()) -> Value:
    return new_sequence(e, list, items)


@handles(deque)
def _deque(e: Context, items: Value = ()) -> Value:
    return new_sequence(e, deque, items)


@handles(tuple.__new__)
def new_sequence(e: Context, cls: type, items: Value = ()) -> Value:
    def make(e: Context, source: Value) -> Value:
        found = drained(e, source)
        return sequence(e, cls, found.slots, found.is_unordered)

    return make(e, items) if issubclass(cls, MUTABLE) else by_shape(e, make, items)


@handles(str.__new__)
def _new_text(e: Context, cls: type, text: Value) -> Value:
    if not is_a(text, str) or special(text, "__str__"):
        raise NotFlat(f"making a {cls.__name__} of something else than a string")
    return sequence(e, cls, sequences.in_order(e, text))


def _bytes(e: Context, cls: type, items: Value) -> Value:
    if is_integer(items) or is_a(items, str):
        items = call_natively(e, bytes, [items], {})
    elif isinstance(items, FlatArray) and items.shape and items.present is None:
        items = e.call(np.ndarray.tobytes, items)
    require_items_as_bytes(items)
    slots = sequences.in_order(e, drained(e, items))

    def as_byte(item: Value) -> Value:
        return integer(limited(e, number_of(e, item), 0, 255))

    return sequence(e, cls, [(t, e.provided(t, lambda: as_byte(x), 0)) for t, x in slots])


HANDLERS[bytes] = lambda e, items=(): _bytes(e, bytes, items)
HANDLERS[bytes.__new__] = _bytes
HANDLERS[bytearray] = lambda e, items=(): _bytes(e, bytearray, items)


def members(e: Context, items: Value) -> Operand:
    """The set of whatever a loop would meet."""
    if is_a(items, *SETS):
        return bits_of(e, items)
    if (
        isinstance(items, OneOf)
        and is_a(items, tuple, list, str)
        and not special(items, "__iter__")
    ):
        return bits_of(e, tabulate(e, frozenset, items))
    return hashing.bits_among(e, drained(e, items).slots)


HANDLERS[set] = lambda e, items=(): flat_set(e, set, members(e, items))
HANDLERS[frozenset] = lambda e, items=(): flat_set(e, frozenset, members(e, items))
HANDLERS[frozenset.__new__] = lambda e, cls, items=(): flat_set(e, cls, members(e, items))


@handles(dict.update)
def _update(e: Context, table: Value, source: Value = (), /, **named: Value) -> None:
    if not isinstance(table, FlatDict) or table.cls is Counter:
        raise NotFlat("this way to change a dict")
    by_shape(e, _add_entries, table, source)
    _add_entries(e, table, keywords_as_dict(e, named))


def _add_entries(e: Context, table: FlatDict, source: Value) -> None:
    if is_dict := _may_be_mapping(source):
        if not possible_classes(source) <= {dict, defaultdict, Counter}:
            raise NotFlat("making a dict of another kind of mapping")
        source = e.call(dict.items, source)
    for there, pair, is_unordered in one_by_one(e, source):
        if is_unordered and not is_dict:
            raise NotFlat(SET_ORDER)
        table.is_unordered |= is_unordered

        def put(pair: Value = pair) -> None:
            halves = pair if type(pair) is tuple and len(pair) == 2 else None
            key, value = halves or sequences.exactly(e, sequences.in_order(e, drained(e, pair)), 2)
            hashing.put(e, table, key, value)

        e.provided(there, put)


def _may_be_mapping(source: Value) -> bool:
    return any(hasattr(cls, "keys") for cls in possible_classes(source))


@handles(dict)
def _dict(e: Context, source: Value = (), /, **named: Value) -> Value:
    _update(e, table := e.new(FlatDict(dict, {})), source, **named)
    return table


@handles(defaultdict)
def _defaultdict(e: Context, factory: Value = None) -> Value:
    return e.new(FlatDict(defaultdict, {}, factory=factory))


@handles(Counter)
def _counter(e: Context, items: Value = ()) -> Value:
    if _may_be_mapping(items):
        raise NotFlat("a Counter that is made of a dict")
    counts: dict[Any, Operand] = {}
    texts: dict[Any, str] = {}
    for there, item in drained(e, items).slots:
        for holds, key in e.provided(there, lambda: hashing.cases_of(e, item), ()):
            counts[key] = e.ir.op("add", counts.get(key, 0), e.ir.op("and", there, holds))
            if texts.setdefault(key, repr(key)) != repr(key):
                raise NotFlat("a Counter whose equal keys differ in class")
    slots: dict[Any, Slot] = {key: (e.ir.nonzero(n), integer(n)) for key, n in counts.items()}
    return e.new(FlatDict(Counter, slots, is_unordered=True))
