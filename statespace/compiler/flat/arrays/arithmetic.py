"""Operations on each item of an array, and reductions."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from statespace.compiler.flat import comparisons, operators
from statespace.compiler.flat.arrays.indexing import broadcast, nonzero, set_item
from statespace.compiler.flat.arrays.storage import (
    VARYING,
    Handler,
    as_array,
    as_result,
    ask_numpy,
    converted,
    fits,
    flags_of,
    handles_numpy,
    items_in,
    known,
    new_array,
    stored,
    whole_array,
)
from statespace.compiler.flat.comparisons import truth
from statespace.compiler.flat.containers import class_of, dense, sequence
from statespace.compiler.flat.context import Context
from statespace.compiler.flat.merging import choose
from statespace.compiler.flat.scalars import limited, number_of, tabulate
from statespace.compiler.flat.values import (
    DType,
    NotFlat,
    Slot,
    Value,
    boolean,
    classes_of,
    integer,
    is_integer,
    is_scalar,
)

UFUNCS = """add subtract multiply floor_divide remainder power negative absolute sign square
    bitwise_and bitwise_or bitwise_xor invert left_shift right_shift minimum maximum
    logical_and logical_or logical_xor logical_not equal not_equal less less_equal greater
    greater_equal"""
# On ints these mean what they do in Python, unless the result is too large for its dtype.
AS_IN_PYTHON = {getattr(operator, name) for name in "add sub mul and_ or_ xor".split()}  # noqa: SIM905
COMPARISONS = {getattr(operator, name) for name in comparisons.MIRRORED}
EXACT_IN_ANY_FLOAT = 2048

Reducer = Callable[[Context, list[Slot], DType, DType], Value]  # from one dtype to the other


def _is_weak(value: Value) -> bool:
    """Python's own numbers have no dtype, and take that of the arrays that they meet."""
    return is_scalar(value) and classes_of(value) <= {bool, int, float}


def elementwise(function: Callable[..., Any], e: Context, *operands: Value) -> Value:
    arrays = [as_array(e, operand) for operand in operands]
    dtypes = [None if _is_weak(x) else a.dtype for x, a in zip(operands, arrays, strict=True)]

    def on(*items: Any) -> Any:
        pairs = zip(items, dtypes, strict=True)
        return np.asarray(function(*(x if t is None else np.array([x], t) for x, t in pairs)))

    shape, present = broadcast(e, arrays)
    dtype = ask_numpy(e, on, *(np.ones((), array.dtype).item() for array in arrays)).dtype

    def one(*items: Value) -> Value:
        if all(map(is_integer, items)):
            if function in COMPARISONS:
                return e.call(function, *items)
            is_plain = function in AS_IN_PYTHON and all(fits(e, item, dtype) for item in items)
            if is_plain and fits(e, exact := e.call(function, *items), dtype):
                return exact
        return tabulate(e, lambda *cases: _only_item(on(*cases), dtype), *items)

    columns = (items_in(e, array, np.broadcast_to(array.places, shape)) for array in arrays)
    return as_result(e, new_array(e, list(map(one, *columns)), shape, dtype, present))


def _only_item(result: Any, dtype: DType) -> Any:
    if result.dtype != dtype:
        raise NotFlat("an array whose dtype depends on the state")
    return result.item()


def _register(name: str, function: Callable[..., Any], count: int) -> None:
    def handler(e: Context, *operands: Value) -> Value:
        if len(operands) != count:
            raise NotFlat(f"these arguments of NumPy's {name}; leave out `out`")
        return elementwise(function, e, *operands)

    handles_numpy(name)(handler)


def _reflected(function: Callable[..., Any]) -> Handler:
    return lambda e, array, other: elementwise(function, e, other, array)


def _in_place(function: Callable[..., Any]) -> Handler:
    def handler(e: Context, target: Value, other: Value) -> Value:
        result, dtype = as_array(e, elementwise(function, e, target, other)), target.dtype
        if result.shape != target.shape or not np.can_cast(result.dtype, dtype, "same_kind"):
            e.fail()
        set_item(e, target, Ellipsis, astype(e, result, dtype))
        return target

    return handler


for name in UFUNCS.split():
    _register(name, getattr(np, name), getattr(np, name).nin)
for name in ("neg", "pos", "abs", "invert", *comparisons.MIRRORED):
    _register(f"__{name}__", getattr(operator, name), 2 if name in comparisons.MIRRORED else 1)
for name in set(operators.NAMES.values()) - {"matmul"}:
    _register(f"__{name}__", function := getattr(operator, f"__{name}__"), 2)
    handles_numpy(f"__r{name}__")(_reflected(function))
    handles_numpy(f"__i{name}__")(_in_place(function))
_register("clip", np.clip, 3)


@handles_numpy(".astype")
def astype(e: Context, value: Value, dtype: Value) -> Value:
    array = as_array(e, value)
    new = ask_numpy(e, np.zeros(0, array.dtype).astype, known(e, dtype)).dtype
    items = [converted(e, item, array.dtype, new) for item in items_in(e, array)]
    return new_array(e, items, array.shape, new, array.present)


@handles_numpy("where")
def _where(e: Context, condition: Value, *options: Value) -> Value:
    if not options:
        return nonzero(e, condition)
    if len(options) != 2:
        e.fail()
    arrays = [as_array(e, each) for each in (condition, *options)]
    pairs = zip(options, arrays[1:], strict=True)
    blanks = [class_of(x)() if _is_weak(x) else a.dtype.type() for x, a in pairs]
    dtype, (shape, present) = np.where(True, *blanks).dtype, broadcast(e, arrays)
    if any(array.dtype.kind == "U" for array in arrays):
        raise NotFlat("np.where on strings")
    tests, *choices = (items_in(e, a, np.broadcast_to(a.places, shape)) for a in arrays)
    yes, no = (
        [stored(e, item, array.dtype, dtype) for item in items]
        for array, items in zip(arrays[1:], choices, strict=True)
    )
    items = [choose(e, truth(e, t), a, b) for t, a, b in zip(tests, yes, no, strict=True)]
    return new_array(e, items, shape, dtype, present)


@handles_numpy("__bool__")
def _truth(e: Context, value: Value) -> Value:
    items = items_in(e, whole_array(e, value))
    return boolean(truth(e, items[0])) if len(items) == 1 else e.fail()


@handles_numpy("array_equal")
def _array_equal(e: Context, a: Value, b: Value) -> Value:
    a, b = whole_array(e, a), whole_array(e, b)
    return a.shape == b.shape and boolean(truth(e, e.call(np.all, e.call(operator.eq, a, b))))


@handles_numpy("__contains__")
def _contains(e: Context, array: Value, item: Value) -> Value:
    return boolean(truth(e, e.call(np.any, elementwise(operator.eq, e, array, item))))


def _reduction(name: str, reducer: Reducer) -> Handler:
    def handler(e: Context, value: Value, axis: Value = None) -> Value:
        array, axis = as_array(e, value), known(e, axis)
        model = ask_numpy(e, getattr(np, name), np.ones(array.shape, array.dtype), axis=axis)
        dtype, shape = np.asarray(model).dtype, np.shape(model)
        if axis is None:
            groups = [list(zip(flags_of(array), items_in(e, array), strict=True))]
        elif array.present is None and array.places.size:
            axes = np.atleast_1d(axis).tolist()
            places = np.moveaxis(array.places, axes, range(-len(axes), 0))
            groups = [dense(items_in(e, array, row)) for row in places.reshape(np.size(model), -1)]
        else:
            raise NotFlat(VARYING)
        items = [reducer(e, slots, array.dtype, dtype) for slots in groups]
        return items[0] if type(model) is int else as_result(e, new_array(e, items, shape, dtype))

    return handler


def _nonzero_flags(e: Context, slots: list[Slot]) -> list[Any]:
    return [e.ir.op("and", there, truth(e, item)) for there, item in slots]


def _any(e: Context, slots: list[Slot], *_: DType) -> Value:
    return boolean(e.ir.any(_nonzero_flags(e, slots)))


def _all(e: Context, slots: list[Slot], *_: DType) -> Value:
    return boolean(e.ir.all(e.ir.select(there, truth(e, item), 1) for there, item in slots))


def _count(e: Context, slots: list[Slot], *_: DType) -> Value:
    return integer(e.ir.chain("add", _nonzero_flags(e, slots)))


def _sum(e: Context, slots: list[Slot], old: DType, new: DType) -> Value:
    """Floats must be small and whole, since NumPy adds them in an order of its own."""
    if old.kind == "f":
        slots = [(there, tabulate(e, _small_int, item)) for there, item in slots]
        sizes = (e.ir.select(there, number_of(e, e.call(abs, x)), 0) for there, x in slots)
        limited(e, e.ir.chain("add", sizes), 0, EXACT_IN_ANY_FLOAT)
    total = e.ir.chain("add", (e.ir.select(there, number_of(e, x), 0) for there, x in slots))
    if old.kind == "f":
        return tabulate(e, float, integer(total))
    return integer(limited(e, total, np.iinfo(new).min, np.iinfo(new).max))


def _small_int(number: float) -> int:
    if not number.is_integer():
        raise NotFlat("a sum of an array of fractions; use ints")
    return int(number)


def _extreme(function: Callable[..., Any]) -> Reducer:
    def reducer(e: Context, slots: list[Slot], old: DType, new: DType) -> Value:
        if old.kind == "f":  # 0.0 and -0.0 tie, and NaN wins
            slots = [(there, tabulate(e, _ordinary, item)) for there, item in slots]
        return e.call(function, sequence(e, tuple, slots))

    return reducer


def _ordinary(number: float) -> float:
    if repr(number) in ("nan", "-0.0"):
        raise ValueError
    return number


def _place_of(function: Callable[..., Any]) -> Reducer:
    def reducer(e: Context, slots: list[Slot], old: DType, new: DType) -> Value:
        return e.call(
            tuple.index, sequence(e, tuple, slots), _extreme(function)(e, slots, old, new)
        )

    return reducer


REDUCERS: dict[str, Reducer] = {"any": _any, "all": _all, "count_nonzero": _count, "sum": _sum}
REDUCERS |= {
    name: _extreme(max if "max" in name else min) for name in ("max", "min", "amax", "amin")
}
REDUCERS |= {"argmax": _place_of(max), "argmin": _place_of(min)}
for name, reducer in REDUCERS.items():
    handles_numpy(name)(_reduction(name, reducer))


@handles_numpy("trace")
def _trace(e: Context, value: Value) -> Value:
    return e.call(np.sum, e.call(np.diagonal, value), axis=-1)
