"""Indexing and changing sequences whose items, or whose length, are not known."""

from collections import deque
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from statespace.compiler.flat.containers import as_sequence, base_of, is_compact, sequence
from statespace.compiler.flat.context import Context
from statespace.compiler.flat.merging import choose, first_that_holds
from statespace.compiler.flat.packed_arrays import PackedArray
from statespace.compiler.flat.scalars import limited, number_of, picked
from statespace.compiler.flat.values import (
    SET_ORDER,
    FlatSequence,
    NotFlat,
    Slot,
    Value,
    is_constant,
    is_scalar,
)
from statespace.compiler.ir.nodes import Node, Operand, high_of, low_of

FEW_PLACES = 2  # an index with more cases goes through a packed array


def count(e: Context, slots: Sequence[Slot]) -> Operand:
    return e.ir.chain("add", (there for there, _ in slots))


def in_order(e: Context, value: Value) -> list[Slot]:
    """The slots of a sequence whose order is Python's."""
    if (items := as_sequence(e, value)).is_unordered:
        raise NotFlat(SET_ORDER)
    return items.slots


def compacted(e: Context, slots: list[Slot]) -> list[Slot]:
    """The same items, each at its index: no slot that is there comes after one that is not."""
    if is_compact(e, slots):
        return slots
    settled = [(e.settled(there), item) for there, item in slots]
    if (settled := [slot for slot in settled if slot[0] != 0]) != slots:
        return compacted(e, settled)
    start = next(at for at, (there, _) in enumerate(slots) if there != 1)
    rest, size = slots[start:], count(e, slots[start:])
    if len(rest) > FEW_PLACES and (array := PackedArray.of_present(e, rest)):
        items = [array[at] for at in range(high_of(size))]
    else:
        places = [count(e, rest[:at]) for at in range(len(rest))]
        items = [_at_place(e, rest[at:], places[at:], at) for at in range(high_of(size))]
    return slots[:start] + [(e.ir.op("lt", at, size), item) for at, item in enumerate(items)]


def _at_place(e: Context, slots: list[Slot], places: list[Operand], at: int) -> Value:
    pairs = zip(slots, places, strict=True)
    options = [(e.ir.op("and", there, e.ir.op("eq", place, at)), x) for (there, x), place in pairs]
    return first_that_holds(e, options)


def exactly(e: Context, slots: list[Slot], size: int) -> list[Value]:
    """The items of a sequence that must have this many."""
    e.fail_if(e.ir.negated(e.ir.op("eq", count(e, slots), size)))
    return [item for _, item in compacted(e, slots)[:size]]


def _place(e: Context, slots: list[Slot], index: Value) -> Operand:
    """An index from 0, which is within the slots even in the states that fail."""
    ir, at, size = e.ir, e.settled(number_of(e, index)), e.settled(count(e, slots))
    at = ir.select(e.settled(ir.op("lt", at, 0)), ir.op("add", at, size), at)
    e.fail_if(ir.op("or", ir.op("lt", at, 0), ir.negated(ir.op("lt", at, size))))
    if not slots:
        e.fail()
    return e.settled(ir.within(at, 0, len(slots) - 1))


def _places(e: Context, at: Node) -> list[int]:
    return sorted(set(e.possible(at))) if at.root else list(range(at.low, at.high + 1))


def _from_the_end(e: Context, slots: list[Slot], back: int) -> tuple[list[Slot], list[Slot]]:
    """All items but the last few, and those few.

    Finding them by their index would take a count of the items, and a proof would then have a
    case for each subset of them.
    """
    ir, later = e.ir, list[Operand]([1] + [0] * back)  # whether at least so many come after
    rest, last = [], []
    for there, item in reversed(slots):
        rest.append((ir.op("and", there, later[back]), item))
        last.append((ir.op("and", there, ir.negated(later[back])), item))
        later[1:] = (ir.op("or", now, ir.op("and", there, one)) for one, now in pairwise(later[:]))
    return [slot for slot in rest[::-1] if slot[0] != 0], [s for s in last[::-1] if s[0] != 0]


def _is_by_ends(e: Context, slots: list[Slot], *indices: Value) -> bool:
    """Whether to count from the ends of a sequence with gaps, rather than close them."""
    are_near = all(at is None or (type(at) is int and abs(at) <= FEW_PLACES) for at in indices)
    return e.is_proof and are_near and any(there != 1 for there, _ in slots)


def _after(e: Context, slots: list[Slot], index: int) -> list[Slot]:
    if index < 0:
        return _from_the_end(e, slots, -index)[1]
    return _from_the_end(e, slots[::-1], index)[0][::-1]


def _before(e: Context, slots: list[Slot], index: int) -> list[Slot]:
    if index < 0:
        return _from_the_end(e, slots, -index)[0]
    return _from_the_end(e, slots[::-1], index)[1][::-1]


def item_at(e: Context, value: Value, index: Value) -> Value:
    if _is_by_ends(e, slots := in_order(e, value), index) and index in (0, -1):
        e.fail_if(e.ir.negated(e.ir.any(there for there, _ in slots)))
        return first_that_holds(e, slots[::-1] if index else slots)
    slots = compacted(e, in_order(e, value))
    at, items = _place(e, slots, index), [item for _, item in slots]
    if isinstance(at, int):
        return items[at]
    if all(map(is_constant, items)):
        return picked(e, at, items)
    places = _places(e, at)
    if len(places) > FEW_PLACES and (array := PackedArray.of(e, items[at.low : at.high + 1])):
        return array[e.ir.op("sub", at, at.low)]
    return first_that_holds(e, [(e.ir.op("eq", at, place), items[place]) for place in places])


def set_item(e: Context, target: FlatSequence, index: Value, new: Value) -> None:
    flag = e.write(target)
    with e.under(target.born or e.guard):  # the other paths keep these slots too
        slots = compacted(e, in_order(e, target))
    at, items = _place(e, slots, index), [item for _, item in slots]
    low, stop = low_of(at), high_of(at) + 1
    places = [at] if isinstance(at, int) else _places(e, at)
    if len(places) > FEW_PLACES and (array := PackedArray.of(e, items[low:stop], new)):
        array.put(e.ir.op("sub", at, low), new, flag)
        items[low:stop] = [array[place] for place in range(stop - low)]
    else:
        new = _without_gaps(e, new) if len(places) > FEW_PLACES else new
        for place in places:
            is_hit = e.ir.op("and", flag, e.ir.op("eq", at, place))
            items[place] = choose(e, is_hit, new, items[place])
    target.version += slots is not target.slots
    target.slots = [(there, item) for (there, _), item in zip(slots, items, strict=True)]


def _without_gaps(e: Context, value: Value) -> Value:
    """A text or a tuple is merged with others in fewer steps once its gaps are closed."""
    if not (isinstance(value, FlatSequence) and value.cls in (str, tuple)) or value.is_unordered:
        return value
    if e.is_proof or is_compact(e, value.slots) or not all(is_scalar(x) for _, x in value.slots):
        return value
    return sequence(e, value.cls, compacted(e, value.slots))


def _span(e: Context, size: Operand, start: Value, stop: Value) -> tuple[Operand, Operand]:
    """The ends of a slice with step 1, from 0 to `size`."""

    def end(given: Value, default: Operand) -> Operand:
        if given is None:
            return default
        ir, at = e.ir, e.settled(number_of(e, given))
        at = ir.select(e.settled(ir.op("lt", at, 0)), ir.op("add", at, size), at)
        return ir.select(ir.op("lt", at, 0), 0, ir.select(ir.op("lt", size, at), size, at))

    return end(start, 0), end(stop, size)


def _between(e: Context, slots: list[Slot], start: Operand, stop: Operand) -> list[Slot]:
    ir = e.ir
    inside = (
        ir.all([ir.op("lt", start, at + 1), ir.op("lt", at, stop)]) for at in range(len(slots))
    )
    return [(there, item) for there, (_, item) in zip(inside, slots, strict=True) if there != 0]


def sliced(e: Context, value: Value, start: Value, stop: Value, step: Value) -> Value:
    cls, slots = base_of(as_sequence(e, value).cls), in_order(e, value)
    if cls is deque:
        e.fail()
    if start is stop is None and is_constant(step) and step in (None, 1, -1):
        return sequence(e, cls, slots[::step])
    if step is None and (start is None or stop is None) and _is_by_ends(e, slots, start, stop):
        return sequence(
            e, cls, _after(e, slots, start) if stop is None else _before(e, slots, stop)
        )
    slots = compacted(e, slots)
    if isinstance(size := e.settled(count(e, slots)), int) and all(
        map(is_constant, (start, stop, step))
    ):
        if not (
            all(isinstance(end, int | np.integer | None) for end in (start, stop, step))
            and step != 0
        ):
            e.fail()
        return sequence(e, cls, [(1, item) for _, item in slots[:size]][start:stop:step])
    if step is None:
        return sequence(e, cls, _between(e, slots, *_span(e, size, start, stop)))
    if step == -1 and stop is None:
        last = limited(e, number_of(e, start), 0, max(0, high_of(number_of(e, start))))
        end = e.ir.op("add", last, 1)
        return sequence(
            e, cls, _between(e, slots, 0, e.ir.select(e.ir.op("lt", size, end), size, end))[::-1]
        )
    raise NotFlat("a slice with a step, of a sequence or with ends that vary")


def replace_slice(
    e: Context, target: FlatSequence, start: Value, stop: Value, new: list[Slot]
) -> None:
    slots = compacted(e, in_order(e, target))
    size = e.settled(count(e, slots))
    first, last = _span(e, size, start, stop)
    last = e.ir.select(e.ir.op("lt", last, first), first, last)
    if first is last and [there for there, _ in new] == [1] and _is_to_shift(slots, first):
        return replace_slots(e, target, _inserted(e, slots, first, new[0][1]))
    replace_slots(e, target, [*_between(e, slots, 0, first), *new, *_between(e, slots, last, size)])


def _is_to_shift(slots: list[Slot], at: Operand) -> bool:
    """Whether to move items by one place. Closing gaps among n tuples would take n * n choices."""
    has_tuples = any(isinstance(x, FlatSequence) and issubclass(x.cls, tuple) for _, x in slots)
    return isinstance(at, Node) and has_tuples


def _inserted(e: Context, slots: list[Slot], at: Operand, new: Value) -> list[Slot]:
    """The slots must be compacted, and so are those of the result."""
    shifted = [(1, new), *slots]
    result: list[Slot] = []
    for place, (there, earlier) in enumerate(shifted):
        item = choose(e, e.ir.op("eq", at, place), new, earlier)
        if place < len(slots):
            item = choose(e, e.ir.op("lt", place, at), slots[place][1], item)
        result.append((there, item))
    return result


def _removed(e: Context, slots: list[Slot], at: Operand) -> list[Slot]:
    """The slots must be compacted, and so are those of the result."""
    return [
        (there, choose(e, e.ir.op("lt", place, at), item, later))
        for place, ((_, item), (there, later)) in enumerate(pairwise(slots))
    ]


def replace_slots(e: Context, target: FlatSequence, new: list[Slot]) -> None:
    """Give a list other contents, on the paths that come here."""
    flag, old, ir = e.write(target), e.read(target).slots, e.ir
    pairs = zip(new, old, strict=False)
    slots: list[Slot] = [(ir.select(flag, t, u), choose(e, flag, x, y)) for (t, x), (u, y) in pairs]
    for holds, longer in (flag, new), (ir.negated(flag), old):
        slots += [(ir.op("and", holds, there), item) for there, item in longer[len(slots) :]]
    target.slots = [slot for slot in slots if slot[0] != 0]
    target.version += 1


def append(e: Context, target: FlatSequence, item: Value, there: Operand = 1) -> None:
    flag = e.write(target, commutes=True)
    target.is_unordered |= e.is_shared(target)
    if (there := e.ir.op("and", flag, there)) != 0:
        target.slots = [*target.slots, (there, item)]


def pop(e: Context, target: FlatSequence, index: Value = -1) -> Value:
    item = item_at(e, target, index)
    if _is_by_ends(e, slots := in_order(e, target), index) and index in (0, -1):
        replace_slots(e, target, _before(e, slots, -1) if index else _after(e, slots, 1))
        return item
    slots = compacted(e, in_order(e, target))
    at, size = _place(e, slots, index), e.settled(count(e, slots))
    if index != -1 and _is_to_shift(slots, at):
        replace_slots(e, target, _removed(e, slots, at))
        return item
    after = [] if index == -1 else _between(e, slots, e.ir.op("add", at, 1), size)
    replace_slots(e, target, [*_between(e, slots, 0, at), *after])
    return item
