"""An iterator that is kept as a value runs to its end at once, where Python's would wait.

That makes no difference unless something changes that it can reach. So all of that is pinned:
the code gives up on a change to any object from PINNED_LOW to PINNED_HIGH.
"""

from typing import Any

from statespace.compiler.lowering import primitives as m
from statespace.compiler.lowering.dtypes import OWNER
from statespace.compiler.lowering.emitter import STORED
from statespace.compiler.lowering.library import shared
from statespace.compiler.lowering.memory import (
    BYTEARRAY,
    DEQUE,
    DICT,
    ITERATOR,
    LIST,
    OBJECT,
    PINNED_HIGH,
    PINNED_LOW,
    ROOT,
    SET,
    TUPLE,
    VIEW,
)
from statespace.compiler.lowering.runtime import objects, sets
from statespace.compiler.lowering.runtime.sameness import DEEPEST, TOO_DEEP

UNCHECKED = True


@shared
def pin(value: Any, depth: int) -> None:
    address = m.typed(value, int)
    if m.is_int(value) or address < m.register(ROOT):  # a state or a constant cannot change
        return
    if m.is_numpy(value):
        return pin(m.load(m.body(value), OWNER), depth) if m.is_a(value, OBJECT) else None
    m.require(depth < DEEPEST, TOO_DEEP)
    m.require(not m.is_a(value, ITERATOR), STORED)
    if m.is_a(value, LIST, BYTEARRAY, DEQUE, DICT, SET, OBJECT):
        if address < m.register(PINNED_LOW) or not m.register(PINNED_HIGH):
            m.set_register(PINNED_LOW, address)
        if address > m.register(PINNED_HIGH):
            m.set_register(PINNED_HIGH, address)
    if sets.is_set(value) or m.is_a(value, DICT):
        keys = value if m.is_a(value, DICT) else sets.members(value)
        _pin_all(m.items(keys), m.length(keys), depth + 1)
    if m.is_a(value, TUPLE, LIST, DEQUE, VIEW, DICT, OBJECT):
        array, count = objects.contents_of(value)
        _pin_all(array, count, depth + 1)


def _pin_all(array: int, count: int, depth: int) -> None:
    for at in range(count):
        pin(m.load(array, at), depth)
