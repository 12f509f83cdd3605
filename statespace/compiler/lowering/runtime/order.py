"""Python's order of a set depends on its history, so compiled code must be right for any order.

Most loops over a set are *independent*: no iteration can tell what the others have done. Such a
loop runs once, with all older objects frozen. It may only add to a bag, which it does not read.
Where the order may matter, the code *chooses* one. The rule then runs again for every other
sequence of choices, and must give the same result each time.

An open loop is two words in the arena: the loop around it, and its flags. FROZEN points to the
innermost one, or equals ROOT. So an object is older than a loop if it lies below it.
"""

import random
from collections.abc import Iterator
from typing import Any

from statespace.compiler.lowering import primitives as m
from statespace.compiler.lowering.emitter import ORDER
from statespace.compiler.lowering.library import orderless, replaces, shared, takes_bag
from statespace.compiler.lowering.memory import (
    BAG,
    CHOICES,
    CODE,
    DICT,
    FLOOR,
    FROZEN,
    LENGTH,
    LIST,
    NO_CODE,
    ORDERS,
    PLACE,
    READ,
    ROOT,
    SET,
    TOP,
    UNORDERED,
    VIEW,
)
from statespace.compiler.lowering.runtime import sequences, sets, tables
from statespace.compiler.lowering.runtime.sameness import same

UNCHECKED = True
MOST_ORDERS = 1 << 14
TOO_MANY_ORDERS = "a set whose order may matter, and that has too many orders to try them all"
OUTER, FLAGS = range(2)
GATHERED, LEFT = 1, 2  # whether the loop has added to a bag; whether the rules have left it
WORKING = 1 << 40  # in the code of a bag: it is the work list of an independent loop


def choose(count: int) -> int:
    """A number below `count`: the next digit of CHOICES. ORDERS is the product of the counts."""
    m.note_place()
    return _next_digit(count)


@shared
def _next_digit(count: int) -> int:
    orders, choices = m.register(ORDERS) * count, m.register(CHOICES)
    m.require(orders <= MOST_ORDERS, TOO_MANY_ORDERS)
    m.set_register(ORDERS, orders)
    if not choices:
        return 0
    m.set_register(CHOICES, choices // count)
    return choices % count


def has_chosen() -> bool:
    return m.has_sets() and m.register(ORDERS) > 1


def other_runs() -> Iterator[None]:
    """After a run that made choices, set up a run for each other sequence of choices.

    A sequence is a number in mixed radix, which is below the product of its own counts. The run
    that differs from it only in having 0 for its last choice comes earlier, and shows that product.
    """
    top, floor, frozen, root = m.each(m.register, (TOP, FLOOR, FROZEN, ROOT))
    run, runs = 1, m.register(ORDERS)
    m.set_register(FLOOR, top)
    while run < runs:
        m.each(m.set_register, (ORDERS, CHOICES), (1, run))
        yield
        run, runs = run + 1, max(runs, m.register(ORDERS))
        m.each(m.set_register, (TOP, FROZEN, ROOT), (top, frozen, root))
    m.each(m.set_register, (FLOOR, ORDERS, CHOICES, PLACE), (floor, 1, 0, 0))


def in_every_order(call: Any, arguments: Any) -> Any:
    """Call a function that gives a number. If it can change nothing, and gives the same in every
    order, the caller need not run again for those orders. So the runs for several such calls add
    up, and do not multiply."""
    if all(m.each(_is_immutable, arguments)):
        orders, choices = m.register(ORDERS), m.register(CHOICES)
        m.each(m.set_register, (ORDERS, CHOICES), (1, 0))
        result, is_consistent = call(), True
        if has_chosen():
            for _ in other_runs():
                is_consistent = is_consistent and call() is result
        m.each(m.set_register, (ORDERS, CHOICES), (orders, choices))
        if is_consistent:
            return result
    return call()


def _is_immutable(value: Any) -> bool:
    return m.is_int(value) or m.typed(value, int) < m.register(ROOT) or m.is_immutable(value)


@shared
def _shuffle(items: Any) -> None:
    """Choose an order for a sequence."""
    array, count = m.items(items), m.length(items)
    mark_ordered(items)
    if not all(same(m.load(array, 0), m.load(array, at)) for at in range(1, count)):
        m.require(m.is_fresh(items), ORDER)
        for at in range(count - 1):
            other = at + choose(count - at)
            item = m.load(array, other)
            m.store(array, other, m.load(array, at))
            m.store(array, at, item)


@replaces(random.shuffle)
@takes_bag
def shuffle_list(items: Any) -> None:
    """Afterwards its order is as unknown as that of a list that was made from a set."""
    m.class_number(set)  # from now on, things may be unordered
    m.require(type(items) is list, "shuffling what is not a list")
    m.require_fresh(items)
    if m.has_tag(code := m.field(items, CODE), BAG):
        m.set_field(items, CODE, m.tagged(m.payload(code) | UNORDERED, BAG))
    else:
        m.note_place()
        _shuffle(items)


def mark_ordered(items: Any) -> None:
    code = m.field(items, CODE)
    flags = m.payload(code) & ~UNORDERED
    m.set_field(items, CODE, m.tagged(flags, BAG) if m.has_tag(code, BAG) else m.tagged(0, NO_CODE))


def ordered(items: Any) -> Any:
    """An unordered sequence itself, or a copy of an unordered dict, in a chosen order."""
    m.note_place()
    return _ordered(items)


@shared
def _ordered(items: Any) -> Any:
    if not m.is_a(items, DICT):
        _shuffle(items)
        return items
    count, copy = m.length(items), tables.empty_dict()
    keys = sequences.made(VIEW, count, sequences.moved(m.items(items), count, count))
    _shuffle(keys)
    tables.note_copied(items)
    for at in range(count):
        key = m.item(keys, at)
        tables.put(copy, key, m.entry(items, tables.find(items, key)))
    return copy


# Independent loops


def open_loop() -> None:
    loop = m.allocate(2)
    m.store(loop, OUTER, m.register(FROZEN))
    m.store(loop, FLAGS, 0)
    m.set_register(FROZEN, loop)


def close_loop() -> None:
    loop = m.register(FROZEN)
    if not m.load_number(loop, FLAGS) & LEFT:
        m.set_register(FROZEN, m.load_number(loop, OUTER))


@shared
def leave_loops(outer: int) -> None:
    """The rules leave some loops early. These still run to their end, with no further effect,
    for in another order any of the other iterations might have come first, and raised."""
    loop = m.register(FROZEN)
    while loop != outer:
        m.require(not m.load_number(loop, FLAGS) & GATHERED, ORDER)
        m.store(loop, FLAGS, LEFT)
        loop = m.load_number(loop, OUTER)


def _is_older(thing: Any, loop: int) -> bool:
    return loop != m.register(ROOT) and m.typed(thing, int) < loop


# Bags. The code of one holds its flags, and the last loop that added to it.


def peek(bag: Any) -> None:
    if m.has_tag(m.field(bag, CODE), BAG):
        _note_read(bag)


@shared
def _note_read(bag: Any) -> None:
    flags, loop = m.payload(m.field(bag, CODE)), m.register(FROZEN)
    m.require(flags < WORKING, ORDER)
    while _is_older(bag, loop):
        m.require(loop != flags & ~(READ | UNORDERED), ORDER)
        loop = m.load_number(loop, OUTER)
    m.set_field(bag, CODE, m.tagged(flags | READ, BAG))


def publish(bag: Any) -> None:
    if m.has_tag(code := m.field(bag, CODE), BAG):
        if code is not m.tagged(0, BAG):
            if m.payload(code) & UNORDERED:
                m.note_place()
            _settle(bag)
        m.set_field(bag, CODE, m.tagged(0, NO_CODE))


@shared
def _settle(bag: Any) -> None:
    _note_read(bag)
    if not m.is_a(bag, SET) and m.is_unordered(bag):
        _shuffle(bag)


def _is_unread(bag: Any) -> bool:
    return m.has_tag(code := m.field(bag, CODE), BAG) and not m.payload(code) & READ


def gather(bag: Any, item: Any) -> None:
    """`append` or `add`."""
    if not _is_unread(bag):
        return sets.add_member(bag, item) if m.is_a(bag, SET) else sequences.append(bag, item)
    if not m.is_fresh(bag):
        _note_gathered(bag)
    return sets.include(bag, item) if m.is_a(bag, SET) else sequences.push(bag, item)


@shared
def _note_gathered(bag: Any) -> None:
    loop = m.register(FROZEN)
    while _is_older(bag, loop):
        m.require(not m.load_number(loop, FLAGS) & LEFT, ORDER)
        m.store(loop, FLAGS, GATHERED)
        m.set_field(bag, CODE, m.tagged(loop | UNORDERED, BAG))
        loop = m.load_number(loop, OUTER)


@takes_bag
@orderless
def gather_all(bag: Any, source: Any) -> None:
    """`extend` or `update`. The source may be the bag itself, which has then been read."""
    if m.is_a(bag, SET) and m.is_fresh(bag) and sets.is_set(source):
        sets.include_all(bag, source) if _is_unread(bag) else sets.update_set(bag, source)
    elif not m.is_a(bag, SET) and m.is_object(source) and source is bag:
        sequences.append_all(bag, source)
    else:
        for item in source:
            gather(bag, item)


@takes_bag
def gather_sources(bag: Any, *sources: Any) -> None:
    if m.is_unrolled(sources) and len(sources) == 1:
        gather_all(bag, sources[0])
    else:
        for source in sources:
            gather_all(bag, source)


def gather_entry(table: Any, key: Any, value: Any) -> None:
    """Add to a dict comprehension."""
    if m.has_sets() and not m.is_fresh(table):
        _put_unordered(table, key, value)
    else:
        tables.put(table, key, value)


@shared
def _put_unordered(table: Any, key: Any, value: Any) -> None:
    if (at := tables.find(table, key)) >= 0:
        m.require(same(m.item(table, at), key) and same(m.entry(table, at), value), ORDER)
    tables.put_privately(table, key, value)
    tables.note_unordered(table)


# Flood fills (see `work_lists.py`). Only these functions may use a bag that is WORKING.


def _is_working(todo: Any) -> bool:
    if not (m.has_sets() and m.is_a(todo, LIST)):
        return False
    return m.has_tag(code := m.field(todo, CODE), BAG) and m.payload(code) >= WORKING


def begin_work(todo: Any, seen: Any, is_free: bool) -> None:
    if not (m.has_sets() and m.is_a(todo, LIST)):
        return
    is_unordered = m.has_tag(code := m.field(todo, CODE), BAG) and m.payload(code) & UNORDERED
    if is_free and type(seen) is set and is_unordered and m.length(todo) > 1:
        m.require(not _is_working(todo), ORDER)
        m.each(m.require_fresh, (todo, seen))
        open_loop()
        m.set_field(todo, CODE, m.tagged(WORKING | m.register(FROZEN) | READ | UNORDERED, BAG))
    else:
        publish(todo)


def has_work(todo: Any) -> bool:
    return bool(todo)


def take_work(todo: Any, from_front: bool) -> Any:
    if not _is_working(todo):
        return todo.pop(0) if from_front else todo.pop()
    m.set_field(todo, LENGTH, last := m.number(todo, LENGTH) - 1)
    return m.item(todo, last)


def end_work(todo: Any) -> None:
    """After an early exit, what is left in Python's list is unknown, so it stays unreadable."""
    if _is_working(todo):
        if not m.load_number(m.register(FROZEN), FLAGS) & LEFT:
            m.set_field(todo, CODE, m.tagged(0, NO_CODE))
        close_loop()


def is_seen(todo: Any, seen: Any, item: Any) -> bool:
    """In another order it might not be, so the tests that follow must run in any case."""
    return not _is_working(todo) and item in seen


def visit(todo: Any, seen: Any, item: Any) -> None:
    if not _is_working(todo):
        seen.add(item)
        todo.append(item)
        return
    loop = m.payload(m.field(todo, CODE)) & ~(WORKING | READ | UNORDERED)
    m.require(loop == m.register(FROZEN), ORDER)
    count = m.number(seen, LENGTH)
    sets.include(seen, item)
    if m.number(seen, LENGTH) > count:
        sequences.push(todo, item)
