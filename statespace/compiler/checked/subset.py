"""What checked rules may use: only that which is known to act as in Python, or is checked.

Numba compiles much more, such as sets, `try` and most of NumPy, with other results than Python's.
"""

import math
import operator
from collections.abc import Callable, Iterator

import numpy as np
from numba import types

from statespace.compiler import intrinsics
from statespace.compiler.numba_private import Signature, numba_ir
from statespace.compiler.widening import CONSTANTS, widen

TypeOf = Callable[[str], types.Type]

ON_SEQUENCES: set[object] = {len, enumerate, zip, min, max, sum, any, all, widen}
ON_SEQUENCES |= {*intrinsics.TWINS.values(), intrinsics.scratch_array}
ON_OTHERS: set[object] = {range, slice, int, float, bool, abs, divmod, pow, round, list, tuple}
ON_OTHERS |= {math.floor, math.ceil, math.trunc, math.fabs, math.sqrt, math.gcd}
ON_OTHERS |= {math.exp, math.log, math.log2, math.isinf, math.isnan}
ON_OTHERS |= {"list.append", "list.pop"}
# Python's own numbers act like NumPy's of these types, as long as they fit.
PLAIN_NUMBERS = np.dtype(np.int64), np.dtype(np.float64)


def callee(kind: types.Type) -> object:
    """The function that a variable of this type holds, unless it is one of the rules' own."""
    return kind.typing_key if isinstance(kind, types.Function | types.BoundFunction) else None


def holds_buffer(kind: types.Type) -> bool:
    """Whether a type is, or holds, an array that rules may write to: `out`, or a `scratch`."""
    if isinstance(kind, types.BaseTuple):
        return any(map(holds_buffer, kind))
    if isinstance(kind, types.Optional):
        return holds_buffer(kind.type)
    if isinstance(kind, types.List):
        return holds_buffer(kind.dtype)
    return isinstance(kind, types.Array) and kind.mutable


def objections(step: numba_ir.Stmt, signature: Signature | None, type_of: TypeOf) -> Iterator[str]:
    """What cannot be checked in a statement. `signature` is that of its operator or call."""
    if isinstance(step, numba_ir.Return) and holds_buffer(type_of(step.value.name)):
        yield "returning bits.scratch or the buffer of moves"
    if isinstance(step, numba_ir.SetItem | numba_ir.StaticSetItem):
        assert signature
        if not _is_position(signature.args[1]):
            yield "assigning to several items at once"
    if not isinstance(step, numba_ir.Assign):
        return
    value, result = step.value, type_of(step.target.name)
    if isinstance(result, types.Set | types.DictType | types.LiteralStrKeyDict):
        yield "a set or a dict"
    if isinstance(value, CONSTANTS):
        yield from _numpy_constants(value.value)
    elif isinstance(value, numba_ir.Expr):
        yield from _expression(value, signature, type_of)


def _expression(
    value: numba_ir.Expr, signature: Signature | None, type_of: TypeOf
) -> Iterator[str]:
    given: tuple[types.Type, ...] = signature.args if signature else ()
    has_array = any(isinstance(kind, types.Array) for kind in given)
    if value.op == "getattr":
        owner = type_of(value.value.name)
        if isinstance(owner, types.Module):
            yield from _numpy_constants(getattr(owner.pymod, value.attr))
    elif value.op in ("getitem", "static_getitem") and has_array:
        array, index = given
        if not (_is_position(index) or isinstance(index, types.SliceType)):
            yield "an index that is not an int"
        elif array.mutable and isinstance(index, types.SliceType):
            yield "a slice of a buffer, which in Python is a copy,"
    elif value.op in ("unary", "binop", "inplace_binop"):
        if has_array and value.fn is not operator.contains:
            yield "an operator on a whole list or array"
        if value.fn is operator.invert and isinstance(given[0], types.Boolean):
            yield "~ on a bool"
    elif value.op == "call":
        assert signature
        kind, result = type_of(value.func.name), signature.return_type
        if not _may_call(kind, given[: len(value.args)], result):
            function = callee(kind) or getattr(
                kind, "instance_type", getattr(kind, "dispatcher", kind)
            )
            name = getattr(function, "__name__", function)
            yield "try" if "try_block" in str(name) else f"this call of {name}"


def _may_call(kind: types.Type, given: tuple[types.Type, ...], result: types.Type) -> bool:
    if isinstance(kind, types.Dispatcher):  # Numba compiles some lambdas by itself, unchecked
        return bool(getattr(kind.dispatcher.py_func, "is_checked", False))
    if isinstance(kind, types.RecursiveCall | types.NamedTupleClass | types.ExceptionClass):
        return True
    function, has_array = callee(kind), any(isinstance(each, types.Array) for each in given)
    if hasattr(function, "ufunc"):  # made by `numba.vectorize`: Python runs the same machine code
        return result in (types.int64, types.float64)
    if function is sum:
        return len(given) == 1 and isinstance(given[0].dtype, types.Integer | types.Boolean)
    if function is round or function is math.log:
        return len(given) == 1
    return function in ON_SEQUENCES or (function in ON_OTHERS and not has_array)


def _is_position(kind: types.Type) -> bool:
    if isinstance(kind, types.BaseTuple):
        return all(isinstance(part, types.Integer) for part in kind)
    return isinstance(kind, types.Integer)


def _numpy_constants(constant: object) -> Iterator[str]:
    """Python reads `data` as ints, but a global array as NumPy's numbers, which wrap."""
    if isinstance(constant, tuple):
        for item in constant:
            yield from _numpy_constants(item)
    elif isinstance(constant, np.ndarray | np.generic) and constant.dtype not in PLAIN_NUMBERS:
        yield f"NumPy's {constant.dtype} outside of data"
