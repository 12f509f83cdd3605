"""Fields, arrays, registers and the arena."""

from statespace.compiler.lowering import attributes, iteration, operators
from statespace.compiler.lowering import memory as at
from statespace.compiler.lowering.assembly import CONTENTS
from statespace.compiler.lowering.emitter import Emitter
from statespace.compiler.lowering.primitives.defining import gives, known_value, primitive
from statespace.compiler.lowering.values import (
    ANY,
    Unsupported,
    Value,
    Word,
    shape_of,
    type_of,
)


@gives(int)
def length(e: Emitter, container: Value) -> Value:
    return iteration.length_of(e, container)


@gives(int)
def number(e: Emitter, thing: Value, name: Value) -> str:
    """A field that holds an int or an array."""
    return e.field(e.word(thing), known_value(name))


@primitive
def field(e: Emitter, thing: Value, name: Value) -> str:
    return e.field(e.word(thing), known_value(name))


@primitive
def set_field(e: Emitter, thing: Value, name: Value, value: Value) -> None:
    e.set_field(e.word(thing), known_value(name), e.word(value))


@gives(int)
def items(e: Emitter, sequence: Value) -> str:
    return e.field(e.word(sequence), at.ITEMS)


@gives(int)
def body(e: Emitter, thing: Value) -> str:
    return attributes.body(e, thing)


@primitive
def item(e: Emitter, sequence: Value, index: Value) -> Value:
    """An item, or a key of a dict, at an index that is known to be in range."""
    word = e.element(e.field(e.word(sequence), at.ITEMS), e.integer(index))
    return Word(word, iteration.item_type(type_of(shape_of(sequence))))


@primitive
def entry(e: Emitter, table: Value, index: Value) -> Value:
    word = e.element(e.field(e.word(table), at.VALUES), e.integer(index))
    return Word(word, type_of(shape_of(table)).entry or ANY)


@primitive
def load(e: Emitter, array: Value, index: Value) -> str:
    return e.element(e.word(array), e.word(index))


@gives(int)
def load_number(e: Emitter, array: Value, index: Value) -> str:
    return e.element(e.word(array), e.word(index))


@primitive
def store(e: Emitter, array: Value, index: Value, value: Value) -> None:
    e.set_element(e.word(array), e.word(index), e.word(value))


@gives(int)
def beyond(e: Emitter, array: Value, count: Value) -> str:
    """The rest of an array."""
    return e.math("add", e.word(array), e.math("shl", e.word(count), 2))


@primitive
def copy_words(e: Emitter, target: Value, source: Value, count: Value) -> None:
    to, start = e.pointer(e.word(target)), e.pointer(e.word(source))
    size, tag = e.math("shl", e.word(count), 2), f"!tbaa !{200 + CONTENTS}"
    e.do(f"call void @llvm.memmove.p0.p0.i64(ptr {to}, ptr {start}, i64 {size}, i1 false), {tag}")


@gives(int)
def allocate(e: Emitter, count: Value) -> str:
    return e.allocate(e.math("shl", e.word(count), 2))


@primitive
def new(e: Emitter, cls: Value, size: Value, array: Value, more: Value) -> str:
    """An object of a class, by its number, with `more` fields than the usual ones."""
    start = e.allocate(8 * (at.BODY + known_value(more)))
    return e.header(start, e.word(cls), e.word(size), e.word(array))


@gives(int)
def register(e: Emitter, name: Value) -> str:
    return e.register(known_value(name))


@primitive
def set_register(e: Emitter, name: Value, value: Value) -> None:
    e.set_register(known_value(name), e.word(value))


@primitive
def require_fresh(e: Emitter, thing: Value) -> None:
    attributes.require_fresh(e, thing)


@gives(bool)
def is_fresh(e: Emitter, thing: Value) -> str:
    return attributes.is_fresh(e, thing)


@gives(bool)
def is_lasting(e: Emitter, value: Value) -> str:
    """Whether a value outlives the current call."""
    return e.either(e.is_int(value), e.test("ult", e.word(value), e.register(at.ARENA)))


@primitive
def require(e: Emitter, test: Value, reason: Value) -> None:
    e.require(operators.truth(e, test), known_value(reason))


@primitive
def give_up(e: Emitter, reason: Value) -> None:
    raise Unsupported(known_value(reason))
