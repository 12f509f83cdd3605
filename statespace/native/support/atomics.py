"""Counters of any width that threads share, for kernels."""

from llvmlite import ir
from numba import types

from statespace.compiler.intrinsics import WORD, Builder, Typed, Values, intrinsic, item_address
from statespace.compiler.numba_private import Context, Signature


@intrinsic
def fetch_add(typer: object, array: types.Array, index: types.Type, amount: types.Type) -> Typed:
    """Add to `array[index]`, and return what it was."""

    def emit(context: Context, builder: Builder, signature: Signature, args: Values) -> ir.Value:
        operand = context.cast(builder, args[2], WORD, array.dtype)
        address = item_address(context, builder, signature, args)
        old = builder.atomic_rmw("add", address, operand, "monotonic")
        return context.cast(builder, old, array.dtype, WORD)

    return WORD(array, WORD, WORD), emit


@intrinsic
def fetch_swap(
    typer: object, array: types.Array, index: types.Type, old: types.Type, new: types.Type
) -> Typed:
    """Replace `array[index]` if it still is `old`. Either way, return what it was."""

    def emit(context: Context, builder: Builder, signature: Signature, args: Values) -> ir.Value:
        operands = (context.cast(builder, word, WORD, array.dtype) for word in args[2:])
        address = item_address(context, builder, signature, args)
        outcome = builder.cmpxchg(address, *operands, "monotonic")
        return context.cast(builder, builder.extract_value(outcome, 0), array.dtype, WORD)

    return WORD(array, WORD, WORD, WORD), emit


@intrinsic
def set_bits(typer: object, array: types.Array, index: types.Type, bits: types.Type) -> Typed:
    """`array[index] |= bits`, in an array of words."""

    def emit(context: Context, builder: Builder, signature: Signature, args: Values) -> ir.Value:
        address = item_address(context, builder, signature, args)
        builder.atomic_rmw("or", address, args[2], "monotonic")
        return context.get_dummy_value()

    return types.void(array, WORD, WORD), emit
