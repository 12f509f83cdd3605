"""Words and vectors at any place in an array of bytes, for kernels. The lowest byte comes first."""

from llvmlite import ir
from numba import types

from statespace.compiler.intrinsics import WORD, Builder, Typed, Values, intrinsic, item_address
from statespace.compiler.numba_private import Context, Signature

VECTOR = 16  # bytes


def _pointer(
    context: Context, builder: Builder, signature: Signature, args: Values, kind: ir.Type
) -> ir.Value:
    return builder.bitcast(item_address(context, builder, signature, args), kind.as_pointer())


@intrinsic
def read_word(typer: object, array: types.Type, place: types.Type) -> Typed:
    def emit(context: Context, builder: Builder, signature: Signature, args: Values) -> ir.Value:
        return builder.load(_pointer(context, builder, signature, args, ir.IntType(64)), align=1)

    return WORD(array, WORD), emit


@intrinsic
def write_word(typer: object, array: types.Type, place: types.Type, word: types.Type) -> Typed:
    def emit(context: Context, builder: Builder, signature: Signature, args: Values) -> ir.Value:
        builder.store(args[2], _pointer(context, builder, signature, args, ir.IntType(64)), align=1)
        return context.get_dummy_value()

    return types.void(array, WORD, WORD), emit


@intrinsic
def equal_bytes(typer: object, array: types.Type, place: types.Type, word: types.Type) -> Typed:
    """A bit for each of the `VECTOR` bytes from this place on that equals the word's lowest."""

    def emit(context: Context, builder: Builder, signature: Signature, args: Values) -> ir.Value:
        byte, lane = ir.IntType(8), ir.IntType(32)
        vector = ir.VectorType(byte, VECTOR)
        found = builder.load(_pointer(context, builder, signature, args, vector), align=1)
        one = builder.insert_element(vector(None), builder.trunc(args[2], byte), lane(0))
        wanted = builder.shuffle_vector(one, one, ir.VectorType(lane, VECTOR)([0] * VECTOR))
        bits = builder.bitcast(builder.icmp_unsigned("==", found, wanted), ir.IntType(VECTOR))
        return builder.zext(bits, ir.IntType(64))

    return WORD(array, WORD, WORD), emit
