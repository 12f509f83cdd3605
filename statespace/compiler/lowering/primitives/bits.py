"""Codes, raw words, and the universe."""

from functools import reduce
from typing import Any

from statespace.compiler.lowering import classes, iteration, operators
from statespace.compiler.lowering import memory as at
from statespace.compiler.lowering.assembly import CONTENTS
from statespace.compiler.lowering.emitter import Emitter
from statespace.compiler.lowering.heap import LATIN_STRIDE
from statespace.compiler.lowering.primitives.defining import gives, known_value, primitive
from statespace.compiler.lowering.values import (
    Const,
    Type,
    Value,
    Word,
    class_of,
    is_tuple,
    shape_of,
    type_of,
)


@primitive
def stored_code(e: Emitter, value: Value) -> str:
    return operators.stored_code(e, value)


@gives(bool)
def is_exact(e: Emitter, code: Value) -> str:
    return operators.is_exact(e, e.word(code))


@gives(bool)
def has_tag(e: Emitter, code: Value, tag: Value) -> str:
    return e.test("eq", e.math("and", e.word(code), 15), known_value(tag))


@primitive
def tagged(e: Emitter, payload: Value, tag: Value) -> str:
    return e.math("or", e.math("shl", e.word(payload), 4 - 1), known_value(tag))


@primitive
def identity_code(e: Emitter, thing: Value) -> str:
    return e.math("or", e.math("shl", e.word(thing), 5), at.UNIQUE)


@gives(int)
def payload(e: Emitter, code: Value) -> str:
    return e.math("and", e.math("lshr", e.word(code), 4 - 1), -2)


@gives(int)
def mixed(e: Emitter, so_far: Value, word: Value) -> str:
    product = e.math("mul", e.math("xor", e.word(so_far), e.word(word)), -7046029254386353131)
    return e.math("and", e.math("xor", product, e.math("lshr", product, 29)), -2)


@gives(int)
def hash_slot(e: Emitter, code: Value, multiplier: Value, shift: Value) -> str:
    """Multiplicative hashing: an even place in an index, from the top bits of a product."""
    product = e.math("mul", e.word(code), e.math("or", e.word(multiplier), 1))
    return e.math("and", e.math("lshr", product, e.math("lshr", e.word(shift), 1)), -4)


@gives(int)
def count_bits(e: Emitter, word: Value) -> str:
    return e.math("shl", e.op(f"call i64 @llvm.ctpop.i64(i64 {e.word(word)})"), 1)


@gives(int)
def lowest_bit(e: Emitter, word: Value) -> str:
    return e.math("shl", e.op(f"call i64 @llvm.cttz.i64(i64 {e.word(word)}, i1 false)"), 1)


@gives(int)
def leading_zeros(e: Emitter, word: Value) -> str:
    return e.math("shl", e.op(f"call i64 @llvm.ctlz.i64(i64 {e.word(word)}, i1 false)"), 1)


@gives(int)
def raw(e: Emitter, name: Value, a: Value, b: Value) -> str:
    """An LLVM instruction on a raw word and an int, which is not doubled for it."""
    return e.math(known_value(name), e.word(a), e.math("ashr", e.word(b), 1))


@gives(int)
def undoubled(e: Emitter, value: Value) -> str:
    """An int as the raw word that the engines expect."""
    return e.math("ashr", e.word(value), 1)


@gives(int)
def matches(e: Emitter, array: Value, word: Value) -> str:
    """A bit for each of the next LANES words of an array that is this word."""
    return _lanes(e, f"icmp eq {VECTOR} {_vector(e, array)}, {_broadcast(e, word)}")


@gives(int)
def less_than(e: Emitter, array: Value, number: Value) -> str:
    """A bit for each of the next LANES ints of an array that is less than this one."""
    return _lanes(e, f"icmp slt {VECTOR} {_vector(e, array)}, {_broadcast(e, number)}")


@primitive
def copy_lanes(e: Emitter, target: Value, source: Value) -> None:
    words, pointer = _vector(e, source), e.pointer(e.word(target))
    e.do(f"store {VECTOR} {words}, ptr {pointer}, align 8, !tbaa !{200 + CONTENTS}")


@primitive
def pick(e: Emitter, test: Value, yes: Value, no: Value) -> str:
    """`yes if test else no`, without a branch that could be mispredicted."""
    return e.select(operators.truth(e, test), e.word(yes), e.word(no))


def _broadcast(e: Emitter, word: Value) -> str:
    one = e.op(f"insertelement {VECTOR} poison, i64 {e.word(word)}, i32 0")
    return e.op(f"shufflevector {VECTOR} {one}, {VECTOR} poison, <{LANES} x i32> zeroinitializer")


@gives(int)
def mismatches(e: Emitter, one: Value, other: Value) -> str:
    """A bit for each of the next LANES places where two arrays have different words."""
    return _lanes(e, f"icmp ne {VECTOR} {_vector(e, one)}, {_vector(e, other)}")


LANES = 8  # reading past an array's end is safe, for the block goes on
VECTOR = f"<{LANES} x i64>"


def _vector(e: Emitter, array: Value) -> str:
    return e.op(f"load {VECTOR}, ptr {e.pointer(e.word(array))}, align 8, !tbaa !{200 + CONTENTS}")


def _lanes(e: Emitter, comparison: str) -> str:
    bits = e.op(f"bitcast <{LANES} x i1> {e.op(comparison)} to i{LANES}")
    return e.math("shl", e.op(f"zext i{LANES} {bits} to i64"), 1)


@gives(bool)
def is_found_by_word(e: Emitter, sequence: Value, sought: Value) -> Value:
    """Whether only the very same word in a sequence can be equal to what is sought."""
    each = Word("", iteration.item_type(type_of(shape_of(sequence))))
    ints = class_of(each) is class_of(sought) is int
    return Const(ints or operators.exists_once(e, sought, each))


@gives(int)
def beyond_latin(e: Emitter, value: Value) -> str:
    """Zero only for one of the first 256 characters, which lie side by side."""
    offset = e.math("sub", e.word(value), e.heap.latin)
    return e.math("and", offset, ~(255 * LATIN_STRIDE))


@gives(int)
def position_among(e: Emitter, members: Value, value: Value) -> str:
    """Where a value is in a constant tuple, if it is the very same object; or else -1."""
    word = e.word(value)
    table: Any = e.program.constant(
        (members, "table"), lambda: e.heap.word_table(known_value(members))
    )
    array, multiplier, shift = table.value
    slot = e.math("shl", e.math("lshr", e.math("mul", word, multiplier), shift), 2)
    found = e.test("eq", e.element(array, slot), word)
    return e.select(found, e.element(array + 8, slot), -2)


@gives(int)
def universe(e: Emitter, name: Value) -> str:
    """A field of the dict that gives members their bits. It never changes once the code runs."""
    pointer = e.pointer(e.heap.words[at.UNIVERSE], 8 * known_value(name) - 1)
    return e.op(f"load i64, ptr {pointer}, !invariant.load !2")


@primitive
def universe_object(e: Emitter) -> Value:
    return Word(str(e.heap.words[at.UNIVERSE]), Type(dict))


@gives(int)
def counted_members(e: Emitter) -> Value:
    """How many of the universe's first members are 0, 1, 2 and so on."""
    members = enumerate([*e.world.members, None])
    return Const(next(at for at, member in members if type(member) is not int or member != at))


@gives(bool)
def is_same_if_equal(e: Emitter, value: Value) -> str:
    """Whether a member of the universe that is equal to a value, and of its class, is the same."""
    known = type_of(shape_of(value))
    if known.cls in (int, str):
        return "true"
    tuples = (each for each in e.world.members if isinstance(each, tuple))
    items = (item for each in tuples for item in classes.items_of(each))
    are_flat = e.program.constant("flat", lambda: set(map(type, items)) <= {int, str})
    if not (is_tuple(value) and are_flat.value):
        return "false"
    if known.item and known.item.cls in (int, str):
        return "true"
    parts = iteration.raw_parts(e, value, 4)
    tests = ("true" if class_of(part) is str else e.is_int(part) for part in parts or ())
    return reduce(e.both, tests, "true" if parts else "false")


@gives(int)
def set_words(e: Emitter) -> Value:
    return Const(e.world.set_words)


@gives(int)
def bit_of(e: Emitter, member: Value) -> Value:
    return Const(e.world.members.index(known_value(member)))
