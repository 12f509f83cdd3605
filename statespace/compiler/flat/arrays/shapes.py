"""Functions that make arrays, and those that only move items about."""

from collections.abc import Callable
from typing import Any

import numpy as np
from attrs import evolve

from statespace.compiler.flat.arrays.arithmetic import astype
from statespace.compiler.flat.arrays.indexing import set_item
from statespace.compiler.flat.arrays.storage import (
    VARYING,
    Handler,
    as_array,
    ask_numpy,
    common_dtype,
    converted,
    copy_of,
    handles_numpy,
    items_in,
    known,
    new_array,
    whole_array,
)
from statespace.compiler.flat.containers import SEQUENCES, dense, sequence
from statespace.compiler.flat.context import Context
from statespace.compiler.flat.iteration import drained
from statespace.compiler.flat.scalars import tabulate
from statespace.compiler.flat.sequences import in_order
from statespace.compiler.flat.values import FlatArray, FlatIterator, NotFlat, Value, Yielded, is_a

MAKING = "zeros ones eye identity arange indices"
MOVING = "flip fliplr flipud rot90 roll transpose swapaxes diagonal diag tile repeat delete"
RESHAPING = "reshape ravel squeeze expand_dims"
JOINING = "concatenate stack hstack vstack column_stack"


def _call_known(e: Context, function: Any, args: Any, named: dict[str, Value], *first: Any) -> Any:
    if named.keys() & {"order", "out"} or any(isinstance(arg, str) for arg in args[:1]):
        raise NotFlat(f"these arguments of NumPy's {function.__name__}; leave out order and out")
    keywords = {name: known(e, value) for name, value in named.items()}
    return ask_numpy(e, function, *first, *(known(e, arg) for arg in args), **keywords)


def _making(function: Callable[..., Any]) -> Handler:
    return lambda e, *args, **named: copy_of(e, _call_known(e, function, args, named))


def _moving(function: Any, *, depends_on_order: bool = False) -> Handler:
    def handler(e: Context, value: Value, *args: Value, **named: Value) -> Value:
        array = whole_array(e, value)
        if function is np.diag and len(array.shape) != 2:
            raise NotFlat("np.diag of a vector")
        places = _call_known(e, function, args, named, array.places)
        if not isinstance(places, np.ndarray):
            raise NotFlat(f"{function.__name__} of an array that has no axes")
        if depends_on_order and not array.is_row_major:
            array.memory.born = None  # NumPy may or may not copy, which only a change could show
        elif not np.may_share_memory(places, array.places):
            return new_array(e, items_in(e, array, places), places.shape, array.dtype)
        return evolve(array, places=places)

    return handler


def _joining(function: Callable[..., Any]) -> Handler:
    def handler(e: Context, parts: Value, axis: Value = ...) -> Value:
        if not is_a(parts, *SEQUENCES, np.ndarray):
            raise NotFlat("joining arrays that are not in a list or a tuple")
        slots = in_order(e, drained(e, parts))
        if any(there != 1 for there, _ in slots):
            raise NotFlat(VARYING)
        arrays = [whole_array(e, part) for _, part in slots]
        dtype, items, numbered = common_dtype(arrays), list[Value](), []
        for array in arrays:
            numbered.append(len(items) + np.arange(array.places.size).reshape(array.shape))
            items += [converted(e, item, array.dtype, dtype) for item in items_in(e, array)]
        places = _call_known(e, function, (), {} if axis is ... else {"axis": axis}, numbered)
        return new_array(e, [items[at] for at in places.flat], places.shape, dtype)

    return handler


for name in MAKING.split():
    handles_numpy(name)(_making(getattr(np, name)))
for name in JOINING.split():
    handles_numpy(name)(_joining(getattr(np, name)))
for name in (*MOVING.split(), *RESHAPING.split(), "flatten"):
    for spelling, owner in (f"{name}()", np), (f".{name}", np.ndarray):
        if function := getattr(owner, name, None):
            handles_numpy(spelling)(_moving(function, depends_on_order=name in RESHAPING.split()))
handles_numpy(".T")(_moving(np.transpose))


@handles_numpy("array")
def _array(e: Context, value: Value, dtype: Value = None, *, copy: Value = True) -> Value:
    if copy is not True:
        raise NotFlat("np.array without a copy; use np.asarray")
    if is_a(value, np.ndarray):
        return astype(e, value, value.dtype if dtype is None else dtype)
    if dtype is None or (dtype := ask_numpy(e, np.dtype, known(e, dtype))) != np.dtype(str):
        return as_array(e, value, dtype)
    if (array := as_array(e, value)).dtype.kind != "U":
        raise NotFlat("making strings of numbers with dtype=str; give a length, as in 'U2'")
    return array


@handles_numpy("asarray")
def _asarray(e: Context, value: Value, dtype: Value = None) -> Value:
    is_kept = is_a(value, np.ndarray) and (dtype is None or value.dtype == known(e, dtype))
    return value if is_kept else _array(e, value, dtype)


@handles_numpy("copy()", "__copy__")
def _copy_in_any_order(e: Context, value: Value) -> Value:
    return _array(e, value)


@handles_numpy(".copy")
def _copy(e: Context, value: Value) -> Value:
    return evolve(_array(e, value), is_row_major=True)


@handles_numpy("full")
def _full(e: Context, shape: Value, fill_value: Value, dtype: Value = None) -> Value:
    dtype = as_array(e, fill_value).dtype if dtype is None else known(e, dtype)
    array = copy_of(e, ask_numpy(e, np.zeros, known(e, shape), dtype))
    set_item(e, array, Ellipsis, fill_value)
    return array


@handles_numpy("full_like")
def _full_like(e: Context, model: Value, fill_value: Value, dtype: Value = None) -> Value:
    array = whole_array(e, model)
    full: FlatArray = _full(e, array.shape, fill_value, array.dtype if dtype is None else dtype)
    return evolve(full, is_row_major=len(array.shape) < 2)


def _like(function: Callable[..., Any]) -> Handler:
    def handler(e: Context, model: Value, dtype: Value = None) -> Value:
        dtype = as_array(e, model).dtype if dtype is None else known(e, dtype)
        return _full_like(e, model, ask_numpy(e, function, (), dtype), dtype)

    return handler


handles_numpy("zeros_like")(_like(np.zeros))
handles_numpy("ones_like")(_like(np.ones))


@handles_numpy("ndindex")
def _ndindex(e: Context, *shape: Value) -> Value:
    return FlatIterator(Yielded(1, cell) for cell in _call_known(e, np.ndindex, shape, {}))


@handles_numpy(".tobytes")
def _to_bytes(e: Context, value: Value) -> Value:
    array = whole_array(e, value)

    def byte_of(item: Value, at: int) -> Value:
        return tabulate(e, lambda each: np.array(each, array.dtype).tobytes()[at], item)

    places = range(array.dtype.itemsize)
    return sequence(e, bytes, dense(byte_of(x, at) for x in items_in(e, array) for at in places))


@handles_numpy(".setflags")
def _set_flags(e: Context, array: Value, *, write: Value) -> None:
    if write is not False:
        raise NotFlat("making an array writable; copy it")
    as_array(e, array).memory.born = None
