"""The operators as functions, and the built-ins for whole numbers."""

import operator
from collections.abc import Callable

from statespace.compiler.flat import comparisons, operators
from statespace.compiler.flat.comparisons import truth
from statespace.compiler.flat.containers import dense, sequence
from statespace.compiler.flat.context import Context
from statespace.compiler.flat.library.registry import HANDLERS, handles
from statespace.compiler.flat.native_calls import call_natively
from statespace.compiler.flat.scalars import narrowed, number_of
from statespace.compiler.flat.values import (
    NotFlat,
    Value,
    boolean,
    integer,
    is_constant,
    is_integer,
)
from statespace.compiler.ir.nodes import high_of, low_of

LONGEST_RANGE = 128


def _binary(symbol: str) -> Callable[..., Value]:
    return lambda e, a, b: operators.binary(e, symbol, a, b)


def _comparison(relation: str) -> Callable[..., Value]:
    return lambda e, a, b: comparisons.compare(e, relation, a, b)


HANDLERS |= {getattr(operator, f"__{name}__"): _binary(s) for s, name in operators.NAMES.items()}
HANDLERS |= {getattr(operator, name): _comparison(name) for name in comparisons.MIRRORED}
HANDLERS |= {
    operator.getitem: operators.subscript,
    operator.contains: comparisons.contains,
    operator.index: lambda e, value: integer(number_of(e, value)),
    operator.neg: lambda e, value: operators.unary(e, "neg", value),
    abs: lambda e, value: operators.unary(e, "abs", value),
    bool: lambda e, value=False: boolean(truth(e, value)),
}


@handles(int)
def _int(e: Context, *args: Value) -> Value:
    if len(args) == 1 and is_integer(args[0]):
        return integer(number_of(e, args[0]))
    return call_natively(e, int, list(args), {})


@handles(divmod)
def _divmod(e: Context, a: Value, b: Value) -> Value:
    if not (is_integer(a) and is_integer(b)):
        return call_natively(e, divmod, [a, b], {})
    return sequence(e, tuple, dense(operators.binary(e, symbol, a, b) for symbol in ("//", "%")))


@handles(int.bit_count)
def _bit_count(e: Context, number: Value) -> Value:
    return integer(e.ir.op("popcount", number_of(e, operators.unary(e, "abs", number))))


@handles(int.bit_length)
def _bit_length(e: Context, number: Value) -> Value:
    return integer(e.ir.op("bit_length", number_of(e, operators.unary(e, "abs", number))))


@handles(range)
def _range(e: Context, *args: Value) -> Value:
    start, stop, step = (0, args[0], 1) if len(args) == 1 else (*args, 1)[:3]
    if not (is_constant(step) and step in (1, -1)):
        return call_natively(e, range, list(args), {})
    ends = (narrowed(e, e.settled(number_of(e, end)), LONGEST_RANGE) for end in (start, stop))
    first, last = (e.ir.op("mul", end, step) for end in ends)
    if high_of(last) - low_of(first) > LONGEST_RANGE:
        raise NotFlat("a range that may be this long")
    numbers = range(low_of(first), high_of(last))
    inside = (e.ir.all([e.ir.op("lt", first, n + 1), e.ir.op("lt", n, last)]) for n in numbers)
    return sequence(e, range, zip(inside, (n * step for n in numbers), strict=True))
