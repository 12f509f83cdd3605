"""Sets and dicts. Their keys are real objects, and only whether each is there is unknown."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from statespace.compiler.flat.containers import MUTABLE, as_dict, bits_of, built
from statespace.compiler.flat.context import Context
from statespace.compiler.flat.merging import choose, first_that_holds, in_each_case, load
from statespace.compiler.flat.scalars import number_of, tabulate
from statespace.compiler.flat.values import (
    SET_ORDER,
    SHARED,
    Alternatives,
    FlatArray,
    FlatDict,
    FlatObject,
    FlatSet,
    Integer,
    NotFlat,
    OneOf,
    Placeholder,
    Slot,
    Value,
    boolean,
    integer,
    is_scalar,
)
from statespace.compiler.ir.nodes import Operand, ones_of
from statespace.compiler.lowering import classes
from statespace.compiler.lowering.parts import instance


def as_scalar(e: Context, value: Value, *, may_copy: bool = False) -> Value:
    """A value as a real object, or as one of a few. A mutable one is refused, or else copied."""
    if is_scalar(value):
        return value
    if isinstance(value, Alternatives):
        return in_each_case(e, value.options, lambda one: as_scalar(e, one, may_copy=may_copy))
    if isinstance(value, FlatArray):
        return _real_array(e, value, may_copy)
    cls = getattr(value, "cls", None)
    if cls is None or (issubclass(cls, MUTABLE) and not may_copy):
        raise NotFlat("a list, a set, a dict or a function, where a plain value is needed")
    if isinstance(e.read(value), FlatSet):
        members = list(e.members)

        def chosen(bits: int) -> Iterable[Any]:
            return (each for at, each in enumerate(members) if bits >> at & 1)

        if not isinstance(value.bits, int) and not value.bits.root:
            raise NotFlat("an operation on a set that has too many cases")
        return tabulate(e, lambda bits: built(cls, chosen(bits)), integer(value.bits))
    if isinstance(value, FlatObject):
        return _real_object(e, value)
    if value.is_unordered:
        raise NotFlat(SET_ORDER)
    is_dict = isinstance(value, FlatDict)
    slots = list(value.slots.values()) if is_dict else value.slots
    keys = list(value.slots) if is_dict else []
    if is_dict and cls not in (dict, Counter):
        raise NotFlat("this use of a defaultdict")

    def make(*parts: Any) -> Any:
        items = zip(keys, parts[1::2], strict=True) if is_dict else parts[1::2]
        kept = [item for item, there in zip(items, parts[::2], strict=True) if there]
        return cls(dict(kept)) if is_dict else built(cls, kept)

    return tabulate(e, make, *(p for t, item in slots for p in (boolean(t), as_scalar(e, item))))


def _real_array(e: Context, array: FlatArray, may_copy: bool) -> Value:
    """The array must then stay as it is, since a view of the real one would not follow it."""
    if array.present is not None or not may_copy:
        raise NotFlat("an array where a plain value is needed; use tolist()")
    slots, array.memory.born = e.read(array.memory).slots, None
    items = (slots[at][1] for at in array.places.flat)
    return tabulate(e, lambda *each: np.array(each, array.dtype).reshape(array.shape), *items)


def _real_object(e: Context, thing: FlatObject) -> Value:
    """Only for an object that is compared by value. It must then stay as it is."""
    if not (classes.special_method(thing.cls, "__eq__") and thing.cls.__hash__):  # type: ignore[truthy-function]
        raise NotFlat(f"this use of a {thing.cls.__name__}, which is not compared by value")
    thing.born = None
    values = [as_scalar(e, load(e, field)) for field in thing.fields.values()]
    if any(value is Placeholder.UNBOUND for value in values):
        raise NotFlat("an object that lacks an attribute")
    return tabulate(e, lambda *parts: instance(thing.cls, list(thing.fields), (), parts), *values)


def cases_of(e: Context, key: Value) -> list[Slot]:
    """The real objects that a key can be, each with the flag that it is."""
    key = tabulate(e, lambda each: (hash(each), each)[1], as_scalar(e, key))
    if not isinstance(key, Integer | OneOf):
        return [(1, key)]
    node = key.node
    numbers = sorted(set(node.table or range(node.low, node.high + 1)))
    cases = (key.values[n] if isinstance(key, OneOf) else integer(n, key.is_bool) for n in numbers)
    return [(e.ir.op("eq", node, n), case) for n, case in zip(numbers, cases, strict=True)]


def singleton(e: Context, member: Value, *, is_kept: bool = True) -> Operand:
    """The bit of a member. One that is only looked for gets none if it has none yet."""

    def bit(each: Any) -> int:
        if is_kept:
            return 1 << e.bit_of(each)
        return 1 << e.universe[each] if each in e.universe else 0

    return number_of(e, tabulate(e, bit, as_scalar(e, member)))


def has_member(e: Context, container: Value, member: Value) -> Operand:
    bits = bits_of(e, container)
    if isinstance(bit := singleton(e, member, is_kept=False), int):
        return bit and e.ir.field(bits, bit.bit_length() - 1, 1)
    return e.ir.nonzero(e.ir.op("and", bits, bit))


def members_of(e: Context, container: Value) -> list[Slot]:
    """In the order of the universe, which is not Python's."""
    bits = bits_of(e, container)
    places = (at for at in range(ones_of(bits).bit_length()) if ones_of(bits) >> at & 1)
    return [(e.ir.field(bits, at, 1), e.members[at]) for at in places]


def bits_among(e: Context, slots: Iterable[Slot]) -> Operand:
    """The set of the items that are there."""
    fields: dict[int, Operand] = {}
    others: list[Operand] = []
    for there, item in slots:
        bit = e.provided(there, lambda: singleton(e, item), 0)
        if isinstance(bit, int) and bit and bit.bit_length() - 1 not in fields:
            fields[bit.bit_length() - 1] = there
        else:
            others.append(e.ir.select(there, bit, 0))
    return e.ir.chain("or", [e.ir.assemble(fields.items()), *others])


def combined(e: Context, symbol: str, a: Operand, b: Operand) -> Operand:
    """The union, intersection, difference or symmetric difference of two sets."""
    if symbol == "-":
        return e.ir.op("and", a, e.ir.op("xor", b, ones_of(a) | ones_of(b)))
    return e.ir.op({"|": "or", "&": "and", "^": "xor"}[symbol], a, b)


def change_set(e: Context, target: Value, symbol: str, bits: Operand) -> None:
    if not isinstance(target, FlatSet):
        raise NotFlat(SHARED)
    flag = e.write(target, commutes=symbol == "|")
    if symbol == "&":
        target.bits = e.ir.select(flag, combined(e, symbol, target.bits, bits), target.bits)
    else:
        target.bits = combined(e, symbol, target.bits, e.ir.select(flag, bits, 0))
    target.version += 1


def look_up(e: Context, table: Value, key: Value) -> Slot:
    """Whether a dict has a key, and the value if so."""
    slots = as_dict(e, table).slots
    found = [(holds, slots[case]) for holds, case in cases_of(e, key) if case in slots]
    there = e.ir.any(e.ir.op("and", holds, slot[0]) for holds, slot in found)
    return there, first_that_holds(e, [(h, slot[1]) for h, slot in found]) if found else None


def put(e: Context, table: FlatDict, key: Value, value: Value) -> None:
    cases = cases_of(e, key)
    flag = e.write(table, commutes=not any(case in table.slots for _, case in cases))
    table.is_unordered |= e.is_shared(table)
    for holds, case in cases:
        is_hit = e.ir.op("and", flag, holds)
        there, old = table.slots.get(case, (0, value))
        if case in table.slots and there != 1:
            # It may come in anew, and so go last, unless it is last already.
            table.is_unordered |= case != next(reversed(table.slots))
            if repr(case) != repr(next(each for each in table.slots if each == case)):
                raise NotFlat("a dict whose equal keys differ in class")
        table.version += there != 1
        table.slots[case] = e.ir.op("or", there, is_hit), choose(e, is_hit, value, old)


def remove_key(e: Context, table: FlatDict, key: Value) -> None:
    flag = e.write(table)
    for holds, case in cases_of(e, key):
        if case in table.slots:
            there, value = table.slots[case]
            table.slots[case] = e.ir.select(e.ir.op("and", flag, holds), 0, there), value
            if table.slots[case][0] == 0:
                del table.slots[case]
    table.version += 1
