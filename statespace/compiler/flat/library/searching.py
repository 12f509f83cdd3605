"""`count`, `index` and `find`, for sequences and strings."""

from collections import deque

from statespace.compiler.flat import comparisons, sequences
from statespace.compiler.flat.comparisons import equal
from statespace.compiler.flat.containers import as_sequence
from statespace.compiler.flat.context import Context
from statespace.compiler.flat.library.registry import handles
from statespace.compiler.flat.merging import first_that_holds
from statespace.compiler.flat.packed_arrays import PackedArray
from statespace.compiler.flat.scalars import limited
from statespace.compiler.flat.values import NotFlat, Slot, Value, integer, is_a, is_constant
from statespace.compiler.ir.nodes import Operand

FEW_ITEMS = 4  # which are quicker to compare one by one


def matches(e: Context, items: Value, wanted: Value) -> list[Operand]:
    """For each slot, whether it holds this item. In a string, the item is one character."""
    if is_a(items, str) and not (is_a(wanted, str) and comparisons.length(e, wanted) == 1):
        raise NotFlat("a search for a text that is not one character")
    if is_a(items, bytes, bytearray) and not (type(wanted) is int and 0 <= wanted < 256):
        raise NotFlat("a search for something else than a known byte")
    slots = as_sequence(e, items).slots
    e.count(len(slots))
    return [e.ir.op("and", t, e.provided(t, lambda: equal(e, x, wanted), 0)) for t, x in slots]


@handles(tuple.count, list.count, str.count, bytes.count, bytearray.count, deque.count)
def _count(e: Context, items: Value, wanted: Value) -> Value:
    flags = matches(e, items, wanted)
    array = _packed(e, items, wanted)
    return integer(array.count(wanted) if array else e.ir.chain("add", flags))


def _packed(e: Context, items: Value, wanted: Value) -> PackedArray | None:
    """The items in one number, if it pays to compare all of them at once."""
    slots = as_sequence(e, items).slots
    if len(slots) <= FEW_ITEMS or any(there != 1 or is_constant(item) for there, item in slots):
        return None
    return PackedArray.to_search(e, [item for _, item in slots], wanted)


def _found(e: Context, items: Value, wanted: Value) -> list[Slot]:
    """For each slot, whether it holds this item, and its index."""
    slots, found = sequences.in_order(e, items), list[Slot]()
    index: Operand = 0
    for (there, _), flag in zip(slots, matches(e, items, wanted), strict=True):
        found += [(flag, integer(index))] if flag != 0 else []
        index = e.ir.op("add", index, there)
    return found


@handles(tuple.index, list.index, str.index, bytes.index, bytearray.index, deque.index)
def _index(e: Context, items: Value, wanted: Value) -> Value:
    found = _found(e, items, wanted)
    if array := _packed(e, items, wanted):
        return integer(limited(e, array.index(wanted), 0, array.length - 1))
    e.fail_if(e.ir.negated(e.ir.any(flag for flag, _ in found)))
    return first_that_holds(e, found)


@handles(str.find, bytes.find)
def _find(e: Context, items: Value, wanted: Value) -> Value:
    return first_that_holds(e, [*_found(e, items, wanted), (1, -1)])


@handles(str.rindex)
def _rindex(e: Context, items: Value, wanted: Value) -> Value:
    found = _found(e, items, wanted)
    e.fail_if(e.ir.negated(e.ir.any(flag for flag, _ in found)))
    return first_that_holds(e, found[::-1])


@handles(str.rfind)
def _rfind(e: Context, items: Value, wanted: Value) -> Value:
    return first_that_holds(e, [*reversed(_found(e, items, wanted)), (1, -1)])
