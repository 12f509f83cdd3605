"""A Numba pass that reads narrow and unsigned numbers as words, as Python does.

Numba would subtract two bytes as unsigned numbers, so that 3 - 5 came out huge. Widening the arrays
instead would make a table of bytes eight times as large.
"""

from llvmlite import ir
from numba import types

from statespace.compiler.intrinsics import WORD, Builder, Typed, Values, intrinsic
from statespace.compiler.numba_private import (
    Context,
    Signature,
    impl_ret_borrowed,
    numba_ir,
    pipeline,
)

READS = ("getitem", "static_getitem", "pair_first")  # the last gives a loop its next item
CONSTANTS = numba_ir.Const, numba_ir.Global, numba_ir.FreeVar


def has_narrow_arrays(kind: types.Type) -> bool:
    """Whether a Numba type is, or holds, an array whose items need widening."""
    if isinstance(kind, types.BaseTuple):
        return any(map(has_narrow_arrays, kind))
    if not isinstance(kind, types.Array):
        return False
    return kind.dtype in (types.uint8, types.uint16, types.uint32, types.float32)


def _widen(typer: object, kind: types.Type) -> Typed:
    def emit(context: Context, builder: Builder, signature: Signature, args: Values) -> ir.Value:
        if kind == types.uint64:
            return args[0]  # the same bits
        value = context.cast(builder, args[0], kind, wide)
        return impl_ret_borrowed(context, builder, wide, value)

    if isinstance(kind, types.Integer):
        wide = WORD
    else:
        wide = types.float64 if kind == types.float32 else kind
    return wide(kind), emit


widen = intrinsic(_widen)


def widened(step: numba_ir.Stmt, scope: numba_ir.Scope) -> list[numba_ir.Stmt]:
    """The statement, followed by a call of `widen` if what it reads may not be a word."""
    value = step.value if isinstance(step, numba_ir.Assign) else None
    is_read = isinstance(value, numba_ir.Expr) and value.op in READS
    constant = value.value if value is not None and isinstance(value, CONSTANTS) else None
    if not (is_read or (type(constant) is int and constant >= 1 << 63)):
        return [step]
    place = step.loc
    read, function = scope.make_temp(place), scope.make_temp(place)
    return [
        numba_ir.Assign(step.value, read, place),
        numba_ir.Assign(numba_ir.Global("widen", widen, place), function, place),
        numba_ir.Assign(numba_ir.Expr.call(function, [read], (), place), step.target, place),
    ]


Widening = pipeline("widening", widened)
