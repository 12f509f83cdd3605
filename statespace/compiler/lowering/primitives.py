"""The operations that the run-time library is written in. Each emits its code when called.

Arrays are offsets, which the library holds as ints. So are raw words, such as a set's bits.
"""

from collections.abc import Callable, Hashable
from enum import Enum
from functools import partial
from typing import Any, TypeVar, cast

from attrs import frozen

from statespace.compiler.lowering import attributes, classes, integers, iteration, operators
from statespace.compiler.lowering import memory as at
from statespace.compiler.lowering.assembly import CONTENTS
from statespace.compiler.lowering.emitter import Emitter
from statespace.compiler.lowering.heap import LATIN_STRIDE, runtime_class
from statespace.compiler.lowering.memory import BASES, Wide, kind_of
from statespace.compiler.lowering.values import (
    ABSENT,
    ANY,
    INT,
    NONE,
    UNBOUND,
    Const,
    Form,
    Group,
    Static,
    Type,
    Unsupported,
    Value,
    Word,
    class_of,
    dict_of,
    join,
    shape_of,
    tuple_of,
    type_of,
)

T = TypeVar("T")
Emit = Callable[..., Value | str | None]

ALWAYS = (at.TUPLE, at.LIST, at.STR, at.DICT, at.VIEW, at.WHOLE, at.OBJECT)


@frozen(eq=False)
class Primitive:
    """`handler` may give a value, or a register that holds a `result`."""

    handler: Emit
    result: type | None

    def emit(self, e: Emitter, /, *args: Value, **named: Value) -> Value:
        outcome = self.handler(e, *args, **named)
        if not isinstance(outcome, str):
            return outcome or NONE
        return e.boolean(outcome) if self.result is bool else Word(outcome, Type(self.result))


def gives(result: type[T]) -> Callable[[Emit], Callable[..., T]]:
    return lambda handler: cast(Callable[..., T], Primitive(handler, result))


def primitive(handler: Emit) -> Callable[..., Any]:
    return cast(Callable[..., Any], Primitive(handler, None))


def _known(value: Value) -> Any:
    if not isinstance(value, Const):
        raise Unsupported("an argument that must be a constant here")
    return value.value


# Memory


@gives(int)
def length(e: Emitter, container: Value) -> Value:
    return iteration.length_of(e, container)


@gives(int)
def number(e: Emitter, thing: Value, name: Value) -> str:
    """A field that holds an int or an array."""
    return e.field(e.word(thing), _known(name))


@primitive
def field(e: Emitter, thing: Value, name: Value) -> str:
    return e.field(e.word(thing), _known(name))


@primitive
def set_field(e: Emitter, thing: Value, name: Value, value: Value) -> None:
    e.set_field(e.word(thing), _known(name), e.word(value))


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
    start = e.allocate(8 * (at.BODY + _known(more)))
    return e.header(start, e.word(cls), e.word(size), e.word(array))


@gives(int)
def register(e: Emitter, name: Value) -> str:
    return e.register(_known(name))


@primitive
def set_register(e: Emitter, name: Value, value: Value) -> None:
    e.set_register(_known(name), e.word(value))


@primitive
def require_fresh(e: Emitter, thing: Value) -> None:
    attributes.require_fresh(e, thing)


@gives(bool)
def is_fresh(e: Emitter, thing: Value) -> str:
    return e.test("ugt", e.word(thing), e.register(at.FROZEN))


@gives(bool)
def is_lasting(e: Emitter, value: Value) -> str:
    """Whether a value outlives the current call."""
    return e.either(e.is_int(value), e.test("ult", e.word(value), e.register(at.ARENA)))


@primitive
def require(e: Emitter, test: Value, reason: Value) -> None:
    e.require(operators.truth(e, test), _known(reason))


@primitive
def give_up(e: Emitter, reason: Value) -> None:
    raise Unsupported(_known(reason))


# Classes


@gives(bool)
def is_int(e: Emitter, value: Value) -> str:
    return e.is_int(value)


@gives(bool)
def is_a(e: Emitter, value: Value, *kinds: Value) -> str:
    wanted = list(map(_known, kinds))
    if not class_of(value):
        wanted = [kind for kind in wanted if kind in ALWAYS or e.world.exists(BASES[kind])]
    return e.is_kind(value, *wanted) if wanted else "false"


@gives(int)
def kind(e: Emitter, value: Value) -> Value | str:
    """A value's kind, which is also the number of the basic class of that kind."""
    if cls := class_of(value):
        return Const(kind_of(cls))
    return e.math("and", e.any_field(value, at.CLASS), 30)


@gives(int)
def class_number(e: Emitter, cls: Value) -> Value:
    return Const(e.class_word(_known(cls)) // 2)


@gives(bool)
def exists(e: Emitter, cls: Value) -> Value:
    return Const(e.world.exists(_known(cls)))


@primitive
def typed(e: Emitter, value: Value, known: Value) -> Value:
    """Promise that a value has a class, or a `Type`."""
    promise = _known(known)
    return Word(e.word(value), promise if isinstance(promise, Type) else Type(promise))


@primitive
def like(e: Emitter, result: Value, *sources: Value) -> Value:
    """Promise that a container has the first source's basic class, and the sources' items."""
    types = [type_of(shape_of(source)) for source in sources]
    cls = types[0].cls and BASES[kind_of(types[0].cls)]
    contents = Type(tuple, types[0].item, types[0].length)
    for other in types[1:]:
        contents = type_of(join(contents, Type(tuple, other.item, other.length)))
    return Word(e.word(result), Type(cls, contents.item if cls in (tuple, frozenset) else None))


@primitive
def same_class(e: Emitter, result: Value, source: Value) -> Value:
    cls = class_of(source)
    return Word(e.word(result), Type(cls and runtime_class(cls)))


@primitive
def plainly(e: Emitter, sequence: Value) -> Value:
    """Any object with ITEMS, seen as a tuple: without the methods of its own class."""
    known = type_of(shape_of(sequence))
    return Word(e.word(sequence), Type(tuple, iteration.item_type(known), known.length))


@primitive
def built(e: Emitter, value: Value) -> Value:
    return e.built(value)


@primitive
def special(e: Emitter, name: Value, owner: Value, *args: Value) -> Value:
    """Call a special method, if the owner's class defines it; or else give NotImplemented."""
    method = _known(name)
    cls = class_of(owner)

    def call(cls: type) -> Value:
        receiver = owner if class_of(owner) else Word(e.word(owner), Type(cls))
        return e.call(Const(classes.special_method(cls, method)), receiver, *args)

    if cls or not isinstance(owner, Word):
        return call(cls) if cls and classes.special_method(cls, method) else Const(NotImplemented)
    cases = ((e.is_one_of(owner, [each]), partial(call, each)) for each in e.world.defining(method))
    return e.choose(cases, lambda: Const(NotImplemented))


@gives(bool)
def defines(e: Emitter, owner: Value, name: Value) -> str:
    if cls := class_of(owner):
        return "true" if classes.special_method(cls, _known(name)) else "false"
    return e.is_one_of(owner, e.world.defining(_known(name)))


@primitive
def by_class(e: Emitter, value: Value, test: Value, action: Value, problem: Value) -> Value:
    """`action(value)`, compiled for each class that passes a test."""
    if cls := class_of(value):
        e.require("true" if _known(test)(cls) else "false", _known(problem))
        return e.call(action, value)
    candidates = e.world.where(_known(test), _known(test))
    return attributes.dispatch(e, value, candidates, partial(e.call, action), _known(problem))


@gives(tuple)
def attribute_names(e: Emitter, cls: Value) -> Value:
    return Const(e.world.attributes(_known(cls)))


@primitive
def blank(e: Emitter, cls: Value) -> Value:
    """An instance whose attributes have no values yet."""
    if not classes.is_record(record := _known(cls)) or issubclass(record, Enum):
        raise Unsupported(f"{record.__name__}()")
    words = [e.word(UNBOUND)] * len(e.world.attributes(record))
    return Word(e.new_object(record, words), Type(record))


@primitive
def with_fields(e: Emitter, thing: Value, names: Value, values: Value, caches: Value) -> Value:
    """Set attributes, and remember what is known of them. Only the `caches` will ever change."""
    cls = class_of(thing)
    assert cls
    given = dict(zip(_known(names), iteration.raw_parts(e, values) or (), strict=True))
    e.world.add_attributes(cls, given)
    for name, value in given.items():
        attributes.assign(e, thing, name, value, raw=True)
    for name in _known(caches):
        e.world.caches.add((cls, name))
        del given[name]
    shapes = [
        shape_of(given[n]) if n in given else Type(unbound=True) for n in e.world.attributes(cls)
    ]
    fields = tuple(shape if isinstance(shape, Const) else type_of(shape) for shape in shapes)
    return Word(e.word(thing), Type(cls, fields=fields))


@primitive
def as_class(e: Emitter, thing: Value, cls: Value) -> Value:
    return thing if class_of(thing) else Word(e.word(thing), Type(_known(cls)))


@primitive
def own_attribute(e: Emitter, thing: Value, name: Value) -> Value:
    cls = class_of(thing)
    assert cls
    e.world.add_attributes(cls, [_known(name)])
    return attributes.attribute(e, thing, _known(name))


@gives(bool)
def has_only(e: Emitter, thing: Value, names: Value) -> str:
    """Whether an instance has no attributes but these."""
    test = "true"
    for index, name in enumerate(e.world.attributes(class_of(thing) or object)):
        if name not in _known(names) and not classes.is_cache(class_of(thing) or object, name):
            word = e.element(attributes.body(e, thing), 2 * index)
            test = e.both(test, e.test("eq", word, e.word(UNBOUND)))
    return test


@gives(int)
def raw_size(e: Emitter, sequence: Value) -> Value:
    return (
        Const(len(sequence.parts))
        if isinstance(sequence, Group)
        else iteration.length_of(e, sequence)
    )


@gives(tuple)
def raw_parts(e: Emitter, sequence: Value, count: Value) -> Value:
    return tuple_of(iteration.part_of(e, sequence, index) for index in range(_known(count)))


@primitive
def get_attribute(e: Emitter, owner: Value, name: Value) -> Value:
    return attributes.attribute(e, owner, _known(name))


@primitive
def set_attribute(e: Emitter, owner: Value, name: Value, value: Value, raw: Value) -> Value:
    return attributes.assign(e, owner, _known(name), value, raw=_known(raw))


@primitive
def owner_of(e: Emitter, source: Value) -> Value:
    """The object whose `__dict__` this is, or None."""
    return source.parts[0] if isinstance(source, Group) and source.form is Form.ATTRIBUTES else NONE


@primitive
def has_attribute(e: Emitter, owner: Value, name: Value) -> Value:
    return attributes.has(e, owner, _known(name))


@primitive
def class_value(e: Emitter, value: Value) -> Value:
    return attributes.class_value(value)


@gives(bool)
def is_instance(e: Emitter, value: Value, cls: Value) -> str:
    return operators.is_instance(e, value, cls)


# Compile time


@gives(bool)
def is_known(e: Emitter, value: Value) -> Value:
    return Const(isinstance(value, Const))


@gives(bool)
def is_unrolled(e: Emitter, parts: Value) -> Value:
    """Whether `each` can take these."""
    known = type_of(shape_of(parts)).length
    return Const(class_of(parts) is tuple and known is not None and known <= 8)


@gives(bool)
def is_unbuilt(e: Emitter, value: Value) -> Value:
    return Const(not isinstance(value, Word))


@primitive
def varying(e: Emitter, args: Value) -> Value:
    """The key under which a call's result is remembered."""
    return e.built(args) if isinstance(args, Const) else args


@gives(bool)
def is_object(e: Emitter, value: Value) -> Value:
    return Const(not isinstance(value, Static))


@primitive
def compute(e: Emitter, function: Value, *args: Value) -> Value:
    """Run one of the library's own functions now, on constants."""
    key: Hashable = (function, *args)
    return e.program.constant(key, lambda: _known(function)(*map(_known, args)))


@gives(tuple)
def each(e: Emitter, function: Value, *sources: Value) -> Value:
    """`tuple(map(function, *sources))`, with a copy of the code for each item."""
    columns = [iteration.raw_parts(e, source, 1000) or () for source in sources]
    return tuple_of([e.call(function, *row) for row in zip(*columns, strict=False)])


@primitive
def group(e: Emitter, form: Value, *parts: Value) -> Value:
    shape = _known(form)
    return Group(shape, parts)


@primitive
def as_tuple(e: Emitter, cls: Value, source: Value) -> Value:
    """An instance of a tuple class."""
    if class_of(source) is _known(cls) is tuple:
        return source
    if (
        parts := iteration.known_parts(e, source, 64 if _known(cls) is not tuple else 4)
    ) is not None:
        return tuple_of(parts, _known(cls))
    return as_new(e, cls, source)


def as_new(e: Emitter, cls: Value, source: Value) -> Value:
    if isinstance(source, Const | Word) and class_of(source) is not at.Stream:
        sequence = iteration.as_sequence(e, source)
        copy = e.run("copied", sequence, Const(e.class_word(_known(cls)) // 2))
        fixed = issubclass(_known(cls), tuple)
        contents = iteration.item_type(type_of(shape_of(sequence))) if fixed else None
        return Word(e.word(copy), Type(_known(cls), contents))
    return iteration.collect(e, source, _known(cls))


collected = primitive(as_new)


@primitive
def sequence(e: Emitter, source: Value) -> Value:
    return iteration.as_sequence(e, source)


@primitive
def call_with(e: Emitter, function: Value, names: Value, values: Value) -> Value:
    parts = iteration.raw_parts(e, values) or ()
    return e.program.call(e, function, [], dict(zip(_known(names), parts, strict=True)))


@primitive
def partial_of(e: Emitter, function: Value, /, *args: Value, **named: Value) -> Value:
    return Group(Form.PARTIAL, (function, dict_of(named), *args))


@primitive
def run(e: Emitter, name: Value, *args: Value) -> Value:
    """Call a library function by name, for one module cannot import all the others."""
    return e.run(_known(name), *args)


@gives(int)
def serial(e: Emitter, key: Value) -> Value:
    """A small number that no other key has."""
    e.world.remembers = True
    numbers: Any = e.program.constant("serials", dict).value
    return Const(numbers.setdefault(key, len(numbers)))


@gives(bool)
def remembers(e: Emitter) -> Value:
    return Const(e.world.ask("remembers", lambda: e.world.remembers))


@gives(bool)
def is_hashing(e: Emitter) -> Value:
    """Whether the result of `hash` can only end up as an object's hash."""
    names = (code.co_name for code in e.inlined)
    return Const(any("hash" in name or name.endswith("init__") for name in names))


@primitive
def iterate(e: Emitter, source: Value) -> Value:
    return iteration.iterate(e, source)


@primitive
def next_of(e: Emitter, iterator: Value, default: Value = ABSENT) -> Value:
    return iteration.next_of(e, iterator, None if default == ABSENT else default)


@primitive
def zipped(e: Emitter, sources: Value, strict: Value) -> Value:
    return iteration.Zip(e, iteration.raw_parts(e, sources) or [], _known(strict)).made()


@primitive
def size(e: Emitter, value: Value) -> Value:
    return operators.length(e, value)


# Codes and bits


@primitive
def stored_code(e: Emitter, value: Value) -> str:
    return operators.stored_code(e, value)


@gives(bool)
def is_exact(e: Emitter, code: Value) -> str:
    return operators.is_exact(e, e.word(code))


@gives(bool)
def has_tag(e: Emitter, code: Value, tag: Value) -> str:
    return e.test("eq", e.math("and", e.word(code), 15), _known(tag))


@primitive
def tagged(e: Emitter, payload: Value, tag: Value) -> str:
    return e.math("or", e.math("shl", e.word(payload), 4 - 1), _known(tag))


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
def scatter(e: Emitter, code: Value, multiplier: Value, shift: Value) -> str:
    """An even number, below two to the power of 62 less `shift`, for a code."""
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
    return e.math(_known(name), e.word(a), e.math("ashr", e.word(b), 1))


@gives(int)
def undoubled(e: Emitter, value: Value) -> str:
    """An int as the raw word that the engines expect."""
    return e.math("ashr", e.word(value), 1)


@gives(int)
def matches(e: Emitter, array: Value, word: Value) -> str:
    """A bit for each of the next LANES words of an array that is this word."""
    one = e.op(f"insertelement {VECTOR} poison, i64 {e.word(word)}, i32 0")
    every = e.op(f"shufflevector {VECTOR} {one}, {VECTOR} poison, <{LANES} x i32> zeroinitializer")
    return _lanes(e, f"icmp eq {VECTOR} {_vector(e, array)}, {every}")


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
def goes_by_word(e: Emitter, sequence: Value, sought: Value) -> Value:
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
def universe(e: Emitter, name: Value) -> str:
    """A field of the dict that gives members their bits. It never changes once the code runs."""
    pointer = e.pointer(e.heap.words[at.UNIVERSE], 8 * _known(name) - 1)
    return e.op(f"load i64, ptr {pointer}, !invariant.load !2")


@primitive
def universe_object(e: Emitter) -> Value:
    return Word(str(e.heap.words[at.UNIVERSE]), Type(dict))


@gives(int)
def counted_members(e: Emitter) -> Value:
    """How many of the universe's first members are 0, 1, 2 and so on."""
    members = enumerate([*e.world.members, None])
    return Const(next(at for at, member in members if type(member) is not int or member != at))


@gives(int)
def set_words(e: Emitter) -> Value:
    return Const(e.world.set_words)


@gives(int)
def bit_of(e: Emitter, member: Value) -> Value:
    return Const(e.world.members.index(_known(member)))


# Numbers


@gives(int)
def integer(e: Emitter, value: Value) -> Value | str:
    return value if class_of(value) is int else e.integer(value)


@primitive
def whole_operation(e: Emitter, name: Value, a: Value, b: Value) -> Value:
    return integers.operate(e, _known(name), e.integer(a), e.integer(b))


def _double(e: Emitter, bits: Value) -> str:
    return e.op(f"bitcast i64 {e.word(bits)} to double")


def _bits(e: Emitter, double: str) -> str:
    return e.op(f"bitcast double {double} to i64")


@gives(int)
def real_operation(e: Emitter, name: Value, *operands: Value) -> str:
    """An LLVM instruction or intrinsic on the bits of floats."""
    what, doubles = _known(name), [_double(e, each) for each in operands]
    if what.startswith("llvm."):
        listed = ", ".join(f"double {each}" for each in doubles)
        return _bits(e, e.op(f"call double @{what}.f64({listed})"))
    return _bits(e, e.op(f"{what} double {', '.join(doubles)}"))


@gives(bool)
def real_test(e: Emitter, relation: Value, a: Value, b: Value) -> str:
    return e.op(f"fcmp {_known(relation)} double {_double(e, a)}, {_double(e, b)}")


@gives(int)
def to_real(e: Emitter, value: Value) -> str:
    return _bits(e, e.op(f"sitofp i64 {e.math('ashr', e.word(value), 1)} to double"))


@gives(int)
def from_real(e: Emitter, bits: Value) -> str:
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
    return e.op(f"icmp {_known(relation)} {WIDE} {_widened(e, a)}, {_widened(e, b)}")


@primitive
def wide(e: Emitter, name: Value, a: Value, b: Value) -> Value:
    """An LLVM instruction on ints of either size, whose result is known to fit a wide one."""
    result = e.op(f"{_known(name)} {WIDE} {_widened(e, a)}, {_widened(e, b)}")
    word = e.math("shl", e.op(f"trunc {WIDE} {result} to i64"), 1)
    narrowed = e.op(f"sext i64 {e.math('ashr', word, 1)} to {WIDE}")

    def boxed() -> Value:
        thing = e.header(e.allocate(8 * at.BODY + at.WIDE_BITS // 8), e.class_word(Wide), 2, 0)
        e.do(f"store {WIDE} {result}, ptr {e.pointer(thing, 8 * at.BODY - 1)}, align 8")
        return Word(thing)

    fits = e.op(f"icmp eq {WIDE} {result}, {narrowed}"), lambda: Word(word, INT)
    return e.choose([fits], boxed)
