"""Floats, ints that need more than a word, and `math`."""

import math
from fractions import Fraction
from typing import Any

from statespace.compiler.lowering import primitives as m
from statespace.compiler.lowering.emitter import OVERFLOW, WRONG_TYPE
from statespace.compiler.lowering.library import apart, generic, method, replaces, shared
from statespace.compiler.lowering.memory import (
    FLOAT,
    HASHED,
    STR,
    WHOLE,
    WIDE,
    WIDE_BITS,
    Wide,
)

EXACT = 1 << 53  # floats hold every int up to here
INSTRUCTIONS = {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}
INEXACT = "a float that compiled code cannot round as Python does"


def is_whole(value: Any) -> bool:
    return m.is_int(value) or m.is_a(value, WHOLE)


def is_number(value: Any) -> bool:
    return m.is_int(value) or m.is_a(value, WHOLE, FLOAT, WIDE)


def arithmetic(name: str, a: Any, b: Any) -> Any:
    if name == "truediv" or m.is_a(a, FLOAT) or m.is_a(b, FLOAT):
        return _float_operation(name, bits_of(a), bits_of(b))
    if name == "pow":
        return _power(a, m.integer(b))
    if m.is_a(a, WIDE) or m.is_a(b, WIDE):
        return wide_operation(name, as_int(a), as_int(b))
    if name in ("and", "or", "xor"):
        flags = type(a) is bool and type(b) is bool
        result = m.whole_operation(name, a, b)
        return result != 0 if flags else result
    return m.whole_operation(name, a, b)


def _power(base: Any, exponent: int) -> Any:
    if exponent < 0:
        m.require(m.exists(float), "a negative power")
        return _float_operation("pow", bits_of(base), bits_of(exponent))
    result, factor = 1, as_int(base)
    while exponent:
        result = result * factor if exponent & 1 else result
        exponent >>= 1
        factor = factor * factor if exponent else factor
    return result


def as_int(value: Any) -> Any:
    """A plain int of either size, also for a bool, an IntEnum or one of NumPy's ints."""
    return value if m.is_a(value, WIDE) else m.integer(value)


@generic
def bits_of(value: Any) -> int:
    """A number as the bits of a float."""
    if m.is_a(value, FLOAT):
        return m.load_number(m.body(value), 0)
    m.require(-EXACT <= m.integer(value) <= EXACT, INEXACT)
    return m.to_float(m.integer(value))


def chance_bits(chance: Any) -> int:
    if type(chance) is Fraction:
        return bits_of(chance.numerator / chance.denominator)
    return bits_of(chance)


@replaces(Fraction)
def fraction(numerator: Any, denominator: Any = 1) -> Any:
    """Enough of one to give odds with."""
    m.require(m.is_int(numerator) and m.is_int(denominator) and denominator > 0, "such a Fraction")
    common = gcd(numerator, denominator)
    parts = numerator // common, denominator // common
    return m.with_fields(m.blank(Fraction), ("_numerator", "_denominator"), parts, ())


@shared
def boxed(bits: int) -> float:
    m.require(m.float_test("ord", bits, bits), "a float that is not a number")
    number = m.new(m.class_number(float), int(m.float_test("one", bits, 0)), 0, 1)
    m.store(m.body(number), 0, bits)
    return number  # type: ignore[no-any-return]


def _float_operation(name: str, a: int, b: int) -> float:
    if name in ("truediv", "floordiv", "mod") and m.float_test("oeq", b, 0):
        raise ZeroDivisionError
    if name in ("floordiv", "mod"):
        x, y = truncated(a), truncated(b)
        m.require(m.to_float(x) == a and m.to_float(y) == b and 0 <= x <= EXACT and y > 0, INEXACT)
        return boxed(bits_of(x // y if name == "floordiv" else x % y))
    if name == "pow":  # LLVM would turn `x ** 2` into `x * x`, which can round differently
        result = m.float_operation("llvm.pow", m.opaque(a), m.opaque(b))
        m.require(is_finite(result), INEXACT)
        return boxed(result)
    m.require(name in INSTRUCTIONS, WRONG_TYPE)
    return boxed(m.float_operation(INSTRUCTIONS[name], a, b))


def is_finite(bits: int) -> bool:
    return m.float_test("olt", m.float_operation("llvm.fabs", bits), bits_of(math.inf))


def _fits_a_word(bits: int) -> bool:
    return m.float_test("olt", m.float_operation("llvm.fabs", bits), bits_of(2.0**62))


def truncated(bits: int) -> int:
    m.require(_fits_a_word(bits), INEXACT)
    return m.from_float(bits)


def float_code(number: Any) -> Any:
    bits = bits_of(m.typed(number, float))
    m.require(_fits_a_word(bits) or not is_finite(bits), INEXACT)
    if is_finite(bits) and m.float_test("oeq", m.float_operation("llvm.floor", bits), bits):
        return m.from_float(bits)
    return m.tagged(m.mixed(0, bits), HASHED)


RELATIONS = {"eq": ("oeq", "eq"), "lt": ("olt", "slt"), "le": ("ole", "sle")}


def compare_numbers(name: str, a: Any, b: Any) -> bool:
    if m.is_a(a, FLOAT) or m.is_a(b, FLOAT):
        return m.float_test(RELATIONS[name][0], bits_of(a), bits_of(b))
    if m.is_a(a, WIDE) or m.is_a(b, WIDE):
        return m.wide_test(RELATIONS[name][1], as_int(a), as_int(b))
    x, y = m.integer(a), m.integer(b)
    return x == y if name == "eq" else x < y if name == "lt" else x <= y


def wide_operation(name: str, a: Any, b: Any) -> Any:
    return _wide_operation(name, m.typed(a, None), m.typed(b, None))


@apart
def _wide_operation(name: str, a: Any, b: Any) -> Any:
    if name in ("and", "or", "xor"):
        return m.wide(name, a, b)
    if name in ("lshift", "rshift"):
        if (places := m.integer(b)) < 0:
            raise ValueError
        if name == "rshift":
            return m.wide("ashr", a, min(places, WIDE_BITS - 1))
        m.require(places < WIDE_BITS and _fits_wide(places, bit_length(a)), OVERFLOW)
        return m.wide("shl", a, places)
    if name in ("floordiv", "mod"):
        if not b:
            raise ZeroDivisionError
        quotient = _truncated_quotient(a, b)
        rest = m.wide("sub", a, m.wide("mul", quotient, b))
        if rest and m.wide_test("slt", m.wide("xor", rest, b), 0):
            quotient, rest = m.wide("sub", quotient, 1), m.wide("add", rest, b)
        return quotient if name == "floordiv" else rest
    if name == "mul":
        m.require(_fits_wide(bit_length(a), bit_length(b)), OVERFLOW)
    result = m.wide(name, a, b)
    m.require(name == "mul" or _has_spare_bits(result), OVERFLOW)
    return result


def _truncated_quotient(a: Any, b: Any) -> Any:
    """Not by `sdiv`: LLVM 22 aborts if that divides 256 bits or more by a constant power of 2."""
    quotient = m.wide("udiv", _wide_magnitude(a), _wide_magnitude(b))
    m.require(m.wide_test("sge", quotient, 0), OVERFLOW)
    is_negative = m.wide_test("slt", m.wide("xor", a, b), 0)
    return m.wide("sub", 0, quotient) if is_negative else quotient


def _wide_magnitude(value: Any) -> Any:
    return m.wide("sub", 0, value) if m.wide_test("slt", value, 0) else value


@shared
def _fits_wide(bits: int, more: int) -> bool:
    return bits + more < WIDE_BITS - 2


def _has_spare_bits(value: Any) -> bool:
    """Whether two such ints can be added."""
    if m.is_int(value):
        return True
    top = m.raw("ashr", m.load_number(m.body(value), WIDE_BITS // 64 - 1), 61)
    return top == 0 or top == m.undoubled(-1)


def _magnitude(number: int) -> int:
    """As a raw word."""
    return m.raw("sub", 0, number) if number < 0 else m.undoubled(number)


@method("bit_length", int)
@generic
def bit_length(value: Any) -> int:
    if not m.is_a(value, WIDE):
        return 64 - m.leading_zeros(_magnitude(m.integer(value)))
    magnitude, index = _wide_magnitude(value), WIDE_BITS // 64 - 1
    while not (word := m.load_number(m.body(magnitude), index)):
        index -= 1
    return 64 * index + 64 - m.leading_zeros(word)


@method("bit_count", int)
@generic
def bit_count(value: Any) -> int:
    if not m.is_a(value, WIDE):
        return m.count_bits(_magnitude(m.integer(value)))
    array = m.body(_wide_magnitude(value))
    return sum(m.count_bits(m.load(array, index)) for index in range(WIDE_BITS // 64))


@replaces(abs)
@generic
def abs_(value: Any) -> Any:
    if m.is_numpy(value):
        return m.run("numpy_absolute", value)
    if is_whole(value):
        number = m.integer(value)
        return -number if number < 0 else number
    if (own := m.special("__abs__", value)) is not NotImplemented:
        return own
    m.require(m.is_a(value, FLOAT, WIDE), WRONG_TYPE)
    return 0 - value if value <= 0 else value


@replaces(divmod)
def divmod_(a: Any, b: Any) -> Any:
    return a // b, a % b


@replaces(pow)
def power(base: Any, exp: Any, mod: Any = None) -> Any:
    if mod is None:
        return base**exp
    m.require(exp >= 0 and mod != 0, "a modular inverse")
    result, factor = 1 % mod, base % mod
    while exp:
        result = result * factor % mod if exp & 1 else result
        exp, factor = exp >> 1, factor * factor % mod
    return result


@replaces(int)
def int_(value: Any = 0, base: Any = 10) -> Any:
    if m.is_int(value):
        return m.integer(value)
    result = _converted(value, base)
    return result if m.exists(Wide) else m.integer(result)


@generic
def _converted(value: Any, base: int) -> Any:
    if m.is_a(value, STR):
        return m.run("parse_int", value, base)
    return truncated(bits_of(value)) if m.is_a(value, FLOAT) else as_int(value)


@replaces(float)
def float_(value: Any = 0) -> float:
    return boxed(bits_of(value))


def _rounded(value: Any, how: str) -> Any:
    if m.is_a(value, FLOAT):
        return truncated(m.float_operation(how, bits_of(value)))
    return as_int(value)


@replaces(round)
def round_(value: Any, ndigits: Any = None) -> Any:
    m.require(ndigits is None, "round() with a number of digits")
    return _rounded(value, "llvm.rint")


@replaces(math.floor)
def floor(value: Any) -> Any:
    return _rounded(value, "llvm.floor")


@replaces(math.ceil)
def ceil(value: Any) -> Any:
    return _rounded(value, "llvm.ceil")


@replaces(math.trunc)
def trunc(value: Any) -> Any:
    return _rounded(value, "llvm.trunc")


@replaces(math.sqrt)
def sqrt(value: Any) -> float:
    if value < 0:
        raise ValueError
    return boxed(m.float_operation("llvm.sqrt", bits_of(value)))


@method("to_bytes", int)
def to_bytes(value: Any, length: Any = 1, byteorder: Any = "big") -> Any:
    m.require(value >> 8 * m.integer(length) == 0, OVERFLOW)
    data = bytes([value >> 8 * at & 255 for at in range(length)])
    return data[::-1] if byteorder == "big" else data


@method("from_bytes", int)
def from_bytes(data: Any, byteorder: Any = "big") -> Any:
    value = 0
    for byte in bytes(data)[:: 1 if byteorder == "big" else -1]:
        value = value << 8 | byte
    return value


@replaces(math.log2)
def log2(value: Any) -> float:
    m.require(m.is_int(value) and value > 0 and value & value - 1 == 0, INEXACT)
    return float(value.bit_length() - 1)


@replaces(math.fabs)
def fabs(value: Any) -> float:
    return boxed(m.float_operation("llvm.fabs", bits_of(value)))


@replaces(math.copysign)
def copysign(value: Any, sign: Any) -> float:
    return boxed(m.float_operation("llvm.copysign", bits_of(value), bits_of(sign)))


@replaces(math.isinf)
def isinf(value: Any) -> bool:
    return not is_finite(bits_of(value))


@replaces(math.isqrt)
@shared
def isqrt(number: int) -> int:
    if number < 0:
        raise ValueError
    root = m.from_float(m.float_operation("llvm.sqrt", m.to_float(number)))
    return root - (root * root > number)


@replaces(math.gcd)
def gcd(*numbers: Any) -> int:
    a = 0
    for number in numbers:
        b = abs(m.integer(number))
        while b:
            a, b = b, a % b
    return a


@replaces(math.lcm)
def lcm(*numbers: Any) -> Any:
    result = 1
    for number in map(as_int, numbers):
        result = result and number and abs(result // gcd(result, number) * number)
    return result


@replaces(math.prod)
def prod(source: Any, *, start: Any = 1) -> Any:
    for factor in source:
        start = start * factor
    return start


@replaces(math.factorial)
def factorial(n: Any) -> Any:
    if n < 0:
        raise ValueError
    return prod(range(2, m.integer(n) + 1))


@replaces(math.comb)
def comb(n: Any, k: Any) -> Any:
    n, k = as_int(n), as_int(k)
    if n < 0 or k < 0:
        raise ValueError
    result = 1
    for taken in range(min(k, n - k)):
        result = result * (n - taken) // (taken + 1)
    return result if k <= n else 0


# For `packing.py`, whose own arithmetic is unchecked and so cannot make wide ints.


def is_in_span(value: Any, low: int, width: int) -> bool:
    return bool(as_int(value) - low >> width == 0)


def piece_of(value: Any, low: int, offset: int, size: int) -> int:
    """Some bits of `value - low`."""
    return m.integer(as_int(value) - low >> offset & (1 << size) - 1)


def with_piece(value: Any, piece: int, size: int, low: Any) -> Any:
    return (value << size | piece) + low
