"""Make arrays, read their items, and convert items from one dtype to another."""

from collections.abc import Callable, Sequence
from functools import wraps
from inspect import signature
from math import prod
from typing import Any

import numpy as np

from statespace.compiler.flat.containers import LONGEST, as_sequence, class_of, dense
from statespace.compiler.flat.context import Context
from statespace.compiler.flat.iteration import special
from statespace.compiler.flat.library.registry import handles
from statespace.compiler.flat.merging import by_shape
from statespace.compiler.flat.scalars import number_of, tabulate
from statespace.compiler.flat.sequences import in_order
from statespace.compiler.flat.values import (
    Alternatives,
    DType,
    FlatArray,
    FlatSequence,
    Integer,
    NotFlat,
    OneOf,
    Shape,
    Value,
    is_a,
    is_constant,
    is_integer,
    is_scalar,
    listed_cases,
)
from statespace.compiler.ir.nodes import Operand, high_of, low_of

Handler = Callable[..., Value]

STEPS_PER_CALL = 12  # of bytecode that take as long as a call of NumPy, here or in the general form
KINDS = "biufU"  # bools, ints, floats and strings
VARYING = "this use of an array whose length varies; loop over it, or use tolist()"


def handles_numpy(*names: str) -> Callable[[Handler], Handler]:
    """Register a handler for some of NumPy's functions. Its arguments have no alternatives."""

    def register(handler: Handler) -> Handler:
        parameters = signature(handler)

        @wraps(handler)
        def dispatch(e: Context, *args: Value, **named: Value) -> Value:
            try:
                parameters.bind(e, *args, **named)
            except TypeError:
                raise NotFlat(f"these arguments of NumPy's {names[0]}; leave some out") from None
            e.count(STEPS_PER_CALL)
            apart = (_arrays_apart(e, arg) for arg in args)
            return by_shape(e, lambda e, *each: handler(e, *each, **named), *apart)

        handles(*(function for name in names for function in _named(name)))(dispatch)
        return handler

    return register


def _named(name: str) -> list[object]:
    """`sum` is both the function and the method, `sum()` the function, and `.sum` the method."""
    is_method, is_function = name.startswith((".", "__")), name.endswith("()")
    owners = [np] * (not is_method) + [np.ndarray] * (not is_function)
    return [found for owner in owners if (found := vars(owner).get(name.strip(".()")))]


def _arrays_apart(e: Context, value: Value) -> Value:
    if isinstance(value, OneOf) and any(type(case) is np.ndarray for case in value.values):
        return Alternatives([(e.ir.op("eq", value.node, n), x) for n, x in enumerate(value.values)])
    return value


def known(e: Context, value: Value) -> Any:
    """An argument that decides a shape, such as an axis."""
    if isinstance(value, FlatSequence) and not value.is_unordered:
        items = [known(e, item) for _, item in in_order(e, value)]
        if all(there == 1 for there, _ in value.slots):
            return tuple(items) if issubclass(value.cls, tuple) else items
    elif isinstance(value, FlatArray) and value.present is None:
        if all(map(is_constant, items := items_in(e, value))):
            return np.array(items, value.dtype).reshape(value.shape)
    elif is_constant(value):
        return value
    raise NotFlat("an array whose shape depends on the state")


def ask_numpy(e: Context, function: Callable[..., Any], *args: Any, **named: Any) -> Any:
    """Call NumPy on real objects. If it raises, so would the rule."""
    try:
        with np.errstate(all="ignore"):
            return function(*args, **named)
    except Exception:
        e.fail()


def new_array(
    e: Context,
    items: Sequence[Value],
    shape: Shape,
    dtype: DType,
    present: list[Operand] | None = None,
    *,
    is_row_major: bool = False,
) -> FlatArray:
    if dtype.kind not in KINDS or (dtype.kind == "f" and dtype.itemsize > 8):
        raise NotFlat(f"an array of {dtype}; use ints, bools, floats or strings")
    if present is not None and all(there == 1 for there in present):
        present = None
    memory, places = e.new(FlatSequence(list, dense(items))), np.arange(prod(shape)).reshape(shape)
    return FlatArray(memory, places, dtype, present, is_row_major or len(shape) < 2)


def copy_of(e: Context, array: Any) -> FlatArray:
    """A real array as a virtual one that the rules may change."""
    if array.size > LONGEST:
        raise NotFlat(f"an array of more than {LONGEST} items")
    items, is_row_major = array.ravel().tolist(), array.flags.c_contiguous
    return new_array(e, items, array.shape, array.dtype, is_row_major=is_row_major)


def items_in(e: Context, array: FlatArray, places: Any = None) -> list[Value]:
    """Row by row, as Python's own ints, bools, floats or strings."""
    slots = e.read(array.memory).slots
    return [slots[at][1] for at in (array.places if places is None else places).ravel().tolist()]


def flags_of(array: FlatArray) -> list[Operand]:
    """For each item, whether it is there."""
    rows = [1] if array.present is None else array.present
    return [there for there in rows for _ in range(array.places.size // len(rows))]


def whole_array(e: Context, value: Value) -> FlatArray:
    if (array := as_array(e, value)).present is not None:
        raise NotFlat(VARYING)
    return array


def as_array(e: Context, value: Value, dtype: DType | None = None) -> FlatArray:
    """`np.asarray`, but for an array whose dtype stays as it is."""
    if isinstance(value, FlatArray):
        return value
    if type(value) is np.ndarray:
        (array := copy_of(e, value)).memory.born = None
        return array
    if is_a(value, tuple, list, range) and not special(value, "__getitem__"):
        return _stacked(e, value, dtype)
    if not (is_scalar(value) and is_a(value, int, float, str, np.generic)):
        raise NotFlat("an array that is made of something else than numbers or strings")
    item, own = _item_and_dtype(e, value)
    dtype = own if dtype is None else dtype
    return new_array(e, [stored(e, item, own, dtype)], (), dtype)


def _item_and_dtype(e: Context, scalar: Value) -> tuple[Value, DType]:
    if isinstance(scalar, Integer):
        dtype = np.dtype(class_of(scalar))
        e.fail_if(0 if scalar.is_bool else e.ir.is_outside(scalar.node, -(1 << 63), (1 << 63) - 1))
        return scalar, dtype
    possible = listed_cases(tabulate(e, lambda case: np.asarray(case).dtype.str, scalar))
    dtype, *others = map(np.dtype, possible)
    if others:
        raise NotFlat("an array whose dtype depends on the state; give it a dtype")
    return tabulate(e, _plain_item, scalar), dtype


def _plain_item(scalar: Any) -> Any:
    if isinstance(scalar, str) and str(scalar) != str.__str__(scalar):
        raise ValueError  # NumPy stores what `str` gives, and cuts it to a length that varies
    return np.asarray(scalar).item()


def _stacked(e: Context, rows: Value, dtype: DType | None) -> FlatArray:
    slots = [(e.settled(there), row) for there, row in in_order(e, as_sequence(e, rows))]
    if not (slots := [slot for slot in slots if slot[0] != 0]):
        return new_array(e, [], (0,), np.dtype(dtype))
    parts = [as_array(e, row, dtype) for _, row in slots]
    if len({part.shape for part in parts}) > 1 or any(part.present for part in parts):
        raise NotFlat("an array whose rows may differ in length")
    present = [there for there, _ in slots]
    if dtype is None or parts[0].shape:  # with no rows, NumPy would know neither dtype nor shape
        e.fail_if(e.ir.negated(e.ir.any(present)))
    if dtype is None:
        dtype = common_dtype(parts)
        _require_dtype(e, dtype, parts, present)
    items = [stored(e, x, part.dtype, dtype) for part in parts for x in items_in(e, part)]
    return new_array(e, items, (len(parts), *parts[0].shape), dtype, present, is_row_major=True)


def _require_dtype(e: Context, dtype: DType, rows: list[FlatArray], flags: list[Operand]) -> None:
    """Only the rows that are there have a say in the dtype."""
    pairs = list(zip(flags, rows, strict=True))
    certain = [row for there, row in pairs if there == 1]
    if not (certain and common_dtype(certain) == dtype):
        e.fail_if(e.ir.negated(e.ir.any(there for there, row in pairs if row.dtype == dtype)))


def common_dtype(arrays: Sequence[FlatArray]) -> DType:
    if len({array.dtype.kind == "U" for array in arrays}) > 1:
        raise NotFlat("an array of both numbers and strings")
    return np.result_type(*{array.dtype for array in arrays})


def fits(e: Context, item: Value, dtype: DType) -> bool:
    """Whether an item is an int that a dtype of ints holds in every case."""
    if not (is_integer(item) and dtype.kind in "iu"):
        return False
    number, limits = number_of(e, item), np.iinfo(dtype)
    return limits.min <= low_of(number) and high_of(number) <= limits.max


def converted(e: Context, item: Value, old: DType, new: DType) -> Value:
    """As by `astype`, which wraps."""
    if old == new or (old.kind != "b" and fits(e, item, new)):
        return item
    return tabulate(e, lambda each: np.array(each, old).astype(new).item(), item)


def stored(e: Context, item: Value, old: DType, new: DType) -> Value:
    """As by an assignment. Whether that wraps or raises depends on much, so those states fail."""
    if old == new or new.kind == "U" or (old.kind != "b" and fits(e, item, new)):
        return converted(e, item, old, new)
    return tabulate(e, lambda each: np.array(each, new).item(), item)


def as_result(e: Context, array: FlatArray) -> Value:
    """NumPy gives a scalar in place of an array that has no axes."""
    return array if array.shape else tabulate(e, array.dtype.type, *items_in(e, array))
