"""NumPy arrays: how they are made, read and written. `dtypes.py` lists an array's fields.

A loop over an array walks through a list of its items. The array's owner keeps track of those
lists, so that a later change of an item reaches them too.
"""

import operator
from enum import StrEnum
from typing import Any

import numpy as np

from statespace.compiler.lowering import primitives as m
from statespace.compiler.lowering.dtypes import (
    ARRAY_SIZE,
    BOOL,
    DATA,
    DTYPE,
    DTYPES,
    FLOAT64,
    GREATEST,
    INT64,
    IS_LAID_OUT,
    IS_READ_ONLY,
    LEAST,
    LONGEST_TEXT,
    NUMBERS,
    OWNER,
    RANK,
    SHAPE,
    STRIDES,
    TEXT,
    UINT8,
    UNKNOWN,
    promotions,
)
from statespace.compiler.lowering.library import method, shared
from statespace.compiler.lowering.memory import (
    CLASS,
    CODE,
    FLOAT,
    LIST,
    RANGE,
    ROOT,
    STR,
    TUPLE,
    WHOLE,
)
from statespace.compiler.lowering.python_calls import rearranged
from statespace.compiler.lowering.runtime import numbers, sequences
from statespace.compiler.lowering.runtime.python_calls import call_python, call_remembered
from statespace.compiler.lowering.runtime.sameness import same

UNCHECKED = True
ITEM = "an array of something other than ints, bools, floats of 64 bits or short strings"
MISFIT = "an item that an array's dtype cannot hold as it is"
MISSHAPEN = "arrays whose shapes do not go together"
MAYBE_COPIED = "changing an array that NumPy may or may not have copied; use copy()"
LOCKED = 0  # among the lists that an owner keeps track of
SCALAR_TRUTHS = np.False_, np.True_


def is_array(value: Any) -> bool:
    return type(value) is np.ndarray


def array_field(array: Any, name: int) -> int:
    return m.load_number(m.body(array), name)


def _owner(array: Any) -> Any:
    return m.typed(m.load(m.body(array), OWNER), list)


def extent(array: Any, axis: int) -> int:
    return m.load_number(array_field(array, SHAPE), axis)


def _stride(array: Any, axis: int) -> int:
    return m.load_number(array_field(array, STRIDES), axis)


def _new(*fields: Any) -> Any:
    """An array `IS_LAID_OUT` if it is known that NumPy's strides are the same."""
    array = m.typed(m.new(m.class_numbers((np.ndarray,))[0], 1, 0, ARRAY_SIZE), np.ndarray)
    m.each(lambda at, word: m.store(m.body(array), at, word), tuple(range(ARRAY_SIZE)), fields)
    return array


def _view(array: Any, offset: int, rank: int, shape: int, strides: int) -> Any:
    data = m.beyond(array_field(array, DATA), offset)
    inherited = m.each(lambda name: array_field(array, name), (DTYPE, IS_LAID_OUT, IS_READ_ONLY))
    return _new(_owner(array), data, rank, shape, strides, *inherited)


@shared
def array_on(items: Any, shape: Any, dtype: int, is_laid_out: bool) -> Any:
    """A new array that takes over a list of items."""
    rank, size = m.length(shape), 1
    strides = m.allocate(rank)
    for axis in range(rank - 1, -1, -1):
        m.store(strides, axis, size)
        size *= m.load_number(m.items(shape), axis)
    m.require(rank > 0 and size == m.length(items), MISSHAPEN)
    owner, known = sequences.made(LIST, 0, 0), int(is_laid_out or rank == 1)
    return _new(owner, m.items(items), rank, m.items(shape), strides, dtype, known, 0)


def shape_of_array(array: Any) -> Any:
    shape = sequences.made(TUPLE, array_field(array, RANK), array_field(array, SHAPE))
    return m.typed(shape, tuple)


def size_of_array(array: Any) -> int:
    size = 1
    for axis in range(array_field(array, RANK)):
        size *= extent(array, axis)
    return size


@shared
def is_row_major(array: Any) -> bool:
    size = 1
    for axis in range(array_field(array, RANK) - 1, -1, -1):
        if _stride(array, axis) != size:
            return False
        size *= extent(array, axis)
    return array_field(array, IS_LAID_OUT) != 0


@shared
def _places(array: Any) -> list[int]:
    """The offset of each item, row by row."""
    places, count = m.allocate(max(1, size := size_of_array(array))), 1
    m.store(places, 0, 0)
    for axis in range(array_field(array, RANK) - 1, -1, -1):
        for index in range(count, count * extent(array, axis) if size else 0):
            m.store(places, index, m.load_number(places, index - count) + _stride(array, axis))
        count *= extent(array, axis)
    return m.typed(sequences.made(LIST, size, places), list)  # type: ignore[no-any-return]


@shared
def items_in_array(array: Any) -> list[Any]:
    """A new list of the plain items, row by row."""
    data = array_field(array, DATA)
    if is_row_major(array):
        size = size_of_array(array)
        items = sequences.made(LIST, size, sequences.moved(data, size, size))
        return m.typed(items, list)  # type: ignore[no-any-return]
    items = _places(array)
    for index in range(m.length(items)):
        m.store(m.items(items), index, m.load(data, m.load_number(m.items(items), index)))
    return items


@shared
def bytes_in_array(array: Any) -> Any:
    """For `bytes(array)`, which reads the array's memory, and not its items."""
    m.require(is_array(array), "bytes() of one of NumPy's numbers")
    if array_field(array, DTYPE) == UINT8:
        return items_in_array(array)
    m.class_number(bytes)  # from now on, CPython may give those
    return list(call_python(np.ndarray.tobytes, array))


# Items


def boxed_item(item: Any, dtype: int) -> Any:
    """NumPy's scalar for a plain item."""
    if 0 < dtype < FLOAT64:
        scalar = m.new(m.class_numbers(NUMBERS)[dtype], int(m.typed(item, int) != 0), 0, 0)
        m.set_field(scalar, CODE, item)
        return scalar
    return _boxed(item, dtype)


@shared
def _boxed(item: Any, dtype: int) -> Any:
    if dtype == BOOL:
        return SCALAR_TRUTHS[item is True]
    if dtype > FLOAT64:
        return sequences.made(m.class_number(np.str_), m.length(item), m.items(item))
    scalar = m.new(m.class_number(np.float64), m.length(item), 0, 1)
    m.store(m.body(scalar), 0, m.load(m.body(item), 0))
    return scalar


@shared
def unboxed(value: Any) -> Any:
    """Python's own int, bool, float or string for any such value."""
    if m.is_int(value) or type(value) is bool or type(value) is float:
        return value
    if m.is_a(value, WHOLE):
        return bool(value) if type(value) is np.bool_ else m.integer(value)
    if m.is_a(value, STR):
        is_plain = type(value) is str or type(value) is np.str_ or isinstance(value, StrEnum)
        m.require(is_plain, ITEM)  # NumPy stores what `str` gives, such as "Mark.X"
        return sequences.made(STR, m.length(value), m.items(value))
    m.require(m.is_a(value, FLOAT), ITEM)
    return float(value)


@shared
def dtype_of_item(value: Any) -> int:
    if m.is_int(value):
        return INT64
    if m.is_numpy(value):
        classes = m.class_numbers(NUMBERS)
        for dtype in range(len(classes)):
            if classes[dtype] == m.number(value, CLASS):
                return dtype
    if type(value) is str or type(value) is np.str_:
        m.require(m.length(value) <= LONGEST_TEXT, ITEM)
        return TEXT + max(1, m.length(value))
    m.require(type(value) is float or m.is_a(value, WHOLE), ITEM)
    return FLOAT64 if type(value) is float else BOOL if type(value) is bool else INT64


def promoted_dtype(one: int, other: int) -> int:
    dtype = m.compute(promotions)[one][other]
    m.require(dtype != UNKNOWN, ITEM)
    return dtype  # type: ignore[no-any-return]


@shared
def wrapped(number: Any, dtype: int) -> int:
    m.require(m.is_int(number), MISFIT)
    whole, least, greatest = m.integer(number), LEAST[dtype], GREATEST[dtype]
    if least <= whole <= greatest:
        return whole
    m.require(greatest < 1 << 32, MISFIT)
    return (whole - least & greatest - least) + least


@shared
def converted_item(item: Any, dtype: int, may_wrap: bool) -> Any:
    """A plain item, as an array of a dtype holds it."""
    m.require(m.is_a(item, STR) == (dtype > FLOAT64), MISFIT)
    if dtype > FLOAT64:
        m.require(m.length(item) <= dtype - TEXT and "\0" not in m.typed(item, str), MISFIT)
        return item
    if dtype in (BOOL, FLOAT64):
        return bool(item) if dtype == BOOL else item if type(item) is float else float(item)
    whole = numbers.truncated(numbers.bits_of(item)) if type(item) is float else m.integer(item)
    result = wrapped(whole, dtype)
    m.require(result == whole or (may_wrap and type(item) is not float), MISFIT)
    return result


def convert_all(items: Any, dtype: int, may_wrap: bool) -> None:
    for index in range(m.length(items)):
        item = m.item(items, index)
        if not (m.is_int(item) and dtype == INT64):
            m.store(m.items(items), index, converted_item(item, dtype, may_wrap))


# Making


@shared
def _collect(value: Any, depth: int, shape: list[int], items: list[Any], dtype: int) -> int:
    """Add the items of nested sequences to a list. Return a dtype for them and the earlier ones."""
    if not (is_array(value) or m.is_a(value, TUPLE, LIST, RANGE)):
        m.require(depth == m.length(shape), MISSHAPEN)
        sequences.push(items, value if m.is_int(value) else unboxed(value))
        own = INT64 if m.is_int(value) else dtype_of_item(value)
        return own if dtype in (UNKNOWN, own) else promoted_dtype(dtype, own)
    m.require(is_array(value) or not m.defines(value, "__getitem__"), ITEM)
    rows = rows_of_array(value, False) if is_array(value) else m.sequence(value)
    if depth == m.length(shape):
        m.require(m.length(items) == 0 and (m.length(rows) > 0 or not is_array(value)), MISSHAPEN)
        sequences.push(shape, m.length(rows))
    m.require(m.item(shape, depth) == m.length(rows), MISSHAPEN)
    for index in range(m.length(rows)):
        dtype = _collect(m.item(rows, index), depth + 1, shape, items, dtype)
    return dtype


@shared
def new_array(value: Any, dtype: int) -> Any:
    """`np.array`. The dtype may be UNKNOWN."""
    if is_array(value):
        items, own = items_in_array(value), array_field(value, DTYPE)
        if dtype not in (UNKNOWN, own):
            convert_all(items, dtype, True)
        return array_on(
            items, shape_of_array(value), own if dtype < 0 else dtype, is_row_major(value)
        )
    shape: list[int] = []
    items = []
    own = _collect(value, 0, shape, items, UNKNOWN)
    dtype = dtype if dtype != UNKNOWN else own if own != UNKNOWN else FLOAT64
    convert_all(items, dtype, False)
    return array_on(items, shape, dtype, True)


def as_array(value: Any) -> Any:
    return m.typed(value if is_array(value) else new_array(value, UNKNOWN), np.ndarray)


def is_array_like(value: Any) -> bool:
    return is_array(value) or m.is_a(value, TUPLE, LIST, RANGE)


def rearrange(function: Any, array: Any, /, *args: Any, **named: Any) -> Any:
    """Do what NumPy does to an array with the same shape and strides."""
    strides = sequences.made(TUPLE, array_field(array, RANK), array_field(array, STRIDES))
    plan = call_remembered(rearranged, function, shape_of_array(array), strides, *args, **named)
    return m.typed(_rearranged(array, plan), np.ndarray)


@shared
def _rearranged(array: Any, plan: Any) -> Any:
    offset, shape, steps, flag = m.typed(plan, tuple)
    if offset is not None:
        view = _view(array, m.integer(offset), m.length(shape), m.items(shape), m.items(steps))
        if not flag:
            m.store(m.body(view), IS_READ_ONLY, 1)
        return view
    items = sequences.copied(steps, LIST)
    for index in range(m.length(items)):
        item = m.load(array_field(array, DATA), m.load_number(m.items(items), index))
        m.store(m.items(items), index, item)
    is_laid_out = bool(flag) and array_field(array, IS_LAID_OUT) != 0
    return array_on(items, shape, array_field(array, DTYPE), is_laid_out)


def lock_unless_laid_out(array: Any) -> None:
    """NumPy may or may not copy such an array to reshape it. A change would tell, so forbid it."""
    if not array_field(array, IS_LAID_OUT):
        _track(array, LOCKED)


def _track(array: Any, entry: int) -> None:
    if m.typed(owner := _owner(array), int) > m.register(ROOT):
        sequences.push(owner, entry)


@shared
def broadcast_items(array: Any, shape: Any) -> list[Any]:
    """An array's items, repeated to fill a shape."""
    if shape_of_array(array) != shape:
        array = rearrange(np.broadcast_to, array, shape)
    return items_in_array(array)


# Subscripts


def _offset(array: Any, axis: int, index: int) -> int:
    size = extent(array, axis)
    at = index + size if index < 0 else index
    if not 0 <= at < size:
        raise IndexError
    return at * _stride(array, axis)


def _is_index(key: Any) -> bool:
    return m.is_int(key) or (
        m.is_a(key, WHOLE) and type(key) is not bool and type(key) is not np.bool_
    )


@shared
def _row(array: Any, index: int) -> Any:
    offset, rank = _offset(array, 0, index), array_field(array, RANK)
    if rank == 1:
        return boxed_item(m.load(array_field(array, DATA), offset), array_field(array, DTYPE))
    shape, strides = array_field(array, SHAPE), array_field(array, STRIDES)
    return _view(array, offset, rank - 1, m.beyond(shape, 1), m.beyond(strides, 1))


@shared
def _cell(array: Any, row: Any, column: Any) -> Any:
    if not (array_field(array, RANK) == 2 and _is_index(row) and _is_index(column)):
        return _get(array, (row, column))
    offset = _offset(array, 0, m.integer(row)) + _offset(array, 1, m.integer(column))
    return boxed_item(m.load(array_field(array, DATA), offset), array_field(array, DTYPE))


@method("__getitem__", np.ndarray)
def get_from_array(array: Any, key: Any) -> Any:
    if m.is_unrolled(key) and len(key) == 2:
        return _cell(array, key[0], key[1])
    return _row(array, m.integer(key)) if m.is_int(key) else _get(array, key)


@shared
def _basic_view(array: Any, key: Any) -> Any:
    """For ints and slices; or else None. A single item is a view of rank 0."""
    parts = m.typed(key if m.is_a(key, TUPLE) else (key,), tuple)
    rank, kept, offset = array_field(array, RANK), 0, 0
    shape, strides = m.allocate(rank), m.allocate(rank)
    if m.length(parts) > rank:
        return None
    for axis in range(rank):
        part = m.item(parts, axis) if axis < m.length(parts) else None
        first, count, step = 0, extent(array, axis), 1
        if _is_index(part):
            offset += _offset(array, axis, m.integer(part))
            continue
        if type(part) is slice:
            step = 1 if part.step is None else m.integer(part.step)
            first, count = sequences.strides(
                sequences.made(TUPLE, count, 0), part.start, part.stop, step
            )
        elif axis < m.length(parts):
            return None
        m.store(shape, kept, count)
        m.store(strides, kept, step * _stride(array, axis))
        offset, kept = offset + first * _stride(array, axis), kept + 1
    return _view(array, offset, kept, shape, strides)


@shared
def _chosen(array: Any, key: Any) -> Any:
    """For any other subscript: an array of the offsets of the items that it picks."""
    if (
        is_array(key)
        and array_field(key, DTYPE) == BOOL
        and shape_of_array(key) == shape_of_array(array)
    ):
        flags, places = items_in_array(key), _places(array)
        kept = [m.item(places, at) for at in range(m.length(places)) if m.item(flags, at) is True]
        return array_on(kept, (len(kept),), INT64, True)
    offsets = array_on(_places(array), shape_of_array(array), INT64, True)
    parts = m.typed(key if m.is_a(key, TUPLE) else (key,), tuple)
    if m.length(parts) != array_field(array, RANK) or not all(_is_vector(part) for part in parts):
        return new_array(rearrange(operator.getitem, offsets, key), UNKNOWN)
    kept = [0] * extent(m.item(parts, 0), 0)
    for axis in range(m.length(parts)):
        indices = broadcast_items(m.item(parts, axis), (len(kept),))
        for at in range(len(kept)):
            kept[at] += _offset(array, axis, m.integer(m.item(indices, at)))
    return array_on(kept, (len(kept),), INT64, True)


def _is_vector(part: Any) -> bool:
    return (
        is_array(part)
        and array_field(part, RANK) == 1
        and BOOL < array_field(part, DTYPE) < FLOAT64
    )


@shared
def _get(array: Any, key: Any) -> Any:
    if _is_index(key):
        return _row(array, m.integer(key))
    dtype = array_field(array, DTYPE)
    if (view := _basic_view(array, key)) is not None:
        has_axes = array_field(view, RANK) > 0
        return view if has_axes else boxed_item(m.load(array_field(view, DATA), 0), dtype)
    if not _is_advanced(key):
        return rearrange(operator.getitem, array, key)
    items = items_in_array(chosen := _chosen(array, key))
    for at in range(m.length(items)):
        m.store(m.items(items), at, m.load(array_field(array, DATA), m.integer(m.item(items, at))))
    return array_on(items, shape_of_array(chosen), dtype, False)


def _is_advanced(key: Any) -> bool:
    """Whether a subscript gives a copy."""
    parts = m.typed(key if m.is_a(key, TUPLE) else (key,), tuple)
    return any(is_array_like(part) for part in parts)


def _require_writable(array: Any) -> None:
    m.require_fresh(_owner(array))
    m.require(not array_field(array, IS_READ_ONLY), "changing an array that is read-only")


@method("__setitem__", np.ndarray)
@shared
def store_in_array(array: Any, key: Any, value: Any) -> None:
    _require_writable(array)
    rank, is_pair = array_field(array, RANK), m.is_a(key, TUPLE) and m.length(key) == 2
    if rank == 1 and _is_index(key):
        offset = _offset(array, 0, m.integer(key))
    elif rank == 2 and is_pair and _is_index(m.item(key, 0)) and _is_index(m.item(key, 1)):
        row, column = m.integer(m.item(key, 0)), m.integer(m.item(key, 1))
        offset = _offset(array, 0, row) + _offset(array, 1, column)
    else:
        return _store_many(array, key, value)
    place = m.beyond(array_field(array, DATA), offset)
    m.store(place, 0, converted_item(unboxed(value), array_field(array, DTYPE), False))
    return _update_loops(_owner(array), place)


def overwrite_array(array: Any, source: Any) -> None:
    """With a new array of the same shape."""
    is_alike = array_field(array, DTYPE) == array_field(source, DTYPE) and is_row_major(array)
    if is_alike and m.is_fresh(_owner(array)) and not m.length(_owner(array)):
        _require_writable(array)
        data = array_field(source, DATA)
        sequences.copy_over(array_field(array, DATA), data, size_of_array(array))
    else:
        store_in_array(array, (), source)


@shared
def _store_many(array: Any, key: Any, value: Any) -> None:
    dtype, target = array_field(array, DTYPE), _basic_view(array, key)
    if target is None:
        places, data = items_in_array(target := _chosen(array, key)), array_field(array, DATA)
    else:
        places, data = _places(target), array_field(target, DATA)
    if is_array_like(value):
        m.require(array_field(target, RANK) > 0, MISSHAPEN)
        items = broadcast_items(new_array(value, dtype), shape_of_array(target))
    else:
        items = [converted_item(unboxed(value), dtype, False)] * m.length(places)
    for at in range(m.length(places)):
        place = m.beyond(data, m.integer(m.item(places, at)))
        m.store(place, 0, m.item(items, at))
        _update_loops(_owner(array), place)


def _update_loops(owner: Any, place: int) -> None:
    for index in range(m.length(owner)):
        entry = m.integer(m.item(owner, index))
        m.require(entry != LOCKED, MAYBE_COPIED)
        vector, step = m.load(entry, 0), m.beyond(0, _stride(m.load(entry, 0), 0))
        distance = place - array_field(vector, DATA)
        m.require(step != 0, MAYBE_COPIED)
        if distance % step == 0 and 0 <= distance // step < extent(vector, 0):
            item = boxed_item(m.load(place, 0), array_field(vector, DTYPE))
            m.store(m.load_number(entry, 1), distance // step, item)


@shared
def rows_of_array(array: Any, is_for_a_loop: bool) -> list[Any]:
    count = extent(array, 0)
    rows = m.allocate(count)
    for index in range(count):
        m.store(rows, index, _row(array, index))
    if is_for_a_loop and array_field(array, RANK) == 1:
        entry = m.allocate(2)
        m.store(entry, 0, array)
        m.store(entry, 1, rows)
        _track(array, entry)
    return m.typed(sequences.made(LIST, count, rows), list)  # type: ignore[no-any-return]


@method("__iter__", np.ndarray)
def iterate_array(array: Any) -> Any:
    return iter(rows_of_array(array, True))


@method("__len__", np.ndarray)
def length_of_array(array: Any) -> int:
    return extent(array, 0)


@method("__bool__", np.ndarray)
def truth_of_array(array: Any) -> bool:
    m.require(size_of_array(array) == 1, "the truth of an array of several items, or of none")
    return bool(m.load(array_field(array, DATA), 0))


def dtype_of_array(array: Any) -> Any:
    return DTYPES[array_field(array, DTYPE)]


def are_same_in_numpy(a: Any, b: Any) -> bool:
    """For two arrays, or two ints of one class."""
    if not is_array(a):
        return m.integer(a) == m.integer(b)
    one, other = [(array_field(x, DTYPE), shape_of_array(x), items_in_array(x)) for x in (a, b)]
    return same(one, other)


def row_of_array(value: Any, shape: tuple[int, ...], dtype: int, problem: str) -> Any:
    m.require(is_array(value), problem)
    m.require(array_field(value, DTYPE) == dtype and shape_of_array(value) == shape, problem)
    return items_in_array(value)
