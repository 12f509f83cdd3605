"""Subscripts of arrays, loops over them, and the indices of their nonzero items."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from attrs import evolve

from statespace.compiler.flat import sequences
from statespace.compiler.flat.arrays.storage import (
    VARYING,
    as_array,
    as_result,
    ask_numpy,
    flags_of,
    handles_numpy,
    items_in,
    known,
    new_array,
    stored,
    whole_array,
)
from statespace.compiler.flat.comparisons import truth
from statespace.compiler.flat.containers import dense, sequence
from statespace.compiler.flat.context import Context
from statespace.compiler.flat.hashing import cases_of
from statespace.compiler.flat.merging import in_each_case
from statespace.compiler.flat.operators import FlatSlice
from statespace.compiler.flat.scalars import limited, number_of, picked, tabulate
from statespace.compiler.flat.values import (
    Alternatives,
    FlatArray,
    FlatIterator,
    NotFlat,
    Shape,
    Value,
    Yielded,
    integer,
    is_a,
    is_constant,
    is_scalar,
)
from statespace.compiler.ir.nodes import Operand

INDEX = np.dtype(np.intp)


class Selection(NamedTuple):
    """The slots that a subscript picks."""

    places: list[Value]
    shape: Shape
    present: list[Operand] | None = None
    view: Any = None  # the same places as an array, if the result shares the slots


@handles_numpy("__getitem__")
def get_item(e: Context, value: Value, key: Value) -> Value:
    array = as_array(e, value)
    if array.present is not None:
        array = _compacted(e, array, key)

    def read(chosen: Selection) -> Value:
        if chosen.view is not None:
            return evolve(array, places=chosen.view, present=None)
        items = [_item_at(e, array, place) for place in chosen.places]
        return as_result(e, new_array(e, items, chosen.shape, array.dtype, chosen.present))

    return _select(e, array, _parts_of(e, key), read)


def _item_at(e: Context, array: FlatArray, place: Value) -> Value:
    if is_constant(place):
        return e.read(array.memory).slots[place][1]
    return sequences.item_at(e, array.memory, place)


def _compacted(e: Context, array: FlatArray, key: Value) -> FlatArray:
    """The rows that are there, for a key that begins with the number of one of them."""
    first, present = _parts_of(e, key)[0], array.present or []
    if not is_a(first, int, np.integer) or is_a(first, bool):
        raise NotFlat(VARYING)
    limited(e, number_of(e, first), 0, len(present) - 1)
    e.fail_if(e.ir.negated(e.ir.op("lt", number_of(e, first), e.ir.chain("add", present))))
    by_column = array.places.reshape(len(present), -1).T
    slots = (list(zip(present, items_in(e, array, column), strict=True)) for column in by_column)
    rows = list(zip(*(sequences.compacted(e, column) for column in slots), strict=True))
    items = [item for row in rows for _, item in row]
    (result := new_array(e, items, (len(rows), *array.shape[1:]), array.dtype)).memory.born = None
    array.memory.born = None  # the result stands for a view, so neither may change
    return result


@handles_numpy("__setitem__")
def set_item(e: Context, target: Value, key: Value, value: Value) -> None:
    array = whole_array(e, target)
    given = whole_array(e, as_array(e, value, array.dtype))
    if not array.places.flags.writeable:
        e.fail()

    def write(chosen: Selection) -> None:
        if given.shape and (chosen.present is not None or not chosen.shape):
            raise NotFlat("assigning an array to a varying number of items; use np.where")
        sources = ask_numpy(e, np.broadcast_to, given.places, chosen.shape)
        items = [stored(e, x, given.dtype, array.dtype) for x in items_in(e, given, sources)]
        flags = flags_of(evolve(given, places=sources, present=chosen.present))
        for there, place, item in zip(flags, chosen.places, items, strict=True):
            e.provided(there, partial(sequences.set_item, e, array.memory, place, item))

    _select(e, array, _parts_of(e, key), write)


@handles_numpy(".fill")
def _fill(e: Context, target: Value, value: Value) -> None:
    if not is_scalar(value) or is_a(value, np.ndarray):
        raise NotFlat("filling an array with something else than a number")
    set_item(e, target, Ellipsis, value)


def _parts_of(e: Context, key: Value) -> list[Value]:
    if not is_a(key, tuple):
        return [key]
    slots = sequences.in_order(e, key)
    if any(e.settled(there) != 1 for there, _ in slots):
        raise NotFlat("a subscript of an array whose number of indices varies")
    return [part for _, part in slots]


def _select(
    e: Context, array: FlatArray, parts: list[Value], use: Callable[[Selection], Value]
) -> Value:
    """Find what a subscript picks, and use it. A row that varies is taken case by case."""
    real = None
    with suppress(NotFlat):
        real = tuple(known(e, part) for part in parts)
    if real is not None:
        places = ask_numpy(e, array.places.__getitem__, real)
        is_view = isinstance(places, np.ndarray) and np.may_share_memory(places, array.places)
        return use(
            Selection(places.ravel().tolist(), places.shape, None, places if is_view else None)
        )
    has_options = any(isinstance(part, Alternatives) for part in parts)
    is_advanced = not any(is_a(p, slice, type(None), type(...)) or _is_slice(p) for p in parts)
    if is_advanced and not has_options:
        indices = [_index_array(e, part) for part in parts]
        if len(indices) == 1 and indices[0].dtype.kind == "b":
            return use(_masked(e, array, indices[0]))
        if len(indices) == len(array.shape):
            return use(_gathered(e, array, indices))
    for at, part in enumerate(parts):
        if options := _options_of(e, part):
            before, after = parts[:at], parts[at + 1 :]
            return in_each_case(e, options, lambda x: _select(e, array, [*before, x, *after], use))
    raise NotFlat("a subscript that mixes slices with arrays that vary; index each item")


def _is_slice(part: Value) -> bool:
    return isinstance(part, FlatSlice)


def _options_of(e: Context, part: Value) -> list[tuple[Operand, Value]]:
    if isinstance(part, Alternatives):
        return part.options
    if isinstance(part, FlatSlice):
        ends = tabulate(e, lambda *ends: ends, part.start, part.stop, part.step)
        return [(holds, slice(*case)) for holds, case in cases_of(e, ends)]
    return cases_of(e, part) if is_scalar(part) and not is_constant(part) else []


def _index_array(e: Context, part: Value) -> FlatArray:
    """Unlike elsewhere, a sequence that turns out empty is one of ints."""
    items = sequences.in_order(e, part) if is_a(part, tuple, list) else []
    are_ints = all(is_a(x, int, np.integer) and not is_a(x, bool) for _, x in items)
    return as_array(e, part, INDEX if items and are_ints else None)


def _masked(e: Context, array: FlatArray, mask: FlatArray) -> Selection:
    axes = len(mask.shape)
    if not axes or mask.present is not None or mask.shape != array.shape[:axes]:
        raise NotFlat("a mask whose shape is not that of its array")
    present = [truth(e, item) for item in items_in(e, mask)]
    return Selection(array.places.ravel().tolist(), (len(present), *array.shape[axes:]), present)


def _gathered(e: Context, array: FlatArray, indices: list[FlatArray]) -> Selection:
    """With an index, or an array of them, for each axis."""
    if any(index.dtype.kind not in "iu" for index in indices):
        raise NotFlat("a subscript of an array that mixes masks and indices")
    shape, present = broadcast(e, indices)
    columns = [items_in(e, index, np.broadcast_to(index.places, shape)) for index in indices]
    slots = array.places.ravel().tolist()

    def place_of(*coordinates: Value) -> Value:
        ir = e.ir
        position: Operand = 0
        for coordinate, size in zip(coordinates, array.shape, strict=True):
            at = limited(e, e.settled(number_of(e, coordinate)), -size, size - 1)
            at = ir.within(ir.select(ir.op("lt", at, 0), ir.op("add", at, size), at), 0, size - 1)
            position = ir.op("add", ir.op("mul", position, size), at)
        is_in_order = slots == list(range(len(slots)))
        return integer(position) if is_in_order else picked(e, position, slots)

    flags = flags_of(evolve(array, places=np.empty(shape), present=present))
    rows = zip(flags, *columns, strict=True)
    places = [e.provided(there, partial(place_of, *row), 0) for there, *row in rows]
    return Selection(places, shape, present)


def broadcast(e: Context, arrays: list[FlatArray]) -> tuple[Shape, list[Operand] | None]:
    """The common shape, and which of its rows are there."""
    shape = ask_numpy(e, np.broadcast_shapes, *(array.shape for array in arrays))
    present = next((array.present for array in arrays if array.present is not None), None)
    for array in arrays if present is not None else ():
        if array.present != (present if len(array.shape) == len(shape) else None):
            raise NotFlat(VARYING)
    return shape, present


@handles_numpy("__iter__")
def _rows(e: Context, value: Value) -> Value:
    if not (array := as_array(e, value)).shape:
        e.fail()

    def rows() -> Iterator[Yielded]:
        for at, there in enumerate(array.present or [1] * array.shape[0]):
            row = evolve(array, places=array.places[at, ...], present=None)
            yield Yielded(there, as_result(e, row))

    return FlatIterator(rows())


@handles_numpy(".flat")
def _flat(e: Context, value: Value) -> Value:
    array = whole_array(e, value)
    return _rows(e, evolve(array, places=array.places.flatten()))


@handles_numpy("ndenumerate")
def _ndenumerate(e: Context, value: Value) -> Value:
    return e.call(zip, tuple(np.ndindex(whole_array(e, value).shape)), _flat(e, value))


@handles_numpy("__len__")
def _length(e: Context, value: Value) -> Value:
    return _extents(e, as_array(e, value))[0] if value.shape else e.fail()


def _extents(e: Context, array: FlatArray) -> list[Value]:
    if array.present is None:
        return list(array.shape)
    return [integer(e.ir.chain("add", array.present)), *array.shape[1:]]


@handles_numpy("shape")
def _shape(e: Context, value: Value) -> Value:
    return sequence(e, tuple, dense(_extents(e, as_array(e, value))))


@handles_numpy("size")
def _size(e: Context, value: Value) -> Value:
    return integer(e.ir.chain("add", flags_of(as_array(e, value))))


@handles_numpy("ndim")
def _ndim(e: Context, value: Value) -> Value:
    return len(as_array(e, value).shape)


@handles_numpy(".dtype")
def _dtype(e: Context, value: Value) -> Value:
    return value.dtype


@handles_numpy(".tolist")
def _to_list(e: Context, value: Value) -> Value:
    array = as_array(e, value)

    def nested(places: Any, present: list[Operand] | None = None) -> Value:
        if not places.shape:
            return items_in(e, array, places)[0]
        return sequence(
            e, list, zip(present or [1] * len(places), map(nested, places), strict=True)
        )

    return nested(array.places, array.present)


@handles_numpy(".item")
def _item(e: Context, value: Value) -> Value:
    items = items_in(e, whole_array(e, value))
    return items[0] if len(items) == 1 else e.fail()


def _nonzero_cells(e: Context, value: Value) -> tuple[list[Operand], list[Shape]]:
    """The cells that may be nonzero, each with the flag that it is."""
    array = whole_array(e, value)
    flags = [truth(e, item) for item in items_in(e, array)]
    if not array.shape:
        raise NotFlat("the indices in an array that has no axes")
    cells = [cell for cell, flag in zip(np.ndindex(array.shape), flags, strict=True) if flag != 0]
    return [flag for flag in flags if flag != 0], cells


@handles_numpy("argwhere")
def _argwhere(e: Context, value: Value) -> Value:
    present, cells = _nonzero_cells(e, value)
    shape = len(cells), len(as_array(e, value).shape)
    return new_array(e, [at for cell in cells for at in cell], shape, INDEX, present)


@handles_numpy("nonzero")
def nonzero(e: Context, value: Value) -> Value:
    present, cells = _nonzero_cells(e, value)
    axes = ([cell[axis] for cell in cells] for axis in range(len(as_array(e, value).shape)))
    return sequence(e, tuple, dense(new_array(e, at, (len(at),), INDEX, present) for at in axes))


@handles_numpy("flatnonzero")
def _flatnonzero(e: Context, value: Value) -> Value:
    array = whole_array(e, value)
    return nonzero(e, evolve(array, places=array.places.flatten())).slots[0][1]
