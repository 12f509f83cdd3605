"""Python's operators on ints, as LLVM instructions on words.

The low 64 bits of a sum, a product or a bitwise result depend only on the low 64 bits of the
operands. So an overflow does no harm yet: it is noted beside the word, and `bits.wrap` or a mask
may still discard it. Only an operation that needs the whole number fails. Where no such operation
follows, LLVM drops the note, and the arithmetic costs what it costs unchecked.
"""

import operator
from collections.abc import Callable
from typing import NamedTuple

from llvmlite import ir

from statespace.compiler.numba_private import cgutils

WORD = ir.IntType(64)
NO = ir.IntType(1)(0)
LEAST = WORD(-1 << 63)

TOO_WIDE = "a number needs more than 64 bits; if it is meant to wrap, pass it through bits.wrap"

# An operand that overflowed can make the result of these overflow, and need not stop the search.
CARRY_OVERFLOW = {operator.and_, operator.or_, operator.xor, operator.invert, operator.pos}
# The result of these can overflow by itself.
MAY_OVERFLOW = {operator.add, operator.sub, operator.mul, operator.neg, operator.lshift}
MAY_OVERFLOW |= {operator.pow, pow, abs}


class Int(NamedTuple):
    """One of Python's ints."""

    low: ir.Value  # its low 64 bits
    overflowed: ir.Value = NO  # unless this is set, the int is just `low`, read as signed


class Arithmetic:
    """Emits operators. `fail_if` emits a test of a condition, and is told what that means."""

    def __init__(self, builder: ir.IRBuilder, fail_if: Callable[[ir.Value, str], None]) -> None:
        self._builder, self._fail_if = builder, fail_if
        self.operators: dict[object, Callable[..., Int]] = {
            operator.add: self._add,
            operator.sub: self._subtract,
            operator.mul: self._multiply,
            operator.floordiv: self._divide,
            operator.mod: self._modulo,
            operator.pow: self._power,
            operator.lshift: self._shift_left,
            operator.rshift: self._shift_right,
            operator.and_: self._and,
            operator.or_: lambda a, b: Int(builder.or_(a.low, b.low), self._either(a, b)),
            operator.xor: lambda a, b: Int(builder.xor(a.low, b.low), self._either(a, b)),
            operator.invert: lambda a: Int(builder.not_(a.low), a.overflowed),
            operator.neg: lambda a: self._subtract(Int(WORD(0)), a),
            operator.pos: lambda a: a,
            abs: self._absolute,
            pow: self._power,
        }

    def exact(self, number: Int) -> ir.Value:
        """The word, for a use that needs the whole number."""
        if number.overflowed is not NO:
            self._fail_if(number.overflowed, TOO_WIDE)
        return number.low

    def equal(self, a: Int, b: Int) -> ir.Value:
        """Ints that differ in their low bits differ, whether or not they overflowed."""
        alike = self._builder.icmp_signed("==", a.low, b.low)
        self._fail_if(self._builder.and_(alike, self._either(a, b)), TOO_WIDE)
        return alike

    def check_division(self, a: ir.Value, b: ir.Value) -> None:
        builder = self._builder
        self._fail_if(self._is(b, "==", 0), "division by zero")
        is_least = builder.icmp_signed("==", a, LEAST)
        self._fail_if(builder.and_(is_least, self._is(b, "==", -1)), TOO_WIDE)

    def _is(self, word: ir.Value, relation: str, constant: int) -> ir.Value:
        return self._builder.icmp_signed(relation, word, WORD(constant))

    def _either(self, a: Int, b: Int) -> ir.Value:
        return self._builder.or_(a.overflowed, b.overflowed)

    def _from_pair(self, pair: ir.Value, a: Int, b: Int) -> Int:
        low, overflowed = (self._builder.extract_value(pair, at) for at in (0, 1))
        return Int(low, self._builder.or_(overflowed, self._either(a, b)))

    def _add(self, a: Int, b: Int) -> Int:
        return self._from_pair(self._builder.sadd_with_overflow(a.low, b.low), a, b)

    def _subtract(self, a: Int, b: Int) -> Int:
        return self._from_pair(self._builder.ssub_with_overflow(a.low, b.low), a, b)

    def _multiply(self, a: Int, b: Int) -> Int:
        return self._from_pair(self._builder.smul_with_overflow(a.low, b.low), a, b)

    def _absolute(self, a: Int) -> Int:
        builder, word = self._builder, self.exact(a)
        size = builder.select(self._is(word, "<", 0), builder.neg(word), word)
        return Int(size, self._is(size, "<", 0))

    def _and(self, a: Int, b: Int) -> Int:
        """A word that is not negative has no bits above the lowest 63, and masks them off."""
        builder = self._builder
        one, other = (builder.or_(x.overflowed, self._is(x.low, "<", 0)) for x in (a, b))
        has_high_bits = builder.and_(one, other)
        return Int(builder.and_(a.low, b.low), builder.and_(self._either(a, b), has_high_bits))

    def _places(self, count: Int) -> tuple[ir.Value, ir.Value]:
        """A count of at most 63, the most that LLVM shifts by, and whether more were asked for."""
        places = self.exact(count)
        self._fail_if(self._is(places, "<", 0), "a shift by a negative count")
        is_far = self._is(places, ">", 63)
        return self._builder.select(is_far, WORD(63), places), is_far

    def _shift_left(self, a: Int, count: Int) -> Int:
        builder = self._builder
        places, is_far = self._places(count)
        low = builder.select(is_far, WORD(0), builder.shl(a.low, places))
        has_lost_bits = builder.icmp_signed("!=", builder.ashr(low, places), a.low)
        return Int(low, builder.or_(a.overflowed, has_lost_bits))

    def _shift_right(self, a: Int, count: Int) -> Int:
        return Int(self._builder.ashr(self.exact(a), self._places(count)[0]))

    def _quotient_and_remainder(self, a: ir.Value, b: ir.Value) -> tuple[ir.Value, ir.Value]:
        """LLVM rounds towards zero, and Python downwards."""
        builder = self._builder
        self.check_division(a, b)
        quotient, remainder = builder.sdiv(a, b), builder.srem(a, b)
        signs_differ = self._is(builder.xor(remainder, b), "<", 0)
        rounded_up = builder.and_(self._is(remainder, "!=", 0), signs_differ)
        return (
            builder.sub(quotient, builder.zext(rounded_up, WORD)),
            builder.select(rounded_up, builder.add(remainder, b), remainder),
        )

    def _divide(self, a: Int, b: Int) -> Int:
        return Int(self._quotient_and_remainder(self.exact(a), self.exact(b))[0])

    def _modulo(self, a: Int, b: Int) -> Int:
        """A remainder by a power of two is a mask, and needs only the low bits."""
        builder, divisor = self._builder, self.exact(b)
        if a.overflowed is not NO:
            is_no_mask = self._is(builder.and_(divisor, builder.sub(divisor, WORD(1))), "!=", 0)
            self._fail_if(builder.and_(a.overflowed, is_no_mask), TOO_WIDE)
        return Int(self._quotient_and_remainder(a.low, divisor)[1])

    def _power(self, base: Int, exponent: Int) -> Int:
        """Square and multiply from the top bit down, so that no step is larger than the result."""
        builder, times = self._builder, self.exact(exponent)
        self._fail_if(self._is(times, "<", 0), "a negative power of an int")
        variables = [cgutils.alloca_once_value(builder, part) for part in Int(WORD(1))]
        length = builder.sub(WORD(64), builder.ctlz(times, NO))
        with cgutils.for_range(builder, length) as loop:
            place = builder.sub(builder.sub(length, WORD(1)), loop.index)
            is_set = builder.trunc(builder.lshr(times, place), NO.type)
            so_far = Int(*map(builder.load, variables))
            square = self._multiply(so_far, so_far)
            product = self._multiply(square, base)
            for variable, if_set, if_not in zip(variables, product, square, strict=True):
                builder.store(builder.select(is_set, if_set, if_not), variable)
        return Int(*map(builder.load, variables))
