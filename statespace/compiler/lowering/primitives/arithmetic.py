"""Floats as their bits, and wide ints."""

from statespace.compiler.lowering import integers
from statespace.compiler.lowering import memory as at
from statespace.compiler.lowering.emitter import Emitter
from statespace.compiler.lowering.memory import Wide
from statespace.compiler.lowering.primitives.defining import gives, known_value, primitive
from statespace.compiler.lowering.values import (
    INT,
    Value,
    Word,
    class_of,
)


@gives(int)
def integer(e: Emitter, value: Value) -> Value | str:
    return value if class_of(value) is int else e.integer(value)


@primitive
def whole_operation(e: Emitter, name: Value, a: Value, b: Value) -> Value:
    return integers.operate(e, known_value(name), e.integer(a), e.integer(b))


def _double(e: Emitter, bits: Value) -> str:
    return e.op(f"bitcast i64 {e.word(bits)} to double")


def _bits(e: Emitter, double: str) -> str:
    return e.op(f"bitcast double {double} to i64")


@gives(int)
def float_operation(e: Emitter, name: Value, *operands: Value) -> str:
    """An LLVM instruction or intrinsic on the bits of floats."""
    what, doubles = known_value(name), [_double(e, each) for each in operands]
    if what.startswith("llvm."):
        listed = ", ".join(f"double {each}" for each in doubles)
        return _bits(e, e.op(f"call double @{what}.f64({listed})"))
    return _bits(e, e.op(f"{what} double {', '.join(doubles)}"))


@gives(int)
def opaque(e: Emitter, word: Value) -> str:
    """The same word, of which LLVM's optimiser can assume nothing."""
    slot = e.slot()
    e.do(f"store volatile i64 {e.word(word)}, ptr {slot}")
    return e.op(f"load volatile i64, ptr {slot}")


@gives(bool)
def float_test(e: Emitter, relation: Value, a: Value, b: Value) -> str:
    return e.op(f"fcmp {known_value(relation)} double {_double(e, a)}, {_double(e, b)}")


@gives(int)
def to_float(e: Emitter, value: Value) -> str:
    return _bits(e, e.op(f"sitofp i64 {e.math('ashr', e.word(value), 1)} to double"))


@gives(int)
def from_float(e: Emitter, bits: Value) -> str:
    return e.math("shl", e.op(f"fptosi double {_double(e, bits)} to i64"), 1)


WIDE = f"i{at.WIDE_BITS}"


def _widened(e: Emitter, value: Value) -> str:
    word, small = e.word(value), e.is_int(value)
    pointer = e.pointer(e.select(small, e.heap.number, word), 8 * at.BODY - 1)
    extended = e.op(f"sext i64 {e.math('ashr', word, 1)} to {WIDE}")
    stored = e.op(f"load {WIDE}, ptr {pointer}, align 8")
    return e.op(f"select i1 {small}, {WIDE} {extended}, {WIDE} {stored}")


@gives(bool)
def wide_test(e: Emitter, relation: Value, a: Value, b: Value) -> str:
    return e.op(f"icmp {known_value(relation)} {WIDE} {_widened(e, a)}, {_widened(e, b)}")


@primitive
def wide(e: Emitter, name: Value, a: Value, b: Value) -> Value:
    """An LLVM instruction on ints of either size, whose result is known to fit a wide one."""
    result = e.op(f"{known_value(name)} {WIDE} {_widened(e, a)}, {_widened(e, b)}")
    word = e.math("shl", e.op(f"trunc {WIDE} {result} to i64"), 1)
    narrowed = e.op(f"sext i64 {e.math('ashr', word, 1)} to {WIDE}")

    def boxed() -> Value:
        thing = e.header(e.allocate(8 * at.BODY + at.WIDE_BITS // 8), e.class_word(Wide), 2, 0)
        e.do(f"store {WIDE} {result}, ptr {e.pointer(thing, 8 * at.BODY - 1)}, align 8")
        return Word(thing)

    fits = e.op(f"icmp eq {WIDE} {result}, {narrowed}"), lambda: Word(word, INT)
    return e.choose([fits], boxed)
