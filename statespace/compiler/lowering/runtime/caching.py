"""`functools.cache`: each thread remembers results, in a region that outlives the call."""

from typing import Any

from statespace.compiler.lowering import primitives as m
from statespace.compiler.lowering.classes import is_record
from statespace.compiler.lowering.library import shared
from statespace.compiler.lowering.memory import (
    ARENA,
    CLASS,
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
    WIDE,
    WIDE_BITS,
)
from statespace.compiler.lowering.runtime import guards, objects, sequences, sets, tables
from statespace.compiler.lowering.runtime.sameness import same

UNCHECKED = True


def is_crowded() -> bool:
    """Tables grow by doubling, so two thirds of the region are kept free."""
    start = m.register(MEMO_START)
    return 3 * (m.register(MEMO_TOP) - start) > m.register(ARENA) - start


@shared
def forget() -> None:
    start = m.register(MEMO_START)
    for slot in range(MEMO_SLOTS):
        m.store(start, slot, 0)
    m.set_register(MEMO_TOP, m.beyond(start, MEMO_SLOTS))


def call_cached(function: Any, /, *args: Any, **named: Any) -> Any:
    """A result is not kept if it took a choice of order."""
    if named:
        return function.__wrapped__(*args, **named)
    m.require(m.serial(function) < MEMO_SLOTS, "so many cached functions")
    slot = m.beyond(m.register(MEMO_START), m.serial(function))
    key, table = m.varying(args), m.load(slot, 0)
    position = -1 if m.is_int(table) else tables.find(table, key)
    if position >= 0:
        m.require(same(m.item(table, position), key), "cached calls whose equal arguments differ")
        return m.entry(table, position)
    orders = m.register(ORDERS)
    result = m.built(function.__wrapped__(*args))
    guards.require_no_aliases(result)
    return remember(slot, key, result) if m.register(ORDERS) == orders else result


@shared
def remember(slot: int, key: Any, result: Any) -> Any:
    if is_crowded():
        return result
    top, limit, frozen = m.register(TOP), m.register(LIMIT), m.register(FROZEN)
    m.set_register(TOP, m.register(MEMO_TOP))
    m.set_register(LIMIT, m.register(ARENA))
    m.set_register(FROZEN, 0)
    if m.is_int(m.load(slot, 0)):
        m.store(slot, 0, tables.empty_dict())
    kept = _lasting(result)
    tables.put(m.load(slot, 0), _lasting(key), kept)
    m.set_register(MEMO_TOP, m.register(TOP))
    m.set_register(TOP, top)
    m.set_register(LIMIT, limit)
    m.set_register(FROZEN, frozen)
    return kept


@shared
def _lasting(value: Any) -> Any:
    """A copy of a value that has no part in the arena."""
    if m.is_lasting(value):
        return value
    m.require(not m.is_a(value, ITERATOR), "a cached iterator")
    cls = m.number(value, CLASS)
    if m.is_a(value, FLOAT, WIDE):
        twin = m.new(cls, m.length(value), 0, WIDE_BITS // 64)
        m.copy_words(m.body(twin), m.body(value), WIDE_BITS // 64)
    elif sets.is_set(value):
        twin = sets.blank_set(cls)
        sets.become(twin, value)
        m.set_field(twin, EXTRA, _lasting(m.field(value, EXTRA)))
    elif m.is_a(value, DICT):
        twin = tables.empty_dict()
        m.set_field(twin, CLASS, cls)
        m.set_field(twin, FACTORY, m.field(value, FACTORY))
        for position in range(m.length(value)):
            tables.put(twin, _lasting(m.item(value, position)), _lasting(m.entry(value, position)))
        if m.is_unordered(value):
            tables.note_unordered(twin)
    else:
        if m.is_a(value, OBJECT):
            m.require(m.defines(value, "__eq__"), "a cached object that has no __eq__")
            twin = m.by_class(value, is_record, objects.clone, objects.NOT_A_RECORD)
        else:
            count = m.length(value)
            twin = sequences.made(cls, count, sequences.moved(m.items(value), count, count))
        array, count = objects.contents_of(twin)
        for index in range(count):
            m.store(array, index, _lasting(m.load(array, index)))
    return twin
