"""Iterators as cursors: a few local variables, and code that is emitted where they are used."""

from collections.abc import Hashable, Sequence
from enum import EnumMeta

from statespace.compiler.lowering import classes
from statespace.compiler.lowering import memory as at
from statespace.compiler.lowering.assembly import Label
from statespace.compiler.lowering.emitter import Emitter, Junction, Slots
from statespace.compiler.lowering.memory import Stream, kind_of
from statespace.compiler.lowering.values import (
    ANY,
    CHARACTER,
    INT,
    Const,
    Form,
    Group,
    Static,
    Type,
    Unsupported,
    Value,
    Word,
    class_of,
    has_form,
    is_tuple,
    shape_of,
    tuple_of,
    type_of,
)

FIRST_CAPACITY = 32
IMMUTABLE = (at.TUPLE, at.STR, at.BYTES, at.RANGE, at.VIEW)


class Cursor(Static):
    def __init__(self, e: Emitter) -> None:
        self._e = e
        self.site: Hashable = e.new_site(type(self).__name__)

    def advance(self, e: Emitter, done: Label) -> Value:
        """The next item. If there is none, control goes to `done`."""
        raise NotImplementedError

    def escape(self, e: Emitter) -> Value:
        self._e.learn_escape(self.site)
        raise Unsupported("an iterator that is kept as a value")

    def made(self) -> Value:
        """The cursor; or all its items at once, if it will be needed as an object."""
        return collect(self._e, self, Stream) if self.site in self._e.lessons.escaping else self


class _Walk(Cursor):
    """Through a sequence, which may grow meanwhile; or through the entries of a dict."""

    def __init__(self, e: Emitter, source: Value, part: Form = Form.KEYS) -> None:
        super().__init__(e)
        self._part, self._advanced = part, False
        self._mark = e.label, len(e.label.lines)
        sequence = as_sequence(e, source, Word(e.math("add", 0, 2), INT))
        self._type = type_of(shape_of(sequence))
        self._fixed = isinstance(sequence, Const) or self._type.length is not None
        self._fixed |= kind_of(self._type.cls or list) in IMMUTABLE
        self._held = Slots.holding(e, self._bounds(e, sequence) if self._fixed else sequence)
        self._index = Slots.holding(e, Const(0), INT)

    def _bounds(self, e: Emitter, sequence: Value) -> Group:
        word = e.word(sequence)
        fields = (at.ITEMS, at.VALUES) if self._part is not Form.KEYS else (at.ITEMS,)
        arrays = [Word(e.field(word, field), INT) for field in fields]
        return Group(tuple, (length_of(e, sequence), *arrays))

    def advance(self, e: Emitter, done: Label) -> Value:
        label, line = self._mark  # whether a set's order may matter is only known now
        noted = 0 if e.orderless and not self._advanced else 2
        label.lines[line] = f"{label.lines[line][:-1]}{noted}"
        self._advanced = True
        held = self._held.load(e)
        length, *arrays = (held if isinstance(held, Group) else self._bounds(e, held)).parts
        index = e.word(self._index.load(e))
        e.proceed_if(e.test("slt", index, e.word(length)), done)
        self._index.store(e, Word(e.math("add nsw", index, 2)))
        types = item_type(self._type), self._type.entry or ANY
        entry = [Word(e.element(e.word(a), index), t) for a, t in zip(arrays, types, strict=False)]
        return tuple_of(entry) if self._part is Form.ITEMS else entry[-1]


class _Count(Cursor):
    """Through a range."""

    def __init__(self, e: Emitter, start: Value, stop: Value, step: Value) -> None:
        super().__init__(e)
        self._next = Slots.holding(e, start, INT)
        self._stop, self._step = Slots.holding(e, stop), Slots.holding(e, step)

    def advance(self, e: Emitter, done: Label) -> Value:
        number, stop, step = (e.word(s.load(e)) for s in (self._next, self._stop, self._step))
        below, above = e.test("slt", number, stop), e.test("sgt", number, stop)
        e.proceed_if(e.op(f"select i1 {e.test('sgt', step, 0)}, i1 {below}, i1 {above}"), done)
        if step in ("2", "-2"):
            following = e.math("add nsw", number, step)
        else:
            following = e.op(f"call i64 @llvm.sadd.sat.i64(i64 {number}, i64 {step})")
        self._next.store(e, Word(following))
        return Word(number, INT)


class Zip(Cursor):
    def __init__(self, e: Emitter, sources: Sequence[Value], strict: bool) -> None:
        super().__init__(e)
        self._cursors, self._strict = [cursor_of(e, source) for source in sources], strict

    def advance(self, e: Emitter, done: Label) -> Value:
        orderless, e.orderless = e.orderless, False
        if not self._strict:
            items = [cursor.advance(e, done) for cursor in self._cursors]
        else:
            items = self._advance_strictly(e, done)
        e.orderless = orderless
        return tuple_of(items)

    def _advance_strictly(self, e: Emitter, done: Label) -> list[Value]:
        found, items = Slots.holding(e, Const(0), INT), []
        for cursor in self._cursors:
            onward = e.new_label()
            items.append(Slots.holding(e, cursor.advance(e, onward)))
            found.store(e, Word(e.math("add", e.word(found.load(e)), 2)))
            e.jump(onward)
            e.label = onward
        count = e.word(found.load(e))
        e.proceed_if(e.test("ne", count, 0), done)
        e.require(e.test("eq", count, 2 * len(items)), ValueError)
        return [item.load(e) for item in items]


class _Drain(Cursor):
    """Through an iterator that is an object."""

    def __init__(self, e: Emitter, stream: Value) -> None:
        super().__init__(e)
        self._stream = Slots.holding(e, stream)

    def advance(self, e: Emitter, done: Label) -> Value:
        stream = self._stream.load(e)
        e.proceed_if(e.test("ne", e.field(e.word(stream), at.LENGTH), 0), done)
        return e.run("take_next", stream)

    def escape(self, e: Emitter) -> Value:
        return self._stream.load(e)


def iterate(e: Emitter, source: Value) -> Value:
    """`iter(source)`."""
    cls = class_of(source)
    if isinstance(source, Cursor) or cls is Stream:
        return source
    if cls and (method := classes.special_method(cls, "__iter__")):
        return e.call(Const(method), source)
    if isinstance(source, Const) and isinstance(span := source.value, range):
        source = Group(range, (Const(span.start), Const(span.stop), Const(span.step)))
    if isinstance(source, Group) and source.form is range:
        return _Count(e, *source.parts).made()
    if isinstance(source, Group) and source.form in (Form.KEYS, Form.VALUES, Form.ITEMS):
        assert isinstance(source.form, Form)
        return _Walk(e, source.parts[0], source.form).made()
    return _Walk(e, source).made()


def cursor_of(e: Emitter, source: Value) -> Cursor:
    iterator = iterate(e, source)
    if isinstance(iterator, Cursor):
        return iterator
    e.require(e.is_kind(iterator, at.ITERATOR), "an iterator class")
    return _Drain(e, iterator)


def next_of(e: Emitter, iterator: Value, default: Value | None) -> Value:
    if not isinstance(iterator, Cursor):
        e.require(e.is_kind(iterator, at.ITERATOR), "an iterator class")
        iterator = _Drain(e, iterator)
    done, junction = e.new_label(), Junction(e)
    orderless, e.orderless = e.orderless, False
    with e.path():
        junction.arrive({"": iterator.advance(e, done)})
    e.label, e.orderless = done, orderless
    if default is None:
        e.throw(Const(StopIteration))
    else:
        junction.arrive({"": default})
    return junction.merge()[""]


def item_type(sequence: Type) -> Type:
    kind = kind_of(sequence.cls or object)
    if kind in (at.BYTES, at.BYTEARRAY, at.RANGE):
        return INT
    return CHARACTER if kind == at.STR else sequence.item or ANY


def length_of(e: Emitter, container: Value) -> Value:
    """The LENGTH field of what is known to be a container."""
    known = type_of(shape_of(container)).length
    return Word(e.field(e.word(container), at.LENGTH), INT) if known is None else Const(known)


def as_sequence(e: Emitter, source: Value, noted: Value | None = None) -> Value:
    """An iterable as an object that has ITEMS. Unless `noted` is 0, a set's order may matter."""
    noted = noted or Const(0 if e.orderless else at.BY_POSITION)
    if isinstance(source, Const) and isinstance(source.value, EnumMeta):
        return Const(tuple(source.value))
    if isinstance(source, Const) and type(source.value) in DICT_VIEWS:
        return Const(tuple(source.value))  # type: ignore[arg-type]
    cls = class_of(source)
    if isinstance(source, Cursor) or (cls and classes.special_method(cls, "__iter__")):
        return collect(e, source, tuple)
    source = e.built(source)
    if cls and kind_of(cls) in at.SETS:
        members = e.run("members", source, noted)
        item = None if e.world.exists(at.Mixed) else type_of(shape_of(source)).item
        return Word(e.word(members), Type(at.View, item))
    plain = e.is_kind(source, *at.SEQUENCES, at.VIEW, at.DICT)
    if not cls:
        plain = e.both(plain, e.negated(e.is_one_of(source, e.world.defining("__iter__"))))
    return e.choose([(plain, lambda: source)], lambda: e.run("listed", source, noted), likely=True)


DICT_VIEWS: tuple[type, ...] = (type({}.keys()), type({}.values()), type({}.items()))


def collect(e: Emitter, source: Value, cls: type) -> Value:
    """A new tuple, list or stream of an iterable's items."""
    cursor, done = cursor_of(e, source), e.new_label()
    array = Slots.holding(e, Word(e.allocate(8 * FIRST_CAPACITY), INT))
    count, capacity = (Slots.holding(e, Const(n), INT) for n in (0, FIRST_CAPACITY))
    loop, item = e.new_label(), ANY
    e.jump(loop)
    e.label = loop
    with e.path():
        value = e.built(cursor.advance(e, done))
        item, index, full = type_of(shape_of(value)), e.word(count.load(e)), e.new_label()
        e.proceed_if(e.test("ne", index, e.word(capacity.load(e))), full, likely=True)
        with e.inside(full):
            capacity.store(e, doubled := Word(e.math("shl", index, 2), INT))
            array.store(e, e.run("moved", array.load(e), Word(index, INT), doubled))
            e.jump(roomy := e.new_label())
        e.jump(roomy)
        e.label = roomy
        e.set_element(e.word(array.load(e)), index, e.word(value))
        count.store(e, Word(e.math("add nsw", index, 2)))
        e.jump(loop)
    e.label = done
    length, items = e.word(count.load(e)), e.word(array.load(e))
    thing = e.header(e.allocate(8 * (at.BODY + 1)), e.class_word(cls), length, items)
    e.set_field(thing, at.CAPACITY, e.word(capacity.load(e)))
    return Word(thing, Type(cls, item if cls is tuple else None))


def known_parts(e: Emitter, source: Value, most: int = 64) -> list[Value] | None:
    """The items of a tuple, or of a fresh list, if their number is known and small."""
    cls = class_of(source)
    if not (is_tuple(source) or has_form(source, list)) or not cls:
        return None
    if classes.special_method(cls, "__iter__"):
        return None
    return raw_parts(e, source, most)


def raw_parts(e: Emitter, source: Value, most: int = 64) -> list[Value] | None:
    if isinstance(source, Group):
        return list(source.parts)
    length = type_of(shape_of(source)).length
    if length is None or length > most:
        return None
    return [part_of(e, source, index) for index in range(length)]


def part_of(e: Emitter, source: Value, index: int) -> Value:
    """An item of a sequence that is known to be long enough."""
    if isinstance(source, Group):
        return source.parts[index]
    if isinstance(source, Const) and isinstance(source.value, tuple):
        return Const(tuple.__getitem__(source.value, index))
    known = type_of(shape_of(source))
    shape = known.fields[index] if known.fields and is_tuple(source) else item_type(known)
    if isinstance(shape, Const):
        return shape
    return Word(e.element(e.field(e.word(source), at.ITEMS), 2 * index), shape)


def unpack(e: Emitter, source: Value, count: int) -> list[Value]:
    """`a, b, c = source`."""
    parts = known_parts(e, source)
    if parts is not None:
        e.require("true" if len(parts) == count else "false", ValueError)
        return parts
    sequence = as_sequence(e, source, Const(at.BY_POSITION))
    e.require(e.test("eq", e.word(length_of(e, sequence)), 2 * count), ValueError)
    return [part_of(e, sequence, index) for index in range(count)]
