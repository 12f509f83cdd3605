"""From a packed number to a value and back, for each part of a layout."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from statespace.compiler.flat import hashing, objects, sequences
from statespace.compiler.flat.arrays.storage import items_in, new_array, whole_array
from statespace.compiler.flat.comparisons import equal
from statespace.compiler.flat.containers import (
    SETS,
    as_dict,
    as_sequence,
    base_of,
    bits_of,
    class_of,
    dense,
    flat_set,
    sequence,
)
from statespace.compiler.flat.context import Context
from statespace.compiler.flat.merging import bound, by_shape, in_each_case
from statespace.compiler.flat.packed_arrays import concatenated
from statespace.compiler.flat.scalars import limited, number_of, picked, tabulate
from statespace.compiler.flat.values import (
    Alternatives,
    FlatArray,
    FlatDict,
    FlatObject,
    FlatSequence,
    HashOf,
    Integer,
    NotFlat,
    OneOf,
    Placeholder,
    Slot,
    Value,
    integer,
    is_a,
    is_integer,
    is_scalar,
    listed_cases,
)
from statespace.compiler.ir.nodes import Node, Operand, ones_of
from statespace.compiler.lowering import classes
from statespace.compiler.lowering.parts import (
    Array,
    Choice,
    Contents,
    Either,
    Fixed,
    Ladder,
    Mask,
    Misfit,
    Part,
    Record,
    Row,
    Span,
    all_parts,
)
from statespace.compiler.lowering.sampling import reachable

Fields = list[tuple[int, Operand]]  # each with its offset

MOST_LISTED = 32
SMALL = 8  # bits; an int that has needed no more is taken to stay so, which is checked


def read(e: Context, part: Part, source: Operand, seen: int = -1) -> Value:
    """The value that a number stands for. `seen` has the bits that are set in any sample."""
    return objects.frozen(e, _Unpacker(e, source).read(part, 0, -1 if e.is_only_form else seen))


class _Unpacker:
    def __init__(self, e: Context, source: Operand) -> None:
        self._e, self._source = e, source
        self._is_shared = False  # whether the bits may be those of another option

    def read(self, part: Part, at: int, seen: int) -> Value:
        e = self._e
        match part:
            case Fixed():
                return part.value
            case Span():
                used = max(1, (seen & (1 << part.width) - 1).bit_length())
                width = used if used <= SMALL and not part.low else part.width
                e.fail_if(e.ir.nonzero(self._field(at + width, part.width - width)))
                return integer(e.ir.op("add", self._field(at, width), part.low))
            case Choice():
                return picked(e, self._field(at, part.width, len(part.members) - 1), part.members)
            case Mask():
                fields = [(e.bit_of(m), self._field(at + i, 1)) for i, m in enumerate(part.members)]
                is_run = all(bit - fields[0][0] == i for i, (bit, _) in enumerate(fields))
                whole = [(fields[0][0], self._field(at, part.width))] if fields else []
                return flat_set(e, part.cls, e.ir.assemble(whole if is_run else fields))
            case Ladder():
                return sequence(
                    e, tuple, ((self._field(at + i, 1), m) for i, m in enumerate(part.members))
                )
            case Row():
                return self._row(part, at, seen)
            case Array():
                items = [x for _, x in as_sequence(e, self.read(part.items, at, seen)).slots]
                return new_array(e, items, part.shape, np.dtype(part.dtype))
            case Record():
                return self._record(part, at, seen)
        tag, was_shared = self._field(at, part.tag_width, len(part.options) - 1), self._is_shared
        options = [(e.ir.op("eq", tag, number), each) for number, each in enumerate(part.options)]
        self._is_shared, at, seen = True, at + part.tag_width, seen >> part.tag_width
        value = in_each_case(e, options, lambda option: self.read(option, at, seen))
        self._is_shared = was_shared
        return value

    def _field(self, at: int, width: int, high: int | None = None) -> Operand:
        ir = self._e.ir
        if high is not None and self._is_shared:
            return ir.within(ir.field(self._source, at, width), 0, high)
        return ir.field(self._source, at, width, high)

    def _row(self, part: Row, at: int, seen: int) -> Value:
        e, width = self._e, part.item.width
        size = e.ir.op(
            "add", self._field(at, part.length_width, part.longest - part.shortest), part.shortest
        )
        at, seen, in_any = at + part.length_width, seen >> part.length_width, 0
        for index in range(part.longest):
            in_any |= seen >> index * width & (1 << width) - 1
        slots = [
            (e.ir.op("lt", i, size), self.read(part.item, at + i * width, in_any))
            for i in range(part.longest)
        ]
        if issubclass(part.cls, dict):
            raise NotFlat("a dict in a state, whose keys vary")
        if issubclass(part.cls, SETS):
            return flat_set(e, part.cls, hashing.bits_among(e, slots))
        return sequence(e, part.cls, slots)

    def _record(self, part: Record, at: int, seen: int) -> Value:
        e, rows = self._e, zip(part.parts, part.offsets, strict=True)
        values = [self.read(each, at + offset, seen >> offset) for each, offset in rows]
        if issubclass(part.cls, tuple):
            return sequence(e, part.cls, dense(values))
        if part.cls is dict:
            return FlatDict(dict, dict(zip(part.names, dense(values), strict=True)))
        thing = (
            _constructed(e, part, values) if part.keywords else objects.new_object(e, part.cls, {})
        )
        for name, each, value in zip(part.names, part.parts, values, strict=True):
            if isinstance(each, Fixed) and not each.guarded:  # it is not kept, so reading it fails
                value = Placeholder.UNBOUND
            objects.set_attribute(e, thing, name, value)
        thing.is_unpacked = True
        return thing


def _constructed(e: Context, part: Record, values: list[Value]) -> FlatObject:
    thing = e.call(part.cls, **dict(zip(part.keywords, values, strict=False)))
    if not isinstance(thing, FlatObject):
        raise NotFlat(f"making a {part.cls.__name__}")
    return thing


def packed(e: Context, part: Part, value: Value) -> Operand:
    """The number that stands for a value. The states fail for which there is none."""
    e.packed_objects = {}
    return _packed(e, part, value)


def _packed(e: Context, part: Part, value: Value) -> Operand:
    return e.ir.assemble(_fields(e, part, value))


def _fields(e: Context, part: Part, value: Value) -> Fields:
    if isinstance(part, Fixed) and (not part.guarded or value is part.value):
        return []
    if (
        isinstance(value, OneOf)
        and isinstance(part, Choice)
        and len(value.values) <= len(part.members)
    ) and all(a is b for a, b in zip(value.values, part.members, strict=False)):
        return [(0, value.node)]
    if isinstance(value, Integer) and isinstance(part, Span) and not value.is_bool:
        return [(0, _ints(e, part, [value.node]))]
    if is_scalar(value) or isinstance(part, Fixed | Span | Choice):
        if any(_has_contents(part, case) for case in listed_cases(value)):
            raise NotFlat("a global object that has no __eq__, in a state; give it one")
        number = tabulate(
            e, lambda each: _number(part, each), hashing.as_scalar(e, value, may_copy=True)
        )
        return [(0, number_of(e, number))]
    if isinstance(value, Alternatives):
        number = by_shape(e, lambda e, option: integer(_packed(e, part, option)), value)
        return [(0, number_of(e, number))]
    if not hasattr(value, "cls"):
        raise NotFlat("a function, an iterator or a hash in a state")
    if isinstance(part, Either):
        tag = next(
            (at for at, cls in enumerate(part.classes) if _belongs(value.cls, cls)),
            len(part.options) - 1,
        )
        return [(0, tag), *_shifted(_fields(e, part.options[tag], value), part.tag_width)]
    if value.cls is not (tuple if isinstance(part, Ladder) else part.cls):
        raise NotFlat(f"a {value.cls.__name__} where the layout has something else")
    if isinstance(part, Array):
        return _array(e, part, whole_array(e, value))
    if isinstance(part, Contents):
        _require_unshared(e, value)
    if isinstance(part, Mask):
        return _bits(e, part, bits_of(e, value))
    if isinstance(part, Ladder):
        return _ladder(e, part, sequences.in_order(e, value))
    return _row(e, part, value) if isinstance(part, Row) else _record(e, part, value)


def _has_contents(part: Part, constant: object) -> bool:
    """Whether a constant holds an object that would be packed by its contents."""
    opened = {each.cls for each in all_parts(part) if isinstance(each, Contents)}
    return bool(opened) and any(type(thing) in opened for thing in reachable([constant]))


def _require_unshared(e: Context, thing: FlatObject) -> None:
    """Unpacking would make two objects of one that a state holds twice."""
    here, before = e.conditions.flag(e.guard), e.packed_objects.get(thing, 0)
    e.fail_if(before)
    e.packed_objects[thing] = e.ir.op("or", before, here)


def _array(e: Context, part: Array, array: FlatArray) -> Fields:
    if (array.shape, array.dtype.str) != (part.shape, part.dtype):
        raise NotFlat("an array in a state, whose shape or dtype changes; use astype to keep it")
    return _row(e, part.items, FlatSequence(list, dense(items_in(e, array))))


def _ints(e: Context, part: Span, numbers: Sequence[Operand]) -> Operand:
    """Some ints side by side. If one does not fit, the state fails, and the result is of no use."""
    numbers = [e.ir.op("sub", number, part.low) for number in numbers]
    outside = (e.settled(e.ir.is_outside(number, 0, (1 << part.width) - 1)) for number in numbers)
    e.fail_if(e.ir.any(outside))
    if len(numbers) == 1:
        return numbers[0]
    return e.ir.assemble((at * part.width, number) for at, number in enumerate(numbers))


def _shared_test(numbers: Sequence[Operand]) -> Operand | None:
    """The flag that picks each of these from two, as when the players' rows may change places."""
    first, *others = {
        n.args[0] if isinstance(n, Node) and n.op == "select" else None for n in numbers
    } or {None}
    return None if others or len(numbers) < 3 else first


def _either_ints(e: Context, part: Span, test: Operand, selects: Sequence[Any]) -> Operand:
    yes, no = (
        e.provided(holds, partial(_ints, e, part, [each.args[side] for each in selects]), 0)
        for holds, side in ((test, 1), (e.ir.negated(test), 2))
    )
    return e.ir.select(test, yes, no)


def _number(part: Part, constant: Any) -> int:
    number = part.number(constant)
    if not part.is_exact(constant):
        raise Misfit
    return number


def _belongs(cls: type, listed: type) -> bool:
    return issubclass(cls, listed) if listed in (int, tuple, str) else cls is listed


def _shifted(fields: Fields, by: int) -> Fields:
    return [(offset + by, value) for offset, value in fields]


def _bits(e: Context, part: Mask, bits: Operand) -> Fields:
    places = [e.bit_of(member) for member in part.members]
    e.fail_if(e.ir.nonzero(e.ir.op("and", bits, ones_of(bits) & ~sum(1 << at for at in places))))
    if places and all(at - places[0] == i for i, at in enumerate(places)):
        return [(0, e.ir.field(bits, places[0], len(places)))]
    return [(i, e.ir.field(bits, at, 1)) for i, at in enumerate(places)]


def _ladder(e: Context, part: Ladder, slots: list[Slot]) -> Fields:
    """Each item must have a higher bit than all before it."""
    ir = e.ir
    bits: Operand = 0
    for there, item in slots:

        def one() -> Operand:
            return number_of(
                e, tabulate(e, lambda x: _number(part, (x,)), hashing.as_scalar(e, item))
            )

        bit = e.provided(there, one, 0)
        e.fail_if(ir.op("and", there, ir.negated(ir.op("lt", bits, bit))))
        bits = ir.op("or", bits, ir.select(there, bit, 0))
    return [(0, bits)]


def _row(e: Context, part: Row, value: Value) -> Fields:
    ir, width = e.ir, part.item.width
    if base_of(part.cls) is dict:
        raise NotFlat("a dict in a state, whose keys vary")
    slots = hashing.members_of(e, value) if part.is_unordered else sequences.in_order(e, value)
    size = limited(e, sequences.count(e, slots), part.shortest, part.longest)
    fields: Fields = [(0, ir.op("sub", size, part.shortest))]
    if all(there == 1 for there, _ in slots) and not part.is_unordered:
        items = [item for _, item in slots]
        if isinstance(part.item, Span) and all(is_integer(x) and not is_a(x, bool) for x in items):
            numbers = [number_of(e, item) for item in items]
            if (test := _shared_test(numbers)) is not None:
                return [*fields, (part.length_width, _either_ints(e, part.item, test, numbers))]
        for at, (_, item) in enumerate(slots):
            fields += _shifted(_fields(e, part.item, item), part.length_width + at * width)
        return fields
    if part.is_unordered and len(slots) > MOST_LISTED:
        raise NotFlat("a set that is packed as a list of its members")
    numbered = [(t, e.provided(t, lambda: _packed(e, part.item, x), 0)) for t, x in slots]
    numbered = sorted(numbered, key=lambda slot: slot[1]) if part.is_unordered else numbered
    return [*fields, (part.length_width, concatenated(ir, numbered, width, part.longest))]


def _record(e: Context, part: Record, value: Value) -> Fields:
    rows = zip(part.parts, fields_of(e, part, value), part.offsets, strict=True)
    return [field for each, item, at in rows for field in _shifted(_fields(e, each, item), at)]


def fields_of(e: Context, part: Record, value: Value) -> list[Value]:
    """One for each of a record's parts."""
    if issubclass(part.cls, tuple):
        return sequences.exactly(e, sequences.in_order(e, value), len(part.parts))
    if part.cls is dict:
        table = as_dict(e, value)
        if table.is_unordered or not classes.is_same(tuple(table.slots), part.names):
            raise NotFlat("a dict in a state, whose keys vary")
        e.fail_if(e.ir.negated(e.ir.all(there for there, _ in table.slots.values())))
        return [item for _, item in table.slots.values()]
    return _attributes(e, part, value)


def _attributes(e: Context, part: Record, thing: FlatObject) -> list[Value]:
    """Those that are kept. Any others must be what the constructor makes of them."""

    def get(owner: FlatObject, name: str) -> Value:
        return bound(e, objects.read(e, owner.fields[name])) if name in owner.fields else e.fail()

    ignored = {
        n
        for n, p in zip(part.names, part.parts, strict=True)
        if isinstance(p, Fixed) and not p.guarded
    }
    for name in sorted(ignored & thing.fields.keys()):
        held = objects.read(e, thing.fields[name]) if classes.lazy_getter(thing.cls, name) else None
        if not (held is None or (held is Placeholder.UNBOUND and thing.is_unpacked)):
            raise NotFlat(classes.STALE)
    values = [None if name in ignored else get(thing, name) for name in part.names]
    made = _constructed(e, part, values) if part.keywords else thing
    for name in sorted({*thing.fields, *made.fields} - {*part.names}):
        if not classes.is_cache(thing.cls, name):
            if made is thing or not _are_of_one_class(get(thing, name), get(made, name)):
                raise NotFlat(f"the attribute {name}, which some states have and others lack")
            e.fail_if(e.ir.negated(equal(e, get(thing, name), get(made, name))))
    return values


def _are_of_one_class(a: Value, b: Value) -> bool:
    are_hashes = isinstance(a, HashOf) and isinstance(b, HashOf)
    return are_hashes or class_of(a) is class_of(b)
