"""Numba's step from typed statements to LLVM, with a check wherever the result could be wrong."""

import math
import operator
from collections.abc import Iterable, Iterator

from llvmlite import ir
from numba import types

from statespace import bits
from statespace.compiler import intrinsics
from statespace.compiler.checked import subset
from statespace.compiler.checked.arithmetic import (
    CARRY_OVERFLOW,
    MAY_OVERFLOW,
    NO,
    TOO_WIDE,
    WORD,
    Arithmetic,
    Int,
)
from statespace.compiler.checked.statements import (
    StatementReader,
    has_no_value,
    is_copy,
    spread,
    subscript_in,
)
from statespace.compiler.numba_private import cgutils, numba_ir, pipeline
from statespace.compiler.widening import widen, widened
from statespace.core.errors import OutOfRange

EXACT_IN_A_FLOAT = 1 << 53
PUT, SHIFT_RIGHT = intrinsics.TWINS[bits.put], intrinsics.TWINS[bits.shift_right]
# The argument of each of these functions of which only the low 64 bits count.
WRAPPED = {intrinsics.TWINS[helper]: 0 for helper in (bits.wrap, bits.popcount, bits.lowest)}
WRAPPED |= {SHIFT_RIGHT: 0, PUT: 2}


class CheckedLowering(StatementReader):
    """Two bits may go with a variable: that it overflowed, and that it has no value yet.

    The bits stay within a function, so what is passed, returned or stored must have neither.
    """

    def init(self) -> None:
        super().init()
        self._unchecked_cast, self.context.cast = self.context.cast, self._cast

    def pre_lower(self) -> None:
        super().pre_lower()
        blocks = self.blocks.values()
        steps = [step for block in blocks for step in block.find_insts(numba_ir.Assign)]
        overflowing = spread(steps, self._may_overflow, self._carries_overflow)
        self._overflowed = self._new_bits(name for name in overflowing if self._is_word(name))
        self._unbound = self._new_bits(spread(steps, has_no_value, is_copy))
        self._arithmetic = Arithmetic(self.builder, self._fail_if)

    def lower_inst(self, step: numba_ir.Stmt) -> None:
        value = step.value if isinstance(step, numba_ir.Assign) else step
        signature = self._signature(value)
        for objection in subset.objections(step, signature, self.typeof):
            self._refuse(objection)
        self._check_bound(step)
        if isinstance(step, numba_ir.Assign):
            if self._is_word(step.target.name) and (number := self._int_of(value)):
                return self._assign(step.target.name, number)
            if (truth := self._equality(value)) is not None:
                kind = self.typeof(step.target.name)
                truth = self.context.cast(self.builder, truth, types.boolean, kind)
                return self._assign(step.target.name, Int(truth))
        self._check_operands(value)
        positions = self._positions(*subscript) if (subscript := subscript_in(value)) else []
        if isinstance(step, numba_ir.Assign):
            result = self._result_of(step, positions)
            self._check_result(value, result)
            self._assign(step.target.name, Int(result))
        else:
            super().lower_inst(step)

    # Failing

    def _fail_if(self, condition: ir.Value, cause: str) -> None:
        with cgutils.if_unlikely(self.builder, condition):
            self.return_exception(OutOfRange, (f"{self._place()}: {cause}",))

    def _fail_outside(self, word: ir.Value, first: ir.Value, count: ir.Value, cause: str) -> None:
        """Fail unless the word is one of `count` numbers from `first` on."""
        builder = self.builder
        self._fail_if(builder.icmp_unsigned(">=", builder.sub(word, first), count), cause)

    # The bits beside variables

    def _new_bits(self, names: Iterable[str]) -> dict[str, ir.Value]:
        return {name: cgutils.alloca_once_value(self.builder, NO) for name in sorted(names)}

    def _may_overflow(self, value: object) -> bool:
        function = self._function(value)
        if function is widen:
            return bool(self._signature(value).args[0] == types.uint64)
        return function in MAY_OVERFLOW

    def _carries_overflow(self, value: object) -> bool:
        return is_copy(value) or self._function(value) in CARRY_OVERFLOW | {widen}

    def _assign(self, name: str, number: Int) -> None:
        self.storevar(number.low, name)
        if name in self._overflowed:
            self.builder.store(number.overflowed, self._overflowed[name])

    def _check_bound(self, step: numba_ir.Stmt) -> None:
        """Numba reads a variable that has no value as 0. It copies those where paths meet."""
        builder, unbound = self.builder, self._unbound
        value = step.value if isinstance(step, numba_ir.Assign) else step
        is_unbound = NO.type(has_no_value(value))
        for name in self._operands(value):
            if name in unbound and is_copy(value):
                is_unbound = builder.load(unbound[name])
            elif name in unbound:
                self._fail_if(builder.load(unbound[name]), "a variable has no value yet")
        if isinstance(step, numba_ir.Assign) and step.target.name in unbound:
            builder.store(is_unbound, unbound[step.target.name])

    def _value(self, name: str, kind: types.Type = types.int64) -> ir.Value:
        return self.context.cast(self.builder, self.loadvar(name), self.typeof(name), kind)

    def _int(self, name: str) -> Int:
        bit = self._overflowed.get(name)
        return Int(self._value(name), NO if bit is None else self.builder.load(bit))

    # Operations on ints that may have overflowed

    def _int_of(self, value: numba_ir.Inst) -> Int | None:
        """The result of an expression on ints, or None for one that Numba is to work out."""
        function, names = self._function(value), self._operands(value)
        if is_copy(value):
            return self._int(value.name) if self._is_word(value.name) else None
        if not self._on_ints(value):
            return None
        if function is widen and self._may_overflow(value):
            word = self.loadvar(names[0])
            return Int(word, self.builder.icmp_signed("<", word, WORD(0)))
        if function is widen:
            return self._int(names[0])
        operate = self._arithmetic.operators.get(function)
        return operate(*map(self._int, names)) if operate else None

    def _equality(self, value: numba_ir.Inst) -> ir.Value | None:
        """The result of `==`, `!=`, `not` or a test for truth, on an int that may overflow."""
        function, names = self._function(value), self._operands(value)
        if function not in (operator.eq, operator.not_, operator.ne, bool):
            return None
        if not (self._on_ints(value) and self._overflowed.keys() & names):
            return None
        one, other, *_ = *map(self._int, names), Int(WORD(0))
        is_equal = self._arithmetic.equal(one, other)
        return is_equal if function in (operator.eq, operator.not_) else self.builder.not_(is_equal)

    # Checks around all that Numba works out

    def _result_of(self, step: numba_ir.Assign, positions: list[ir.Value]) -> ir.Value:
        kind = self.typeof(step.target.name)
        if len(positions) == 1 and _is_vector(self.typeof(name := step.value.value.name)):
            # With an unsigned index, Numba does not look again whether it counts from the end.
            array = self.typeof(name)
            read = self.context.get_function(operator.getitem, array.dtype(array, types.uint64))
            item = read(self.builder, [self.loadvar(name), *positions])
            return self.context.cast(self.builder, item, array.dtype, kind)
        if self._function(step.value) in (pow, operator.pow) and kind == types.float64:
            # Numba would multiply, which rounds otherwise than Python does.
            power = self.context.get_function(math.pow, kind(kind, kind))
            return power(self.builder, [self._value(n, kind) for n in self._operands(step.value)])
        return self.lower_assign(kind, step)

    def _check_operands(self, value: numba_ir.Inst) -> None:
        function, names = self._function(value), self._operands(value)
        for at, name in enumerate(names):
            if name in self._overflowed and WRAPPED.get(function) != at:
                self._arithmetic.exact(self._int(name))
        if function is PUT:
            count = WORD(len(self.typeof(names[0])))
            self._fail_outside(self._value(names[1]), WORD(0), count, "an index is out of range")
        elif function is SHIFT_RIGHT:
            cause = "bits.shift_right takes 0 to 63 places"
            self._fail_outside(self._value(names[1]), WORD(0), WORD(64), cause)
        elif function is intrinsics.scratch_array:
            self._check_room_is_free(value)
        elif function is sum:
            self._check_sum(names[0])
        elif function is divmod and self._on_ints(value):
            self._arithmetic.check_division(*map(self._value, names))
        elif function in (range, enumerate, math.gcd) and len(names) > 1:
            for name in filter(self._is_word, names):  # Numba adds and subtracts these unchecked
                self._fail_outside(self._value(name), WORD(-1 << 62), WORD(-1 << 63), TOO_WIDE)
        elif function in self._arithmetic.operators and self._on_ints(value):
            is_logic = function in (operator.and_, operator.or_, operator.xor)
            if not (is_logic and self._signature(value).return_type == types.boolean):
                self._refuse("arithmetic whose result is not a signed word")

    def _positions(self, container: str, index: str) -> list[ir.Value]:
        """Check an index, and give each of its numbers as counted from the start."""
        builder, kind, index_kind = self.builder, self.typeof(container), self.typeof(index)
        if isinstance(kind, types.Optional):
            kind = kind.type
        if isinstance(index_kind, types.SliceType):
            return []
        if isinstance(kind, types.Array):
            array = self.context.make_array(kind)(
                self.context, builder, self._value(container, kind)
            )
            lengths = cgutils.unpack_tuple(builder, array.shape)
        elif isinstance(kind, types.BaseTuple | types.List):
            length = self.context.get_function(len, types.intp(kind))
            lengths = [length(builder, [self._value(container, kind)])]
        else:
            self._refuse("an index into this")
        if isinstance(index_kind, types.BaseTuple):
            words = self._value(index, types.UniTuple(types.int64, len(index_kind)))
            positions = cgutils.unpack_tuple(builder, words)
        else:
            positions = [self._value(index)]
        return list(map(self._position, positions, lengths))

    def _position(self, index: ir.Value, length: ir.Value) -> ir.Value:
        """Few indices count from the end, so the others get by with one comparison."""
        builder = self.builder
        position = cgutils.alloca_once_value(builder, index)
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, length)):
            self._fail_outside(index, builder.neg(length), length, "an index is out of range")
            builder.store(builder.add(index, length), position)
        return builder.load(position)

    def _check_sum(self, items: str) -> None:
        signature = types.boolean(self.typeof(items))
        given = [self.loadvar(items)]
        is_large = self.context.compile_internal(self.builder, _has_large_sum, signature, given)
        self._fail_if(is_large, TOO_WIDE)

    def _check_room_is_free(self, call: numba_ir.Expr) -> None:
        """Each pass of a loop gets the same room from `scratch`, so none may keep it."""
        lifetime = self.func_ir.variable_lifetime
        for loop in lifetime.cfg.loops().values():
            blocks = [self.blocks[label] for label in loop.body]
            steps = [step for block in blocks for step in block.find_insts(numba_ir.Assign)]
            kept = lifetime.livemap[loop.header] & {step.target.name for step in steps}
            is_inside = any(step.value is call for step in steps)
            if is_inside and any(subset.holds_buffer(self.typeof(name)) for name in kept):
                self._refuse("bits.scratch that is kept from one pass of a loop to the next")

    def _check_result(self, value: numba_ir.Inst, result: ir.Value) -> None:
        """Numba may hold one of Python's ints in a float, which is exact only while it is small.

        And it gives infinity or NaN where Python raises an error.
        """
        function, signature = self._function(value), self._signature(value)
        if function in (None, min, max, widen) or result.type != ir.DoubleType():
            if function and signature.return_type == types.int64:  # such as `int` and `round`
                for operand in self._floats(value):
                    self._fail_if(self._is_large(operand), "a float is too large for an int")
            return
        builder, has_grown = self.builder, self._is_large(result)
        if function in (operator.add, operator.sub, operator.neg):  # infinity may stay infinite
            for operand in self._floats(value):
                is_finite = builder.fcmp_ordered("<", self._size(operand), operand.type(math.inf))
                has_grown = builder.and_(has_grown, is_finite)
        self._fail_if(has_grown, "a float is too large to be exact, or is no number")

    def _floats(self, value: numba_ir.Inst) -> Iterator[ir.Value]:
        for name in self._operands(value):
            if isinstance(self.typeof(name), types.Float):
                yield self._value(name, types.float64)

    def _size(self, number: ir.Value) -> ir.Value:
        return self.builder.call(
            self.module.declare_intrinsic("llvm.fabs", [number.type]), [number]
        )

    def _is_large(self, number: ir.Value) -> ir.Value:
        return self.builder.fcmp_unordered(">=", self._size(number), number.type(EXACT_IN_A_FLOAT))

    def _cast(
        self, builder: ir.IRBuilder, value: ir.Value, source: types.Type, target: types.Type
    ) -> ir.Value:
        """Numba converts numbers wherever types meet. None may change on the way."""
        result = self._unchecked_cast(builder, value, source, target)
        source, target = types.unliteral(source), types.unliteral(target)
        if builder is not self.builder or source == target:  # the first is Numba's own library
            return result
        if isinstance(source, types.Float) and isinstance(target, types.Integer):
            self._fail_if(self._is_large(value), "a float is too large for an int")
            back = builder.sitofp(result, value.type)
            self._fail_if(builder.fcmp_unordered("!=", back, value), "a float stands for an int")
        elif isinstance(source, types.Integer) and target == types.float64:
            self._fail_if(self._is_large(result), "an int is too large to be exact as a float")
        elif isinstance(source, types.Integer) and isinstance(target, types.Integer):
            if source == types.uint64 or (source.signed and not target.signed):
                self._fail_if(builder.icmp_signed("<", value, value.type(0)), TOO_WIDE)
            if target.bitwidth < source.bitwidth:
                back = self._unchecked_cast(builder, result, target, source)
                self._fail_if(builder.icmp_signed("!=", back, value), f"a number is no {target}")
        return result


def _is_vector(kind: types.Type) -> bool:
    return isinstance(kind, types.Array) and kind.ndim == 1


def _has_large_sum(items: Iterable[int]) -> bool:
    total = 0.0
    for item in items:
        total += float(item)
    return abs(total) >= 2.0**62


Checking = pipeline("checking", widened, CheckedLowering)
