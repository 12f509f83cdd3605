"""Vector instructions on 64 weights, one for each bit of a word. They are 32-bit floats."""

from llvmlite import ir
from numba import types

from statespace.compiler.intrinsics import (
    INT32,
    WORD,
    Builder,
    Typed,
    Values,
    intrinsic,
    item_address,
)
from statespace.compiler.numba_private import Context, Signature

LANES = 64


def _ints(numbers: list[int]) -> ir.Constant:
    return ir.Constant(ir.VectorType(INT32, len(numbers)), numbers)


def _spread(builder: Builder, value: ir.Value, kind: ir.VectorType, lanes: list[int]) -> ir.Value:
    vector = builder.bitcast(value, kind)
    return builder.shuffle_vector(vector, vector, _ints(lanes))


def _where_set(builder: Builder, word: ir.Value, floats: ir.Value) -> ir.Value:
    """The floats, with 0 in each lane whose bit is clear."""
    halves = _spread(builder, word, ir.VectorType(INT32, 2), [at // 32 for at in range(LANES)])
    bits = builder.and_(halves, _ints([1 << at % 32 for at in range(LANES)]))
    return builder.select(
        builder.icmp_unsigned("!=", bits, bits.type(None)), floats, floats.type(None)
    )


def _place(context: Context, builder: Builder, signature: Signature, args: Values) -> ir.Value:
    kind = ir.VectorType(ir.FloatType(), LANES)
    return builder.bitcast(item_address(context, builder, signature, args), kind.as_pointer())


@intrinsic
def masked_sum(typer: object, weights: types.Array, first: types.Type, word: types.Type) -> Typed:
    """The sum of `weights[first + bit]` over the set bits of a word."""

    def emit(context: Context, builder: Builder, signature: Signature, args: Values) -> ir.Value:
        place = _place(context, builder, signature, args)
        terms = _where_set(builder, args[2], builder.load(place, align=4))
        while half := terms.type.count // 2:
            parts = (_ints([*range(start, start + half)]) for start in (0, half))
            terms = builder.fadd(*(builder.shuffle_vector(terms, terms, part) for part in parts))
        return builder.extract_element(terms, INT32(0))

    return types.float32(weights, WORD, WORD), emit


@intrinsic
def masked_add(
    typer: object, weights: types.Array, first: types.Type, word: types.Type, step: types.Type
) -> Typed:
    """Add `step` to `weights[first + bit]` for each set bit of a word."""

    def emit(context: Context, builder: Builder, signature: Signature, args: Values) -> ir.Value:
        place = _place(context, builder, signature, args)
        steps = _spread(builder, args[3], ir.VectorType(ir.FloatType(), 1), [0] * LANES)
        total = builder.fadd(builder.load(place, align=4), _where_set(builder, args[2], steps))
        builder.store(total, place, align=4)
        return context.get_dummy_value()

    return types.void(weights, WORD, WORD, types.float32), emit
