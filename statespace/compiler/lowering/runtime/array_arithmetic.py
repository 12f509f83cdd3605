"""NumPy's operators, item by item, and its reductions. Types wrap and promote as in NumPy."""

from typing import Any, cast

import numpy as np

from statespace.compiler.lowering import primitives as m
from statespace.compiler.lowering.dtypes import (
    BOOL,
    DTYPE,
    FLOAT64,
    GREATEST,
    INT64,
    LEAST,
    RANK,
    UINT8,
    UINT64,
    WEAK_FLOAT,
    WEAK_INT,
)
from statespace.compiler.lowering.library import method, shared
from statespace.compiler.lowering.memory import LIST, STR, WHOLE
from statespace.compiler.lowering.runtime import arrays, numbers, sequences
from statespace.compiler.lowering.runtime.arrays import array_field, is_array, is_array_like
from statespace.compiler.lowering.runtime.python_calls import call_remembered

OPERATIONS = (
    *("eq", "ne", "lt", "le", "gt", "ge", "logical_and", "logical_or"),  # these give bools
    *("add", "mul", "and", "or", "xor", "maximum", "minimum"),  # these also take them
    *("sub", "truediv", "floordiv", "mod", "lshift", "rshift", "pow"),
)
EQ, NE, LT, LE, GT, GE, BOTH, EITHER, ADD, MUL, AND, OR, XOR, MAX, MIN = range(15)
SUB, TRUEDIV, FLOORDIV, MOD, LSHIFT, RSHIFT, POW = range(15, 22)
SUM, ANY, ALL, COUNT, LARGEST, SMALLEST, PLACE_OF_LARGEST, PLACE_OF_SMALLEST = range(8)
UNSUPPORTED = "arithmetic in NumPy that divides by zero, or that mixes it with other objects"
FRACTIONS = "a sum of an array of fractions; use ints"
EXACT_SUM = 1 << 30  # for each term


def numpy_operation(name: str, a: Any, b: Any) -> Any:
    return _operate(m.compute(tuple.index, OPERATIONS, name), a, b)


def numpy_comparison(name: str, a: Any, b: Any) -> Any:
    return _compare(m.compute(tuple.index, OPERATIONS, name), a, b)


@shared
def _compare(code: int, a: Any, b: Any) -> Any:
    if numbers.is_whole(a) and numbers.is_whole(b):
        return arrays.SCALAR_TRUTHS[_compared(code, m.integer(a), m.integer(b))]
    return _operate(code, a, b)


def _compared(code: int, x: Any, y: Any) -> bool:
    if code <= NE:
        return bool(x == y) == (code == EQ)
    return bool(x < y if code == LT else x <= y if code == LE else x > y if code == GT else x >= y)


def dtype_in_operation(value: Any) -> int:
    if is_array(value):
        return array_field(value, DTYPE)
    if m.is_int(value) or type(value) is float:
        return WEAK_INT if m.is_int(value) else WEAK_FLOAT
    return arrays.dtype_of_item(value)


def _result_dtype(code: int, a: Any, b: Any) -> int:
    if code <= EITHER:
        return BOOL
    dtype = arrays.promoted_dtype(dtype_in_operation(a), dtype_in_operation(b))
    m.require(dtype <= FLOAT64 and (dtype != BOOL or code < SUB or code == TRUEDIV), UNSUPPORTED)
    if code == TRUEDIV:
        return FLOAT64
    for weak in a, b:
        if m.is_int(weak) and dtype < FLOAT64:
            m.require(LEAST[dtype] <= m.integer(weak) <= GREATEST[dtype], arrays.MISFIT)
    return dtype


@shared
def _one(code: int, x: Any, y: Any, dtype: int) -> Any:
    """An operation on two plain items."""
    if code <= GE:
        m.require(code <= NE or m.is_a(x, STR) == m.is_a(y, STR), UNSUPPORTED)
        return _compared(code, x, y)
    if dtype == BOOL:
        if code == XOR:
            return bool(x) != bool(y)
        return bool(x or y) if code in (EITHER, ADD, OR, MAX) else bool(x and y)
    m.require(not (TRUEDIV <= code <= MOD) or y != 0, UNSUPPORTED)
    if dtype == FLOAT64:
        return _on_floats(code, float(x), float(y))
    return arrays.wrapped(_on_ints(code, m.integer(x), m.integer(y)), dtype)


def _on_floats(code: int, x: float, y: float) -> float:
    if code in (ADD, SUB, MUL, TRUEDIV):
        return x + y if code == ADD else x - y if code == SUB else x * y if code == MUL else x / y
    m.require(code in (FLOORDIV, MOD) or (code in (MAX, MIN) and (x != 0 or y != 0)), UNSUPPORTED)
    if code >= FLOORDIV:
        return x // y if code == FLOORDIV else x % y
    return x if (x > y) == (code == MAX) else y


def _on_ints(code: int, x: int, y: int) -> Any:
    if code in (ADD, SUB, MUL):
        return x + y if code == ADD else x - y if code == SUB else x * y
    if code <= XOR:
        return x & y if code == AND else x | y if code == OR else x ^ y
    if code <= MIN:
        return x if (x > y) == (code == MAX) else y
    if code <= MOD:
        return x // y if code == FLOORDIV else x % y
    m.require(0 <= y < 62, UNSUPPORTED)
    return x << y if code == LSHIFT else x >> y if code == RSHIFT else x**y


def _is_wide_int(value: Any) -> bool:
    return m.is_int(value) or type(value) is np.int64


def _are_vectors_of_ints(a: Any, b: Any) -> bool:
    """Such as a square and a direction."""
    if not (is_array(a) and is_array(b) and array_field(a, RANK) == array_field(b, RANK) == 1):
        return False
    is_alike = array_field(a, DTYPE) == array_field(b, DTYPE) == INT64
    return is_alike and arrays.extent(a, 0) == arrays.extent(b, 0)


def _add_vectors(a: Any, b: Any, sign: int) -> Any:
    items, others = arrays.items_in_array(a), arrays.items_in_array(b)
    for at in range(m.length(items)):
        total = m.integer(m.item(items, at)) + sign * m.integer(m.item(others, at))
        m.store(m.items(items), at, m.integer(total))
    return arrays.array_on(items, arrays.shape_of_array(a), INT64, True)


@shared
def _operate(code: int, a: Any, b: Any) -> Any:
    if code in (ADD, SUB) and _is_wide_int(a) and _is_wide_int(b):  # the commonest case
        total = m.integer(a) + (m.integer(b) if code == ADD else -m.integer(b))
        return arrays.boxed_item(m.integer(total), INT64)
    if code in (ADD, SUB) and _are_vectors_of_ints(a, b):
        return _add_vectors(a, b, 1 if code == ADD else -1)
    if not (is_array_like(a) or is_array_like(b)):
        if code <= NE and (a is None or b is None or m.is_a(a, STR) or m.is_a(b, STR)):
            return code == NE
        dtype = _result_dtype(code, a, b)
        return arrays.boxed_item(_one(code, arrays.unboxed(a), arrays.unboxed(b), dtype), dtype)
    m.require(code != MUL or is_array(a) or is_array(b), UNSUPPORTED)
    a = arrays.as_array(a) if is_array_like(a) else a
    b = arrays.as_array(b) if is_array_like(b) else b
    dtype, shape = _result_dtype(code, a, b), arrays.shape_of_array(a if is_array(a) else b)
    if is_array(a) and is_array(b) and shape != arrays.shape_of_array(b):
        shape = m.typed(
            call_remembered(np.broadcast_shapes, shape, arrays.shape_of_array(b)), tuple
        )
    items = arrays.broadcast_items(a if is_array(a) else b, shape)
    others = arrays.broadcast_items(b, shape) if is_array(a) and is_array(b) else None
    scalar = None if others is not None else arrays.unboxed(b if is_array(a) else a)
    for at in range(m.length(items)):
        x, y = m.item(items, at), scalar if others is None else m.item(others, at)
        if code == EQ and m.is_int(x) and m.is_int(y):
            m.store(m.items(items), at, x is y)
        else:
            result = _one(code, x, y, dtype) if is_array(a) else _one(code, y, x, dtype)
            m.store(m.items(items), at, result)
    is_laid_out = all(not is_array(each) or arrays.is_row_major(each) for each in (a, b))
    return arrays.array_on(items, shape, dtype, is_laid_out)


def numpy_in_place(name: str, array: Any, other: Any) -> Any:
    result = numpy_operation(name, array, other)
    own, given = array_field(array, DTYPE), array_field(result, DTYPE)
    is_signed = BOOL < own <= INT64 and given <= INT64
    is_same_shape = arrays.shape_of_array(result) == arrays.shape_of_array(array)
    m.require(is_same_shape and (own == given or is_signed), arrays.MISFIT)
    arrays.overwrite_array(array, result)
    return array


@shared
def numpy_negative(value: Any) -> Any:
    dtype = dtype_in_operation(value)
    m.require(BOOL < dtype <= FLOAT64, UNSUPPORTED)
    return _operate(MUL, value, -1) if dtype == FLOAT64 else _operate(SUB, 0, value)


@shared
def numpy_inverse(value: Any) -> Any:
    dtype = dtype_in_operation(value)
    m.require(dtype < UINT64, UNSUPPORTED)
    all_ones = True if dtype == BOOL else GREATEST[dtype] if dtype >= UINT8 else -1
    return _operate(XOR, value, all_ones)


@shared
def numpy_absolute(value: Any) -> Any:
    if not is_array_like(value):
        dtype = arrays.dtype_of_item(value)
        return arrays.boxed_item(_magnitude(arrays.unboxed(value), dtype), dtype)
    array = arrays.as_array(value)
    dtype, items = array_field(array, DTYPE), arrays.items_in_array(array)
    items = [_magnitude(item, dtype) for item in items]
    return arrays.array_on(items, arrays.shape_of_array(array), dtype, arrays.is_row_major(array))


def _magnitude(item: Any, dtype: int) -> Any:
    m.require(dtype <= FLOAT64, UNSUPPORTED)
    if dtype == BOOL:
        return item
    return abs(item) if dtype == FLOAT64 else arrays.wrapped(abs(item), dtype)


@method("__contains__", np.ndarray)
def array_contains(array: Any, item: Any) -> bool:
    return bool(_reduced(ANY, arrays.items_in_array(_operate(EQ, array, item)), BOOL))


@shared
def _reduced(how: int, items: list[Any], dtype: int) -> Any:
    count, total, best = m.length(items), 0, 0
    m.require(dtype <= FLOAT64 and (count > 0 or how < LARGEST), UNSUPPORTED)
    for at in range(count):
        item = m.item(items, at)
        if how == SUM:
            whole = m.integer(item) if m.is_int(item) or m.is_a(item, WHOLE) else int(item)
            m.require(dtype != FLOAT64 or (whole == item and abs(whole) < EXACT_SUM), FRACTIONS)
            total += m.integer(whole)
        elif how <= COUNT:
            total += bool(item)
        elif item > m.item(items, best) if how % 2 == 0 else item < m.item(items, best):
            best = at
    if how == SUM:
        return float(total) if dtype == FLOAT64 else total
    if how <= COUNT:
        return total if how == COUNT else total > 0 if how == ANY else total == count
    return m.item(items, best) if how <= SMALLEST else best


def _reduced_dtype(how: int, dtype: int) -> int:
    if how == SUM:
        return dtype if dtype == FLOAT64 else UINT64 if dtype >= UINT8 else INT64
    return BOOL if how <= ALL else dtype if how in (LARGEST, SMALLEST) else INT64


@shared
def _reduce_all(how: int, value: Any) -> Any:
    array = arrays.as_array(value if is_array_like(value) else (value,))
    dtype = array_field(array, DTYPE)
    result = _reduced(how, arrays.items_in_array(array), dtype)
    if how == COUNT and m.compute(_counts_as_int):
        return result
    return arrays.boxed_item(result, _reduced_dtype(how, dtype))


def _counts_as_int() -> bool:
    """Runs while compiling. It depends on NumPy's version."""
    return not isinstance(cast(object, np.count_nonzero(np.zeros(1))), np.generic)


@shared
def _reduce_along(how: int, value: Any, axis: int) -> Any:
    array = arrays.rearrange(np.moveaxis, arrays.as_array(value), axis, -1)
    shape, dtype = arrays.shape_of_array(array), array_field(array, DTYPE)
    items, size = arrays.items_in_array(array), m.integer(shape[-1])
    m.require(size > 0, UNSUPPORTED)
    starts = range(0, m.length(items), size)
    rows = (
        m.typed(sequences.made(LIST, size, m.beyond(m.items(items), at)), list) for at in starts
    )
    results = [_reduced(how, row, dtype) for row in rows]
    if array_field(array, RANK) == 1:
        return arrays.boxed_item(results[0], _reduced_dtype(how, dtype))
    return arrays.array_on(results, shape[:-1], _reduced_dtype(how, dtype), False)


def reduce_array(how: int, value: Any, axis: Any) -> Any:
    return _reduce_all(how, value) if axis is None else _reduce_along(how, value, m.integer(axis))
