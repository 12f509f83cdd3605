"""Arithmetic on doubled ints, with Python's rounding. Nothing ever wraps."""

from collections.abc import Callable

from statespace.compiler.lowering.emitter import OVERFLOW, Emitter
from statespace.compiler.lowering.memory import Wide
from statespace.compiler.lowering.values import INT, Const, Value, Word

Result = tuple[str, str]  # a word, and whether it is right


def operate(e: Emitter, name: str, a: str, b: str) -> Value:
    """One of the OPERATORS. If the result may be too large, and wide ints exist, it may be one."""
    word, fits = OPERATORS[name](e, a, b)
    if fits != "true" and e.world.exists(Wide):
        operands = Const(name), Word(a, INT), Word(b, INT)
        usual = fits, lambda: Word(word, INT)
        return e.choose([usual], lambda: e.run("wide_operation", *operands), likely=True)
    e.require(fits, OVERFLOW)
    return Word(word, INT)


def _overflowing(name: str) -> Callable[[Emitter, str, str], Result]:
    def emit(e: Emitter, a: str, b: str) -> Result:
        if name == "mul":
            a, b = (b, a) if a[0] == "%" else (a, b)
            a = e.math("ashr exact", a, 1)
        if not e.checked:
            return e.math(name, a, b), "true"
        pair = e.op(f"call {{i64, i1}} @llvm.s{name}.with.overflow.i64(i64 {a}, i64 {b})")
        word, overflow = (e.op(f"extractvalue {{i64, i1}} {pair}, {part}") for part in (0, 1))
        return word, e.negated(overflow)

    return emit


def _bitwise(name: str) -> Callable[[Emitter, str, str], Result]:
    return lambda e, a, b: (e.math(name, a, b), "true")


def _divide(e: Emitter, a: str, b: str) -> tuple[str, str]:
    """The quotient, not doubled, and the remainder, which has the sign of the divisor."""
    e.require(e.test("ne", b, 0), ZeroDivisionError)
    if b.isdigit() and int(b).bit_count() == 1:
        return e.math("ashr", a, int(b).bit_length() - 1), e.math("and", a, int(b) - 1)
    quotient, rest = e.math("sdiv", a, b), e.math("srem", a, b)
    opposite = e.test("slt", rest, 0)
    if not b.isdigit():
        opposite = e.both(e.test("ne", rest, 0), e.test("slt", e.math("xor", rest, b), 0))
    quotient = e.math("sub", quotient, e.select(opposite, 1, 0))
    return quotient, e.math("add", rest, e.select(opposite, b, 0))


def _floordiv(e: Emitter, a: str, b: str) -> Result:
    quotient = _divide(e, a, b)[0]
    fits = "true" if b.isdigit() or not e.checked else e.test("ne", quotient, 1 << 62)
    return e.math("shl", quotient, 1), fits


def _places(e: Emitter, count: str) -> str:
    if not e.checked:
        return e.math("ashr", count, 1)
    e.require(e.test("sge", count, 0), ValueError)
    return e.op(f"call i64 @llvm.umin.i64(i64 {e.math('lshr', count, 1)}, i64 63)")


def _lshift(e: Emitter, a: str, b: str) -> Result:
    places = _places(e, b)
    word = e.math("shl", a, places)
    return word, e.test("eq", e.math("ashr", word, places), a) if e.checked else "true"


OPERATORS: dict[str, Callable[[Emitter, str, str], Result]] = {
    **{name: _overflowing(name) for name in ("add", "sub", "mul")},
    **{name: _bitwise(name) for name in ("and", "or", "xor")},
    "floordiv": _floordiv,
    "mod": lambda e, a, b: (_divide(e, a, b)[1], "true"),
    "lshift": _lshift,
    "rshift": lambda e, a, b: (e.math("and", e.math("ashr", a, _places(e, b)), -2), "true"),
}
