"""Counters of any width that threads share, for kernels."""

from typing import Any

from numba import types

from statespace.compiler.intrinsics import WORD, Typed, intrinsic


def _cell(context: Any, builder: Any, array: Any, args: Any) -> Any:
    return builder.gep(context.make_array(array)(context, builder, args[0]).data, [args[1]])


@intrinsic
def fetch_add(typer: Any, array: Any, index: Any, amount: Any) -> Typed:
    """Add to `array[index]`, and return what it was."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        operand = context.cast(builder, args[2], WORD, array.dtype)
        old = builder.atomic_rmw("add", _cell(context, builder, array, args), operand, "monotonic")
        return context.cast(builder, old, array.dtype, WORD)

    return WORD(array, WORD, WORD), emit


@intrinsic
def fetch_swap(typer: Any, array: Any, index: Any, old: Any, new: Any) -> Typed:
    """Replace `array[index]` if it still is `old`. Either way, return what it was."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        operands = (context.cast(builder, word, WORD, array.dtype) for word in args[2:])
        outcome = builder.cmpxchg(_cell(context, builder, array, args), *operands, "monotonic")
        return context.cast(builder, builder.extract_value(outcome, 0), array.dtype, WORD)

    return WORD(array, WORD, WORD, WORD), emit


@intrinsic
def set_bits(typer: Any, array: Any, index: Any, bits: Any) -> Typed:
    """`array[index] |= bits`, in an array of words."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.atomic_rmw("or", _cell(context, builder, array, args), args[2], "monotonic")
        return context.get_dummy_value()

    return types.void(array, WORD, WORD), emit
