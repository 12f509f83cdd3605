"""`functools.cache`: each thread remembers results, in a region that outlives the call."""

from typing import Any

from statespace.compiler.lowering import primitives as m
from statespace.compiler.lowering.classes import is_record
from statespace.compiler.lowering.library import shared
from statespace.compiler.lowering.memory import (
    ARENA,
    ARENA_END,
    CLASS,
    CODE,
    DICT,
    EXTRA,
    FACTORY,
    FLOAT,
    FROZEN,
    ITERATOR,
    LIMIT,
    MEMO_SLOTS,
    MEMO_START,
    MEMO_TOP,
    OBJECT,
    ORDERS,
    TOP,
    WHOLE,
    WIDE,
    WIDE_BITS,
    Marker,
)
from statespace.compiler.lowering.runtime import guards, objects, sequences, sets, tables
from statespace.compiler.lowering.runtime.sameness import same

UNCHECKED = True


def is_nearly_full() -> bool:
    """Tables grow by doubling, so two thirds of the region are kept free."""
    start = m.register(MEMO_START)
    return 3 * (m.register(MEMO_TOP) - start) > m.register(ARENA) - start


@shared
def forget() -> None:
    start = m.register(MEMO_START)
    for slot in range(MEMO_SLOTS):
        m.store(start, slot, 0)
    m.set_register(MEMO_TOP, m.beyond(start, MEMO_SLOTS))


def slot_for(function: Any) -> int:
    """The word that holds a function's dict of results, or 0 if it has none yet."""
    m.require(m.serial(function) < MEMO_SLOTS, "so many cached functions")
    return m.beyond(m.register(MEMO_START), m.serial(function))


def recall(slot: int, key: Any) -> tuple[Any, int]:
    """A slot's dict, and the position of a key in it, or -1."""
    table = m.load(slot, 0)
    return table, -1 if m.is_int(table) else tables.find(table, key)


def call_cached(function: Any, /, *args: Any, **named: Any) -> Any:
    """A result is not kept if an order had to be chosen for a set on the way to it."""
    if named:
        return function.__wrapped__(*args, **named)
    slot, key = slot_for(function), m.varying(args)
    table, position = recall(slot, key)
    if position >= 0:
        m.require(same(m.item(table, position), key), "cached calls whose equal arguments differ")
        return m.entry(table, position)
    orders = m.register(ORDERS)
    result = m.built(function.__wrapped__(*args))
    guards.require_no_aliases(result)
    return remember(slot, key, result) if m.register(ORDERS) == orders else result


@shared
def remember(slot: int, key: Any, result: Any) -> Any:
    """Copy a key and its result out of the arena, by allocating in the cache's region for a while.

    The slot is empty meanwhile, in case the code gives up halfway. A key's own `__hash__` may call
    another cached function, whose result is then not kept.
    """
    if is_nearly_full() or m.register(LIMIT) != m.register(ARENA_END):
        return result
    top, frozen, table = m.register(TOP), m.register(FROZEN), m.load(slot, 0)
    m.store(slot, 0, 0)
    m.set_register(TOP, m.register(MEMO_TOP))
    m.set_register(LIMIT, m.register(ARENA))
    m.set_register(FROZEN, 0)
    if m.is_int(table):
        table = tables.empty_dict()
    kept = _lasting_copy(result)
    tables.put(table, _lasting_copy(key), kept)
    m.store(slot, 0, table)
    m.set_register(MEMO_TOP, m.register(TOP))
    m.set_register(TOP, top)
    m.set_register(LIMIT, m.register(ARENA_END))
    m.set_register(FROZEN, frozen)
    return kept


@shared
def _lasting_copy(value: Any) -> Any:
    """A copy of a value that has no part in the arena."""
    if m.is_lasting(value):
        return value
    m.require(not m.is_a(value, ITERATOR), "a cached iterator")
    cls = m.number(value, CLASS)
    if m.is_a(value, FLOAT, WIDE):
        copy = m.new(cls, m.length(value), 0, WIDE_BITS // 64)
        m.copy_words(m.body(copy), m.body(value), WIDE_BITS // 64)
    elif m.is_a(value, WHOLE):  # one of NumPy's ints
        copy = m.new(cls, m.length(value), 0, 0)
        m.set_field(copy, CODE, m.field(value, CODE))
    elif sets.is_set(value):
        copy = sets.blank_set(cls)
        sets.become(copy, value)
        m.set_field(copy, EXTRA, _lasting_copy(m.field(value, EXTRA)))
    elif m.is_a(value, DICT):
        copy = tables.empty_dict()
        m.set_field(copy, CLASS, cls)
        factory = m.field(value, FACTORY)  # if it is a closure, a call of it will give up
        m.set_field(copy, FACTORY, factory if m.is_lasting(factory) else Marker.ABSENT)
        for position in range(m.length(value)):
            tables.put(
                copy,
                _lasting_copy(m.item(value, position)),
                _lasting_copy(m.entry(value, position)),
            )
        if m.is_unordered(value):
            tables.note_unordered(copy)
    else:
        if m.is_a(value, OBJECT):
            m.require(m.defines(value, "__eq__"), "a cached object that has no __eq__")
            copy = m.by_class(value, is_record, objects.clone, objects.NOT_A_RECORD)
        else:
            count = m.length(value)
            copy = sequences.made(cls, count, sequences.moved(m.items(value), count, count))
        array, count = objects.contents_of(copy)
        for index in range(count):
            m.store(array, index, _lasting_copy(m.load(array, index)))
    return copy
