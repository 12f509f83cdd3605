"""Machine instructions for compiled code: the functions of `bits`, and atomic access."""

from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.extending import intrinsic as _intrinsic

from statespace import bits
from statespace.compiler.numba_private import Context, Signature, array_over, cgutils

intrinsic: Callable[..., Any] = _intrinsic  # only compiled code can call what it gives
Builder: TypeAlias = ir.IRBuilder
Values: TypeAlias = list[ir.Value]
Typed: TypeAlias = tuple[Signature, Callable[..., ir.Value]] | None  # the second emits the code

WORD = types.int64
BYTE_POINTER = ir.IntType(8).as_pointer()
INT32 = ir.IntType(32)


def _wrap(typer: object, number: types.Type) -> Typed:
    return WORD(WORD), lambda context, builder, signature, args: args[0]


def _popcount(typer: object, word: types.Type) -> Typed:
    return WORD(WORD), lambda context, builder, signature, args: builder.ctpop(args[0])


def _lowest(typer: object, word: types.Type) -> Typed:
    def emit(context: Context, builder: Builder, signature: Signature, args: Values) -> ir.Value:
        return builder.cttz(args[0], cgutils.false_bit)

    return WORD(WORD), emit


def _bit_length(typer: object, word: types.Type) -> Typed:
    def emit(context: Context, builder: Builder, signature: Signature, args: Values) -> ir.Value:
        return builder.sub(args[0].type(64), builder.ctlz(args[0], cgutils.false_bit))

    return WORD(WORD), emit


def _shift_right(typer: object, word: types.Type, places: types.Type) -> Typed:
    return WORD(WORD, WORD), lambda context, builder, signature, args: builder.lshr(*args)


def _put(typer: object, words: types.BaseTuple, index: types.Type, word: types.Type) -> Typed:
    def emit(context: Context, builder: Builder, signature: Signature, args: Values) -> ir.Value:
        result, index, word = args  # selects keep the tuple in registers; indexing would not
        for at in range(len(words)):
            chosen = builder.icmp_signed("==", index, index.type(at))
            value = builder.select(chosen, word, builder.extract_value(result, at))
            result = builder.insert_value(result, value, at)
        return result

    uniform = types.UniTuple(WORD, len(words))
    return uniform(uniform, WORD, WORD), emit


def _scratch(typer: object, size: types.Type) -> Typed:
    if not isinstance(size, types.IntegerLiteral):
        return None

    def emit(context: Context, builder: Builder, signature: Signature, args: Values) -> ir.Value:
        room = cgutils.alloca_once(builder, ir.IntType(64), size=size.literal_value)
        cgutils.memset(builder, room, context.get_constant(WORD, 8 * size.literal_value), 0)
        return room

    return types.CPointer(WORD)(size), emit


def _scratch_array(typer: object, size: types.Type) -> Typed:
    """The same room, as an array: that knows its length, so its indices can be checked."""
    if not (typed := _scratch(typer, size)):
        return None
    kind = types.Array(WORD, 1, "C")

    def emit(context: Context, builder: Builder, signature: Signature, args: Values) -> ir.Value:
        room = typed[1](context, builder, signature, args)
        return array_over(context, builder, kind, room, size.literal_value)

    return kind(size), emit


def item_address(
    context: Context, builder: Builder, signature: Signature, args: Values
) -> ir.Value:
    """Where `array[index]` is, for an intrinsic whose first two arguments are those."""
    array = context.make_array(signature.args[0])(context, builder, args[0])
    return builder.gep(array.data, [args[1]])


def _load(typer: object, array: types.Array, index: types.Type) -> Typed:
    """Read `array[index]`, which another thread may be writing."""

    def emit(context: Context, builder: Builder, signature: Signature, args: Values) -> ir.Value:
        return builder.load_atomic(item_address(context, builder, signature, args), "acquire", 8)

    return WORD(array, WORD), emit


def _store(typer: object, array: types.Array, index: types.Type, word: types.Type) -> Typed:
    """Write `array[index]`; a thread that sees it also sees everything written before."""

    def emit(context: Context, builder: Builder, signature: Signature, args: Values) -> ir.Value:
        builder.store_atomic(args[2], item_address(context, builder, signature, args), "release", 8)
        return context.get_dummy_value()

    return types.void(array, WORD, WORD), emit


def _swap_if(
    typer: object, array: types.Array, index: types.Type, old: types.Type, new: types.Type
) -> Typed:
    """Replace `array[index]` if it still is `old`, and say whether it was."""

    def emit(context: Context, builder: Builder, signature: Signature, args: Values) -> ir.Value:
        address = item_address(context, builder, signature, args)
        outcome = builder.cmpxchg(address, args[2], args[3], "acq_rel", "acquire")
        return builder.extract_value(outcome, 1)

    return types.boolean(array, WORD, WORD, WORD), emit


def _prefetch(typer: object, array: types.Array, index: types.Type) -> Typed:
    def emit(context: Context, builder: Builder, signature: Signature, args: Values) -> ir.Value:
        kind = ir.FunctionType(ir.VoidType(), [BYTE_POINTER, INT32, INT32, INT32])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        address = builder.bitcast(item_address(context, builder, signature, args), BYTE_POINTER)
        builder.call(function, [address, INT32(0), INT32(3), INT32(1)])
        return context.get_dummy_value()

    return types.void(array, WORD), emit


bit_length = intrinsic(_bit_length)
atomic_load = intrinsic(_load)
atomic_store = intrinsic(_store)
swap_if = intrinsic(_swap_if)
scratch_array = intrinsic(prefer_literal=True)(_scratch_array)

TWINS: dict[object, object] = {
    bits.wrap: intrinsic(_wrap),
    bits.popcount: intrinsic(_popcount),
    bits.lowest: intrinsic(_lowest),
    bits.shift_right: intrinsic(_shift_right),
    bits.put: intrinsic(_put),
    bits.prefetch: intrinsic(_prefetch),
    bits.scratch: intrinsic(prefer_literal=True)(_scratch),
}
