"""The keys of several children at once, without making any of them.

A key is the sum of a weight for each token's place, be it an index into a table or a hash. So the
keys of all children are a sum of rows, one for each token, with a lane for each operator.
"""

from llvmlite import ir
from numba import types

from statespace.compiler.intrinsics import WORD, Builder, Typed, Values, intrinsic
from statespace.compiler.numba_private import Context, Signature, cgutils
from statespace.native.factored.tokens import LANES


@intrinsic
def sum_lanes(
    typer: object,
    out: types.Type,
    rows: types.Type,
    lane: types.Type,
    members: types.Type,
    state: types.Type,
) -> Typed:
    """In vector instructions:

    out[:LANES] = sum(rows[row + state[token], lane : lane + LANES] for token, row in members)
    """

    def emit(context: Context, builder: Builder, signature: Signature, args: Values) -> ir.Value:
        out, rows, members, state = (
            context.make_array(signature.args[at])(context, builder, args[at])
            for at in (0, 1, 3, 4)
        )
        word = ir.IntType(64)
        vector, width = ir.VectorType(word, LANES), builder.extract_value(rows.shape, 1)
        total = cgutils.alloca_once_value(builder, vector(None))
        with cgutils.for_range(builder, builder.extract_value(members.shape, 0)) as loop:
            member = builder.gep(members.data, [builder.shl(loop.index, word(1))])
            token, row = builder.load(member), builder.load(builder.gep(member, [word(1)]))
            fact = builder.zext(builder.load(builder.gep(state.data, [token])), word)
            at = builder.add(builder.mul(builder.add(row, fact), width), args[2])
            address = builder.bitcast(builder.gep(rows.data, [at]), vector.as_pointer())
            builder.store(builder.add(builder.load(total), builder.load(address, align=8)), total)
        builder.store(builder.load(total), builder.bitcast(out.data, vector.as_pointer()), align=8)
        return context.get_dummy_value()

    return types.void(out, rows, WORD, members, state), emit
