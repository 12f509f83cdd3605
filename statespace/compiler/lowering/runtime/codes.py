"""Hashing. Small values have exact codes, so that comparing those settles their equality."""

from typing import Any

import attrs

from statespace.compiler.lowering import primitives as m
from statespace.compiler.lowering.classes import special_method
from statespace.compiler.lowering.library import replaces, shared
from statespace.compiler.lowering.memory import (
    BYTES,
    CODE,
    EXTRA,
    FLOAT,
    FROZENSET,
    HASHED,
    NO_CODE,
    OBJECT,
    RANGE,
    SHORT_STR,
    SMALL_BIAS,
    SMALL_BITS,
    SMALL_ITEMS,
    SMALL_SET,
    SMALL_TUPLE,
    STR,
    TUPLE,
    UNIQUE,
    WIDE,
    WIDE_BITS,
)
from statespace.frontend.bytecode import translate

UNCHECKED = True
OPERANDS = (
    "load",
    "load_global",
    "load_attr",
    "const",
    "build_tuple",
)  # steps that push an operand
MIXED_KEYS = (
    "hashing an object that may equal a value of another class; "
    "let __eq__ compare only the attributes of its argument"
)


def code_of(value: Any) -> Any:
    code = m.stored_code(value)
    return work_out_code(value) if m.has_tag(code, NO_CODE) else code


@shared
def work_out_code(value: Any) -> Any:
    if m.defines(value, "__eq__"):
        own = m.by_class(value, is_hashable, _own_hash, "hashing an object that has no __hash__")
        return m.tagged(m.mixed(0, code_of(own)), HASHED)
    if m.is_a(value, TUPLE):
        code = _tuple_code(value)
    elif m.is_a(value, STR):
        code = _text_code(value)
    elif m.is_a(value, FROZENSET):
        code = set_code(value)
    elif m.is_a(value, BYTES, RANGE):
        code = _hashed(value)
    elif m.is_a(value, FLOAT):
        code = m.run("float_code", value)
    elif m.is_a(value, WIDE):
        code = m.tagged(mix_words(m.body(value), WIDE_BITS // 64), HASHED)
    else:
        m.require(m.is_a(value, OBJECT), "hashing a list, a set or a dict")
        code = identity_code(value)
    m.set_field(value, CODE, code)
    return code


def is_hashable(cls: type) -> bool:
    return bool(special_method(cls, "__eq__") and special_method(cls, "__hash__"))


def hashed_fields(cls: type) -> tuple[str, ...] | None:
    """Runs while compiling. A `__hash__` from attrs has a salt that differs between processes."""
    method = special_method(cls, "__hash__")
    if not (method and method.__code__.co_filename.startswith("<attrs")):
        return None
    return tuple(field.name for field in attrs.fields(cls) if field.eq and not field.eq_key)


def equals_other_classes(cls: type) -> bool:
    """Runs while compiling: whether `__eq__` compares its argument itself, or the items of it.

    An instance may then equal a string or a tuple, whose code is different.
    """
    method = special_method(cls, "__eq__")
    assert method
    steps = [step[:2] for each in translate(method.__code__) for step in each.steps]
    for at, (op, name) in enumerate(steps):
        is_other = op == "load" and name in method.__code__.co_varnames[1:2]
        if is_other and steps[at + 1][0] != "load_attr":
            use = next(later for later, _ in steps[at:] if later not in OPERANDS)
            if use in ("compare", "subscript", "unpack_sequence", "jump"):
                return True
    return False


def _own_hash(value: Any) -> Any:
    m.require(not m.compute(equals_other_classes, type(value)), MIXED_KEYS)
    names = m.compute(hashed_fields, type(value))
    if names is None:
        return value.__hash__()
    return m.mixed(0, code_of(m.each(lambda name: getattr(value, name), names)))


def identity_code(value: Any) -> Any:
    m.require(not m.run("is_foreign", value), "comparing an object of a library's class")
    return m.identity_code(value)


def _tuple_code(value: Any) -> Any:
    if m.length(value) > SMALL_ITEMS:
        return _hashed(value)
    packed, places = 0, SMALL_BITS * SMALL_ITEMS
    for index in range(m.length(value)):
        code = code_of(m.item(value, index))
        if not (m.is_int(code) and 0 < m.typed(code, int) + SMALL_BIAS < 1 << SMALL_BITS):
            return _mixed_tuple_code(value)
        places -= SMALL_BITS
        packed |= m.typed(code, int) + SMALL_BIAS << places
    return m.tagged(packed, SMALL_TUPLE)


def _mixed_tuple_code(value: Any) -> Any:
    """Up to three items with short codes get an exact one: a string's, with a high bit set."""
    packed = 0
    for index in range(m.length(value)):
        short = _short_code(code_of(m.item(value, index)))
        if index == 3 or not short:
            return _hashed(value)
        packed = packed << 19 | short
    return m.tagged(1 << 58 | packed, SHORT_STR)


def _short_code(code: Any) -> int:
    """An exact code in 19 bits, or 0 if it needs more."""
    if m.is_int(code):
        biased = m.typed(code, int) + (1 << 15)
        return 1 << 16 | biased if biased >> 16 == 0 else 0
    payload, unused = m.payload(code), SMALL_BITS * (SMALL_ITEMS - 2)
    if m.has_tag(code, SMALL_TUPLE):
        return 1 << 18 | payload >> unused if payload & (1 << unused) - 1 == 0 else 0
    if m.has_tag(code, UNIQUE):
        number = payload if payload & 1 else payload >> 4 << 1  # a character, or an address
        return 2 << 16 | number if number >> 16 == 0 else 0
    return 3 << 16 | payload if m.has_tag(code, SHORT_STR) and payload >> 16 == 0 else 0


def _text_code(text: Any) -> Any:
    if m.length(text) == 1:
        return m.field(m.item(text, 0), CODE)
    packed = 0
    for index in range(m.length(text)):
        point = code_point(m.item(text, index))
        if index == 7 or not 0 < point < 256:
            return _hashed(text)
        packed = packed << 8 | point
    return m.tagged(packed, SHORT_STR)


def code_point(character: Any) -> int:
    return m.payload(m.field(character, CODE)) >> 1


@shared
def _hashed(sequence: Any) -> Any:
    digest = m.length(sequence)
    for index in range(m.length(sequence)):
        digest = m.mixed(digest, code_of(m.item(sequence, index)))
    return m.tagged(digest, HASHED)


def set_code(members: Any) -> Any:
    first, extra = m.load_number(m.body(members), 0), m.field(members, EXTRA)
    if m.count_bits(first) == m.length(members) and m.raw("lshr", first, 59) == 0:
        return m.tagged(m.raw("shl", first, 1), SMALL_SET)
    digest = mix_words(m.body(members), m.set_words())
    if not m.is_int(extra):
        digest += unordered_digest(extra)
    return m.tagged(digest, HASHED)


def mix_words(array: int, count: int) -> int:
    digest = 1
    for index in range(count):
        digest = m.mixed(digest, m.load(array, index))
    return digest


@shared
def unordered_digest(sequence: Any) -> int:
    digest = 0
    for index in range(m.length(sequence)):
        digest += m.mixed(m.mixed(1, code_of(m.item(sequence, index))), 0)
    return digest


@replaces(hash)
def hash_(value: Any) -> int:
    m.require(m.is_hashing(), "hash() outside __hash__")
    return m.mixed(0, code_of(value)) >> 2
