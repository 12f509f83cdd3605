"""See a state as a row of cells, each of which holds one of a few values.

An item of a tuple is a cell, and so is a digit of a packed int, or whether a set has a member.
Each kind of container has a class here. It takes real values apart and builds them, and does the
same for the symbolic values of the flat form. What it does not cover raises `Misfit`, or fails.
"""

from collections.abc import Hashable, Iterator, Sequence
from enum import Enum
from functools import partial
from itertools import islice, pairwise, repeat
from typing import Any

import numpy as np
from attrs import evolve, frozen

from statespace.compiler.flat import hashing, packing, sequences
from statespace.compiler.flat.arrays.storage import items_in, new_array, whole_array
from statespace.compiler.flat.containers import as_dict, built, class_of, dense, flat_set, sequence
from statespace.compiler.flat.context import Context
from statespace.compiler.flat.merging import by_class, choose, first_that_holds
from statespace.compiler.flat.scalars import number_of, tabulate
from statespace.compiler.flat.values import (
    Alternatives,
    FlatDict,
    NotFlat,
    Slot,
    Value,
    boolean,
    integer,
    is_constant,
    listed_cases,
)
from statespace.compiler.ir.nodes import Operand
from statespace.compiler.lowering import classes
from statespace.compiler.lowering.parts import Array, Fixed, Ladder, Mask, Misfit, Record


class Vacancy(Enum):
    ABSENT = "the cell of a key that a dict lacks, or of a place above the top of a stack"


ABSENT = Vacancy.ABSENT


def _require(condition: object) -> None:
    if not condition:
        raise Misfit


def _require_class(value: Value, cls: type) -> None:
    if class_of(value) is not cls:
        raise NotFlat(f"a {class_of(value).__name__} where other states have a {cls.__name__}")


@frozen
class NoCell:
    """A value that never varies."""

    part: Fixed

    def cells(self, value: Any) -> Iterator[Any]:
        _require(self.part.is_exact(value))
        return iter(())

    def value(self, cells: Iterator[Any]) -> Any:
        return self.part.value

    def read(self, e: Context, cells: Iterator[Value]) -> Value:
        return self.part.value

    def written(self, e: Context, value: Value) -> list[Value]:
        packing.packed(e, self.part, value)
        return []


@frozen
class OneCell:
    def cells(self, value: Any) -> Iterator[Any]:
        yield value

    def value(self, cells: Iterator[Any]) -> Any:
        return next(cells)

    def read(self, e: Context, cells: Iterator[Value]) -> Value:
        return next(cells)

    def written(self, e: Context, value: Value) -> list[Value]:
        return [hashing.as_scalar(e, value)]


@frozen
class DigitCells:
    """A packed int, lowest digit first."""

    base: int
    count: int

    def cells(self, value: Any) -> Iterator[Any]:
        _require(type(value) is int and 0 <= value < self.base**self.count)
        for _ in range(self.count):
            value, digit = divmod(value, self.base)
            yield digit

    def value(self, cells: Iterator[Any]) -> Any:
        return sum(next(cells) * self.base**at for at in range(self.count))

    def read(self, e: Context, cells: Iterator[Value]) -> Value:
        digits = (number_of(e, cell) for cell in islice(cells, self.count))
        terms = (e.ir.op("mul", digit, self.base**at) for at, digit in enumerate(digits))
        return integer(e.ir.chain("add", terms))

    def written(self, e: Context, value: Value) -> list[Value]:
        _require_class(value, int)
        ir, number = e.ir, number_of(e, value)
        e.fail_if(ir.is_outside(number, 0, self.base**self.count - 1))
        shifted = (ir.op("floordiv", number, self.base**at) for at in range(self.count))
        return [integer(ir.op("mod", each, self.base)) for each in shifted]


@frozen
class MemberCells:
    """A set, or a tuple whose items always come in one order: a flag for each possible member."""

    part: Mask | Ladder

    def cells(self, value: Any) -> Iterator[Any]:
        bits = self.part.number(value)
        _require(self.part.is_exact(value))
        return (bool(bits >> at & 1) for at in range(self.part.width))

    def value(self, cells: Iterator[Any]) -> Any:
        return self.part.value_of(sum(next(cells) << at for at in range(self.part.width)))

    def read(self, e: Context, cells: Iterator[Value]) -> Value:
        slots = [(number_of(e, next(cells)), member) for member in self.part.members]
        if isinstance(self.part, Ladder):
            return sequence(e, tuple, slots)
        bits = e.ir.assemble((e.bit_of(member), there) for there, member in slots)
        return flat_set(e, self.part.cls, bits)

    def written(self, e: Context, value: Value) -> list[Value]:
        bits = packing.packed(e, self.part, value)
        return [boolean(e.ir.field(bits, at, 1)) for at in range(self.part.width)]


def _slot(e: Context, cell: Value) -> Slot:
    """Whether a cell that may be absent is there, and what it then holds."""
    spare = next((case for case in listed_cases(cell) if case is not ABSENT), 0)
    there = tabulate(e, lambda each: each is not ABSENT, cell)
    return number_of(e, there), tabulate(e, lambda each: spare if each is ABSENT else each, cell)


def _cell(e: Context, slot: Slot) -> Value:
    item = e.provided(slot[0], lambda: hashing.as_scalar(e, slot[1]), ABSENT)
    return choose(e, slot[0], item, ABSENT)


@frozen
class StackCells:
    """A sequence whose length varies. No cell that is there comes after an absent one."""

    cls: type
    count: int

    def cells(self, value: Any) -> Iterator[Any]:
        _require(type(value) is self.cls and getattr(value, "maxlen", None) is None)
        _require(len(items := classes.items_of(value)) <= self.count)
        return iter([*items, *[ABSENT] * (self.count - len(items))])

    def value(self, cells: Iterator[Any]) -> Any:
        return built(self.cls, [cell for cell in islice(cells, self.count) if cell is not ABSENT])

    def read(self, e: Context, cells: Iterator[Value]) -> Value:
        slots = []
        is_filled: Operand = 1
        for there, item in (_slot(e, cell) for cell in islice(cells, self.count)):
            is_filled = e.ir.op("and", is_filled, there)
            slots.append((is_filled, item))
        return sequence(e, self.cls, slots)

    def written(self, e: Context, value: Value) -> list[Value]:
        _require_class(value, self.cls)
        slots = sequences.compacted(e, sequences.in_order(e, value))
        e.fail_if(e.ir.any(there for there, _ in slots[self.count :]))
        return [*(_cell(e, slot) for slot in slots), *[ABSENT] * self.count][: self.count]


@frozen
class KeyCells:
    """A dict whose keys vary, or a tuple of its items in order: a cell for each possible key."""

    keys: Mask
    cls: type

    def cells(self, value: Any) -> Iterator[Any]:
        _require(type(value) is self.cls)
        pairs = list(value.items() if self.cls is dict else value)
        _require(all(type(pair) is tuple and len(pair) == 2 for pair in pairs))
        _require(self._are_known([key for key, _ in pairs]))
        return map(dict(pairs).get, self.keys.members, repeat(ABSENT))

    def value(self, cells: Iterator[Any]) -> Any:
        pairs = zip(self.keys.members, cells, strict=False)
        return self.cls((key, cell) for key, cell in pairs if cell is not ABSENT)

    def read(self, e: Context, cells: Iterator[Value]) -> Value:
        slots = {key: slot for key in self.keys.members if (slot := _slot(e, next(cells)))[0] != 0}
        if self.cls is dict:
            return FlatDict(dict, slots, is_unordered=True)
        pairs = ((t, sequence(e, tuple, dense([key, x]))) for key, (t, x) in slots.items())
        return sequence(e, tuple, pairs)

    def written(self, e: Context, value: Value) -> list[Value]:
        _require_class(value, self.cls)
        if self.cls is dict:
            entries = list(as_dict(e, value).slots.items())
        else:
            entries = [_entry(e, slot) for slot in sequences.in_order(e, value)]
        e.fail_if(e.ir.any(there for key, (there, _) in entries if not self._are_known([key])))
        entries = [entry for entry in entries if self._are_known([entry[0]])]
        if not self._are_known([key for key, _ in entries]):
            raise NotFlat("pairs whose keys may repeat, or come out of order")
        slots = dict(entries)
        return [_cell(e, slots[key]) if key in slots else ABSENT for key in self.keys.members]

    def _are_known(self, keys: list[Any]) -> bool:
        """In a tuple, they must also be in order."""
        if not all(isinstance(key, Hashable) and key in self.keys.numbers for key in keys):
            return False
        is_ordered = all(a < b for a, b in pairwise(map(self.keys.numbers.__getitem__, keys)))
        return self.keys.is_exact(frozenset(keys)) and (is_ordered or self.cls is dict)


def _entry(e: Context, slot: Slot) -> tuple[Any, Slot]:
    _require_class(slot[1], tuple)
    key, item = sequences.exactly(e, sequences.in_order(e, slot[1]), 2)
    if not is_constant(key):
        raise NotFlat("pairs whose keys vary")
    return key, (slot[0], item)


@frozen
class ItemCells:
    """A sequence of one length, or an array."""

    cls: type
    items: "tuple[Cells, ...]"
    array: Array | None = None

    def cells(self, value: Any) -> Iterator[Any]:
        _require(type(value) is self.cls and getattr(value, "maxlen", None) is None)
        if self.array:
            _require((value.shape, value.dtype.str) == (self.array.shape, self.array.dtype))
        return _cells(self.items, value.ravel().tolist() if self.array else classes.items_of(value))

    def value(self, cells: Iterator[Any]) -> Any:
        items = [item.value(cells) for item in self.items]
        if self.array:
            return np.array(items, self.array.dtype).reshape(self.array.shape)
        return built(self.cls, items)

    def read(self, e: Context, cells: Iterator[Value]) -> Value:
        items = [item.read(e, cells) for item in self.items]
        if self.array:
            return new_array(e, items, self.array.shape, np.dtype(self.array.dtype))
        return sequence(e, self.cls, dense(items))

    def written(self, e: Context, value: Value) -> list[Value]:
        _require_class(value, self.cls)
        if not self.array:
            items = sequences.exactly(e, sequences.in_order(e, value), len(self.items))
            return _written(e, self.items, items)
        array = whole_array(e, value)
        if (array.shape, array.dtype.str) != (self.array.shape, self.array.dtype):
            raise NotFlat("an array in a state, whose shape or dtype changes")
        return _written(e, self.items, items_in(e, array))


@frozen
class FieldCells:
    """An instance, a tuple whose items differ in kind, or a dict that keeps its keys."""

    part: Record
    items: "tuple[Cells, ...]"

    def cells(self, value: Any) -> Iterator[Any]:
        _require(type(value) is self.part.cls)
        fields = self.part.fields_of(value)
        if self.part.keywords or self.part.cls is dict:  # these have more to them than fields
            _require(self._holding(fields).is_exact(value))
        return _cells(self.items, fields)

    def value(self, cells: Iterator[Any]) -> Any:
        return self._holding([item.value(cells) for item in self.items]).value_of(0)

    def read(self, e: Context, cells: Iterator[Value]) -> Value:
        return packing.read(e, self._holding([item.read(e, cells) for item in self.items]), 0)

    def written(self, e: Context, value: Value) -> list[Value]:
        _require_class(value, self.part.cls)
        return _written(e, self.items, packing.fields_of(e, self.part, value))

    def _holding(self, fields: list[Any]) -> Record:
        """A layout that covers just these fields."""
        pairs = zip(self.part.parts, fields, strict=True)
        parts = (part if isinstance(part, Fixed) else Fixed(field) for part, field in pairs)
        return evolve(self.part, parts=tuple(parts))


Cells = NoCell | OneCell | DigitCells | MemberCells | StackCells | KeyCells | ItemCells | FieldCells


def _cells(items: Sequence[Cells], values: Sequence[Any]) -> Iterator[Any]:
    _require(len(items) == len(values))
    for item, value in zip(items, values, strict=True):
        if isinstance(item, OneCell):
            yield value
        else:
            yield from item.cells(value)


def _written(e: Context, items: Sequence[Cells], values: Sequence[Value]) -> list[Value]:
    if len(items) != len(values):
        e.fail()
    pairs = zip(items, values, strict=True)
    return [cell for item, value in pairs for cell in cells_written(e, item, value)]


def cells_written(e: Context, cells: Cells, value: Value) -> list[Value]:
    """The cells of a symbolic value, which may have several shapes."""
    if isinstance(cells, NoCell | OneCell) or not isinstance(
        value := by_class(e, value), Alternatives
    ):
        return cells.written(e, value)
    options = [(t, e.provided(t, partial(cells.written, e, x))) for t, x in value.options]
    flags = [holds for holds, row in options if row is not None]
    if not flags:
        e.fail()
    columns = zip(*(row for _, row in options if row is not None), strict=True)
    return [first_that_holds(e, list(zip(flags, column, strict=True))) for column in columns]
