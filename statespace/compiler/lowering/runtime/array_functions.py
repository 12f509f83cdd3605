"""NumPy's functions, and the methods of an array. CPython runs any that are missing here."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np

from statespace.compiler.lowering import primitives as m
from statespace.compiler.lowering.dtypes import (
    DTYPE,
    DTYPES,
    FLOAT64,
    INT64,
    NUMBERS,
    RANK,
    UNKNOWN,
    code_of_dtype,
)
from statespace.compiler.lowering.library import METHODS, PROPERTIES, STAND_INS, shared
from statespace.compiler.lowering.memory import LIST, TUPLE
from statespace.compiler.lowering.runtime import array_arithmetic as arithmetic
from statespace.compiler.lowering.runtime import arrays
from statespace.compiler.lowering.runtime.arrays import (
    array_field,
    array_on,
    as_array,
    items_in_array,
    shape_of_array,
)
from statespace.compiler.lowering.runtime.python_calls import call_python

Function = Callable[..., Any]
MOVING = (
    "flip fliplr flipud rot90 roll transpose swapaxes moveaxis diagonal diag tile repeat delete"
)
RESHAPING = "reshape", "ravel", "squeeze"
UFUNCS = {
    **{"equal": "eq", "not_equal": "ne", "add": "add", "subtract": "sub", "multiply": "mul"},
    **{name: name for name in ("logical_and", "logical_or", "maximum", "minimum")},
}
REDUCTIONS = "sum", "any", "all", "count_nonzero", "max amax", "min amin", "argmax", "argmin"


def _in_numpy(*names: str) -> Callable[[Function], Function]:
    """Stand in for NumPy's function and for an array's method; with a dot, only for the method."""

    def register(function: Function) -> Function:
        for name in names:
            if hasattr(np, name):
                STAND_INS[getattr(np, name)] = function
            if callable(vars(np.ndarray).get(name.strip("."))):
                METHODS[np.ndarray, name.strip(".")] = function
        return function

    return register


def _code(dtype: Any, default: int) -> int:
    if dtype is None:
        return default
    if m.is_known(dtype):
        m.require((code := m.compute(code_of_dtype, dtype)) != UNKNOWN, arrays.ITEM)
        return code  # type: ignore[no-any-return]
    for code in range(len(DTYPES)):
        if DTYPES[code] is dtype:
            return code
    return m.give_up("a dtype that varies")  # type: ignore[no-any-return]


@_in_numpy("array")
def _array(object: Any, dtype: Any = None, *, copy: Any = True) -> Any:
    m.require(copy is True, "np.array without a copy; use np.asarray")
    if dtype is str:
        return call_python(np.array, object, str)
    return m.typed(arrays.new_array(object, _code(dtype, UNKNOWN)), np.ndarray)


@_in_numpy("asarray")
def _asarray(a: Any, dtype: Any = None) -> Any:
    is_kept = arrays.is_array(a) and _code(dtype, array_field(a, DTYPE)) == array_field(a, DTYPE)
    return m.typed(a, np.ndarray) if is_kept else _array(a, dtype)


@_in_numpy(".astype")
def _astype(a: Any, dtype: Any) -> Any:
    return _array(a, dtype)


STAND_INS[np.copy] = lambda a: _array(a)
METHODS[np.ndarray, "__copy__"] = lambda a: _array(a)


@_in_numpy(".copy")
def _copy(a: Any) -> Any:
    return m.typed(
        array_on(items_in_array(a), shape_of_array(a), array_field(a, DTYPE), True), np.ndarray
    )


@_in_numpy(".flatten")
def _flatten(a: Any) -> Any:
    items = items_in_array(a)
    return m.typed(array_on(items, (len(items),), array_field(a, DTYPE), True), np.ndarray)


@shared
def _filled(shape: Any, item: Any, dtype: int, is_laid_out: bool) -> Any:
    sizes = [m.integer(size) for size in (shape if m.is_a(shape, TUPLE, LIST) else (shape,))]
    count = 1
    for size in sizes:
        m.require(size >= 0, arrays.MISSHAPEN)
        count *= size
    items = [arrays.converted_item(arrays.unboxed(item), dtype, False)] * count
    return array_on(items, sizes, dtype, is_laid_out)


@_in_numpy("full")
def _full(shape: Any, fill_value: Any, dtype: Any = None) -> Any:
    code = _code(dtype, arrays.dtype_of_item(fill_value))
    return m.typed(_filled(shape, fill_value, code, True), np.ndarray)


@_in_numpy("full_like")
def _full_like(a: Any, fill_value: Any, dtype: Any = None) -> Any:
    code = _code(dtype, array_field(model := as_array(a), DTYPE))
    return m.typed(_filled(shape_of_array(model), fill_value, code, False), np.ndarray)


def _constant(name: str, item: int) -> None:
    _in_numpy(name)(lambda shape, dtype=float: _full(shape, item, dtype or float))
    _in_numpy(f"{name}_like")(lambda a, dtype=None: _full_like(a, item, dtype))


_constant("zeros", 0)
_constant("ones", 1)
_constant("empty", 0)  # NumPy promises nothing about its items


@_in_numpy("ndindex")
def _ndindex(*shape: Any) -> Any:
    sizes = shape[0] if len(shape) == 1 and m.is_a(shape[0], TUPLE) else shape
    return product(*[range(size) for size in sizes])


@_in_numpy(".fill")
def _fill(a: Any, value: Any) -> None:
    m.require(not arrays.is_array_like(value), arrays.MISSHAPEN)
    arrays.store_in_array(a, (), value)


@_in_numpy(".tolist")
@shared
def _to_list(a: Any) -> list[Any]:
    if array_field(a, RANK) == 1:
        return items_in_array(a)
    return [_to_list(row) for row in arrays.rows_of_array(a, False)]


@_in_numpy(".item")
def _item(a: Any) -> Any:
    m.require(arrays.size_of_array(a) == 1, arrays.MISSHAPEN)
    return items_in_array(a)[0]


def _moving(name: str) -> None:
    def stand_in(function: Any) -> Function:
        def move(a: Any, /, *args: Any, **named: Any) -> Any:
            result = arrays.rearrange(function, array := as_array(a), *args, **named)
            if name in RESHAPING:
                arrays.lock_unless_laid_out(array)
                arrays.lock_unless_laid_out(result)
            return result

        return move

    STAND_INS[getattr(np, name)] = stand_in(getattr(np, name))
    if hasattr(np.ndarray, name):
        METHODS[np.ndarray, name] = stand_in(getattr(np.ndarray, name))


def _item_by_item(name: str, operation: str) -> None:
    def function(a: Any, b: Any, /) -> Any:
        if not (m.is_numpy(a) or m.is_numpy(b)):
            m.require(arrays.is_array_like(a) or arrays.is_array_like(b), arithmetic.UNSUPPORTED)
            a, b = (as_array(a), b) if arrays.is_array_like(a) else (a, as_array(b))
        return arithmetic.numpy_operation(operation, a, b)

    STAND_INS[getattr(np, name)] = function


def _reduction(how: int, names: str) -> None:
    _in_numpy(*names.split())(lambda a, axis=None: arithmetic.reduce_array(how, a, axis))


def _scalar(dtype: int) -> None:
    def make(value: Any) -> Any:
        return arrays.boxed_item(arrays.converted_item(arrays.unboxed(value), dtype, False), dtype)

    STAND_INS[NUMBERS[dtype]] = make


for _name in (*MOVING.split(), *RESHAPING):
    _moving(_name)
for _name, _operation in UFUNCS.items():
    _item_by_item(_name, _operation)
for _how, _name in enumerate(REDUCTIONS):
    _reduction(_how, _name)
for _dtype in range(len(NUMBERS)):
    _scalar(_dtype)

STAND_INS[np.str_] = lambda text: arrays.boxed_item(str(text), FLOAT64 + 1)
STAND_INS[np.absolute] = lambda a: arithmetic.numpy_absolute(a)
METHODS[np.generic, "item"] = METHODS[np.generic, "tolist"] = lambda a: arrays.unboxed(a)
METHODS[np.generic, "any"] = METHODS[np.generic, "all"] = lambda a: np.bool_(bool(a))


@_in_numpy("logical_not")
def _logical_not(a: Any, /) -> Any:
    m.require(array_field(array := as_array(a), DTYPE) <= FLOAT64, arithmetic.UNSUPPORTED)
    return arithmetic.numpy_comparison("eq", array, 0)


@_in_numpy("trace")
def _trace(a: Any) -> Any:
    m.require(array_field(array := as_array(a), RANK) == 2, arrays.MISSHAPEN)
    return np.sum(np.diagonal(array))


@_in_numpy("array_equal")
def _array_equal(a1: Any, a2: Any) -> bool:
    a, b = as_array(a1), as_array(a2)
    return bool(shape_of_array(a) == shape_of_array(b) and items_in_array(a) == items_in_array(b))


@_in_numpy("flatnonzero")
@shared
def _nonzero_places(a: Any) -> Any:
    places = [at for at, item in enumerate(items_in_array(as_array(a))) if item]
    return array_on(places, (len(places),), INT64, True)


@_in_numpy("argwhere")
@shared
def _argwhere(a: Any) -> Any:
    places, shape = items_in_array(_nonzero_places(array := as_array(a))), shape_of_array(array)
    rank = len(shape)
    cells = [0] * (rank * len(places))
    for number, place in enumerate(places):
        for axis in range(rank - 1, -1, -1):
            place, cells[number * rank + axis] = divmod(m.integer(place), m.integer(shape[axis]))
    return array_on(cells, (len(places), rank), INT64, False)


@_in_numpy("nonzero")
def _nonzero(a: Any) -> Any:
    cells = m.typed(_argwhere(a), np.ndarray)
    return tuple([cells[:, axis] for axis in range(arrays.extent(cells, 1))])


@_in_numpy("where")
def _where(condition: Any, /, *options: Any) -> Any:
    return _either(as_array(condition), *options) if options else _nonzero(condition)


@shared
def _either(condition: Any, yes: Any, no: Any) -> Any:
    shape = shape_of_array(condition)
    both = [as_array(each) if arrays.is_array_like(each) else each for each in (yes, no)]
    dtype = arrays.promoted_dtype(
        arithmetic.dtype_in_operation(both[0]), arithmetic.dtype_in_operation(both[1])
    )
    flags = items_in_array(condition)
    first, second = [
        arrays.broadcast_items(each, shape)
        if arrays.is_array(each)
        else [arrays.unboxed(each)] * len(flags)
        for each in both
    ]
    items = [first[at] if flag else second[at] for at, flag in enumerate(flags)]
    arrays.convert_all(items, dtype, False)
    return array_on(items, shape, dtype, False)


def _flat(a: Any) -> Any:
    """`a.flat` is a view. Where `ravel` gives a copy, the array must be unable to change."""
    m.require(arrays.is_row_major(a) or not m.is_fresh(a), arrays.MAYBE_COPIED)
    return np.ravel(a)


@_in_numpy("ndenumerate")
def _ndenumerate(arr: Any) -> Any:
    cells = _argwhere(np.ones_like(array := as_array(arr), bool)).tolist()
    return zip([tuple(cell) for cell in cells], _flat(array), strict=False)


PROPERTIES.update(
    {
        (np.ndarray, "shape"): shape_of_array,
        (np.ndarray, "size"): arrays.size_of_array,
        (np.ndarray, "ndim"): lambda a: array_field(a, RANK),
        (np.ndarray, "dtype"): arrays.dtype_of_array,
        (np.ndarray, "T"): lambda a: np.transpose(a),
        (np.ndarray, "flat"): lambda a: iter(_flat(a)),
    }
)
STAND_INS[np.shape] = lambda a: shape_of_array(as_array(a))
