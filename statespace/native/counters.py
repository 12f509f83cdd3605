"""Counters of any width that threads share, for kernels."""

from typing import Any

from statespace.compiler.intrinsics import WORD, Typed, intrinsic


def _updating(operation: str, array: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cell = builder.gep(context.make_array(array)(context, builder, args[0]).data, [args[1]])
        operand = context.cast(builder, args[2], WORD, array.dtype)
        old = builder.atomic_rmw(operation, cell, operand, "monotonic")
        return context.cast(builder, old, array.dtype, WORD)

    return WORD(array, WORD, WORD), emit


@intrinsic
def fetch_add(typer: Any, array: Any, index: Any, amount: Any) -> Typed:
    """Add to `array[index]`, and return what it was."""
    return _updating("add", array)


@intrinsic
def fetch_min(typer: Any, array: Any, index: Any, limit: Any) -> Typed:
    """Lower the signed `array[index]` to at most `limit`, and return what it was."""
    return _updating("min", array)
