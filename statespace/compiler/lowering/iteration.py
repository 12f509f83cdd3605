"""Iterators as cursors: a few local variables, and code that is emitted where they are used."""

from collections.abc import Hashable, Sequence
from enum import EnumMeta, IntEnum
from functools import partial
from typing import Any

from attrs import evolve

from statespace.compiler.lowering import bags, classes
from statespace.compiler.lowering import memory as at
from statespace.compiler.lowering.assembly import Label
from statespace.compiler.lowering.emitter import (
    ENDLESS,
    STORED,
    Emitter,
    Phi,
    Slots,
    reached_from,
)
from statespace.compiler.lowering.memory import Stream, kind_of
from statespace.compiler.lowering.values import (
    ANY,
    CHARACTER,
    INT,
    Const,
    Form,
    Static,
    Type,
    Unsupported,
    Value,
    VirtualObject,
    Word,
    class_of,
    has_form,
    is_tuple,
    shape_of,
    statics,
    tuple_of,
    type_of,
)

FIRST_CAPACITY = 32
IMMUTABLE = (at.TUPLE, at.STR, at.BYTES, at.RANGE, at.VIEW)
CHANGED = "a dict, a set or a deque that changes during a loop over it"
VIEWS = (Form.KEYS, Form.VALUES, Form.ITEMS)


class Order(IntEnum):
    """What the code that takes items needs of their order."""

    NEEDED = 0
    FREE_UNTIL_EXIT = 1  # it may leave early; the iterator then still runs to its end
    FREE = 2


class Cursor(Static):
    def __init__(self, e: Emitter) -> None:
        self._e = e
        self.site: Hashable = e.new_site(type(self).__name__)
        self.is_named = False  # whether a variable of the rules refers to it

    def advance(self, e: Emitter, done: Label, order: Order = Order.NEEDED) -> Value:
        """The next item. If there is none, control goes to `done`."""
        can_see_rest = self.is_named and order is Order.FREE_UNTIL_EXIT
        return self._next(e, done, Order.NEEDED if can_see_rest else order)

    def _next(self, e: Emitter, done: Label, order: Order) -> Value:
        raise NotImplementedError

    def escape(self, e: Emitter) -> Value:
        self._e.learn_escape(self.site)
        raise Unsupported("an iterator that is kept as a value")

    def made(self) -> Value:
        """The cursor; or all its items at once, if it will be needed as an object."""
        return run_ahead(self._e, self) if self.site in self._e.feedback.escaping else self


def note_named(value: Value) -> None:
    if not isinstance(value, Const | Word):
        for cursor in statics(shape_of(value)):
            if isinstance(cursor, Cursor):
                cursor.is_named = True


class _Walk(Cursor):
    """Through a sequence, which may grow meanwhile; or through a set, or the entries of a dict."""

    WAITING, OPEN = Const(1), Const(2)  # stages of a walk through something unordered

    def __init__(self, e: Emitter, source: Value, part: Form = Form.KEYS) -> None:
        super().__init__(e)
        self._part = part
        source = source if isinstance(source, Const) else e.built(bags.peek(e, source))
        sequence = items_of(e, source)
        self._type = type_of(shape_of(sequence))
        self._fixed = isinstance(sequence, Const) or self._type.length is not None
        self._fixed |= kind_of(self._type.cls or list) in IMMUTABLE
        self._sequence = Slots.holding(e, sequence)
        self._bounds_held = Slots.holding(e, self._bounds(e, sequence)) if self._fixed else None
        self._index = Slots.holding(e, Const(0), INT)
        self._stage: Slots | None = None
        if bags.may_be_unordered(e, sequence):
            waiting = e.select(bags.is_unordered(e, sequence), e.word(self.WAITING), 0)
            self._stage = Slots.holding(e, Word(waiting, INT))
        self._watched = _watched(e, source)

    def held(self) -> Sequence[Slots]:
        return [self._sequence, *self._watched[:1]]

    def _bounds(self, e: Emitter, sequence: Value) -> VirtualObject:
        word = e.word(sequence)
        fields = (at.ITEMS, at.VALUES) if self._part is not Form.KEYS else (at.ITEMS,)
        arrays = [Word(e.field(word, field), INT) for field in fields]
        return VirtualObject(tuple, (length_of(e, sequence), *arrays))

    def _next(self, e: Emitter, done: Label, order: Order) -> Value:
        if self._watched:
            thing, code = (e.word(slots.load(e)) for slots in self._watched)
            changes = e.math("xor", e.field(thing, at.CODE), code)
            e.require(e.test("ult", changes, at.CHANGE << 4), CHANGED)
        if self._stage:
            done = self._settle_order(e, self._stage, done, order)
        held = self._bounds_held and self._bounds_held.load(e)
        bounds = (
            held if isinstance(held, VirtualObject) else self._bounds(e, self._sequence.load(e))
        )
        length, *arrays = bounds.parts
        index = e.word(self._index.load(e))
        e.proceed_if(e.test("slt", index, e.word(length)), done)
        self._index.store(e, Word(e.math("add nsw", index, 2)))
        types = item_type(self._type), self._type.entry or ANY
        entry = [Word(e.element(e.word(a), index), t) for a, t in zip(arrays, types, strict=False)]
        return tuple_of(entry) if self._part is Form.ITEMS else entry[-1]

    def _settle_order(self, e: Emitter, stage: Slots, done: Label, order: Order) -> Label:
        """Before the first item, open an independent loop or choose an order. Say where to end."""

        def is_at(wanted: Const) -> str:
            return e.test("eq", e.word(stage.load(e)), e.word(wanted))

        def begin() -> None:
            stage.store(e, self.OPEN if order else Const(0))
            if order:
                e.run("open_loop")
            else:
                self._sequence.store(e, e.run("ordered", self._sequence.load(e)))

        def end() -> None:
            stage.store(e, Const(0))
            e.run("close_loop")

        e.when(is_at(self.WAITING), begin, rare=True)
        if not order:
            return done
        e.set_loops += 1
        with e.inside(closing := e.new_label()):
            e.when(is_at(self.OPEN), end)
            e.jump(done)
        return closing


def _watched(e: Emitter, source: Value) -> list[Slots]:
    """What Python does not let change during a loop, and its code, which counts its changes."""
    if not isinstance(source, Word) or source.type.length is not None:
        return []
    is_strict = e.is_kind(source, at.DICT, at.SET, at.DEQUE)
    if is_strict == "false":
        return []
    thing = e.select(is_strict, source.register, e.heap.none)
    return [Slots.holding(e, Word(thing)), Slots.holding(e, Word(e.field(thing, at.CODE), INT))]


class WorkList(Cursor):
    """Pops from a list until it is empty. See `work_lists.py`."""

    def __init__(
        self, e: Emitter, todo: Value, seen: Value, *, from_front: bool, may_be_free: bool
    ) -> None:
        super().__init__(e)
        self._from_front, self._may_be_free = from_front, may_be_free
        self._todo, self._seen = Slots.holding(e, todo), Slots.holding(e, seen)
        self._has_begun = Slots.holding(e, Const(0), INT)

    def held(self) -> Sequence[Slots]:
        return [self._todo, self._seen]

    def _next(self, e: Emitter, done: Label, order: Order) -> Value:
        todo, is_free = self._todo.load(e), bool(order) and self._may_be_free

        def begin() -> None:
            self._has_begun.store(e, Const(1))
            e.run("begin_work", todo, self._seen.load(e), Const(is_free))

        e.when(e.test("eq", e.word(self._has_begun.load(e)), 0), begin, rare=True)
        e.set_loops += is_free
        has_work = e.test("eq", e.word(e.run("has_work", todo)), e.heap.true)
        e.proceed_if(has_work, closing := e.new_label())
        with e.inside(closing):
            e.run("end_work", todo)
            e.jump(done)
        return e.run("take_work", todo, Const(self._from_front))


class _Count(Cursor):
    """Through a range."""

    def __init__(self, e: Emitter, start: Value, stop: Value, step: Value) -> None:
        super().__init__(e)
        self._number = Slots.holding(e, start, INT)
        self._step, self._true_stop = Slots.holding(e, step), Slots.holding(e, stop)
        bounds = [each.value for each in (start, stop) if isinstance(each, Const)]
        is_short = len(bounds) == 2 and all(-at.MOST_TURNS < n < at.MOST_TURNS for n in bounds)  # type: ignore[operator]
        self._may_be_long = e.checked and not is_short
        self._is_cut = self._may_be_long and step == Const(1)
        if self._is_cut:  # stop early, and give up there: that costs nothing for each turn
            far = e.op(f"call i64 @llvm.sadd.sat.i64(i64 {e.word(start)}, i64 {2 * at.MOST_TURNS})")
            stop = Word(e.op(f"call i64 @llvm.smin.i64(i64 {far}, i64 {e.word(stop)})"), INT)
        self._stop = Slots.holding(e, stop)

    def _next(self, e: Emitter, done: Label, order: Order) -> Value:
        number, stop, step = (e.word(s.load(e)) for s in (self._number, self._stop, self._step))
        below, above = e.test("slt", number, stop), e.test("sgt", number, stop)
        if self._is_cut:
            with e.inside(ending := e.new_label()):
                e.require(e.test("eq", stop, e.word(self._true_stop.load(e))), ENDLESS)
                e.jump(done)
            done = ending
        elif self._may_be_long:
            e.spend_fuel()
        e.proceed_if(e.op(f"select i1 {e.test('sgt', step, 0)}, i1 {below}, i1 {above}"), done)
        if step in ("2", "-2"):
            following = e.math("add nsw", number, step)
        else:
            following = e.op(f"call i64 @llvm.sadd.sat.i64(i64 {number}, i64 {step})")
        self._number.store(e, Word(following))
        return Word(number, INT)


class Zip(Cursor):
    def __init__(self, e: Emitter, sources: Sequence[Value], strict: bool) -> None:
        super().__init__(e)
        self._cursors, self._strict = [cursor_of(e, source) for source in sources], strict

    def held(self) -> Sequence[Static]:
        return self._cursors

    def _next(self, e: Emitter, done: Label, order: Order) -> Value:
        if not self._strict:
            return tuple_of([cursor.advance(e, done) for cursor in self._cursors])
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
        return tuple_of([item.load(e) for item in items])


class _Drain(Cursor):
    """Through an iterator that is an object."""

    def __init__(self, e: Emitter, stream: Value) -> None:
        super().__init__(e)
        self._stream = Slots.holding(e, stream)

    def held(self) -> Sequence[Slots]:
        return [self._stream]

    def _next(self, e: Emitter, done: Label, order: Order) -> Value:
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
        source = VirtualObject(range, (Const(span.start), Const(span.stop), Const(span.step)))
    if isinstance(source, VirtualObject) and source.form is range:
        return _Count(e, *source.parts).made()
    if isinstance(source, VirtualObject) and source.form in VIEWS:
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
    done, phi = e.new_label(), Phi(e)
    with e.path():
        phi.arrive({"": iterator.advance(e, done)})
    e.label = done
    if default is None:
        e.throw(Const(StopIteration))
    else:
        phi.arrive({"": default})
    return phi.merge()[""]


def item_type(sequence: Type) -> Type:
    kind = kind_of(sequence.cls or object)
    if kind in (at.BYTES, at.BYTEARRAY, at.RANGE):
        return INT
    return CHARACTER if kind == at.STR else sequence.item or ANY


def length_of(e: Emitter, container: Value) -> Value:
    """The LENGTH field of what is known to be a container."""
    known = type_of(shape_of(container)).length
    return Word(e.field(e.word(container), at.LENGTH), INT) if known is None else Const(known)


def as_sequence(e: Emitter, source: Value) -> Value:
    """An iterable as an object that has ITEMS, in a chosen order if Python's is unknown."""
    return items_of(e, source, in_order=True)


def items_of(e: Emitter, source: Value, *, in_order: bool = False) -> Value:
    """An iterable as an object that has ITEMS, which may be unordered."""

    def settled(items: Value) -> Value:
        if not (in_order and isinstance(items, Word) and bags.may_be_unordered(e, items)):
            return items
        known = evolve(items.type, unordered=False)
        usual = e.negated(bags.is_unordered(e, items)), lambda: items
        return Word(e.word(e.choose([usual], lambda: e.run("ordered", items))), known)

    if isinstance(source, Const) and isinstance(source.value, EnumMeta):
        return Const(tuple(source.value))
    if isinstance(source, Const) and type(source.value) in DICT_VIEWS:
        return Const(tuple(source.value))  # type: ignore[arg-type]
    cls = class_of(source)
    is_lazy = isinstance(source, Cursor) or has_form(source, *VIEWS)
    if is_lazy or (cls and classes.special_method(cls, "__iter__")):
        source = collect(e, source, tuple)
        return e.published(source) if in_order else bags.peek(e, source)
    source = e.built(source if in_order else bags.peek(e, source))
    if cls and kind_of(cls) in at.SETS:
        known = Type(at.View, type_of(shape_of(source)).item, unordered=True)
        return settled(Word(e.word(e.run("members", source)), known))
    kinds = (*at.SEQUENCES, at.VIEW, *[at.DICT] * (not (in_order and e.world.has_sets())))
    plain = e.is_kind(source, *kinds)
    if cls and kind_of(cls) == at.DICT:
        return settled(source)
    if not cls:
        plain = e.both(plain, e.negated(e.is_one_of(source, e.world.defining("__iter__"))))
    return e.choose(
        [(plain, lambda: source)], lambda: settled(e.run("listed", source)), likely=True
    )


DICT_VIEWS: tuple[type, ...] = (type({}.keys()), type({}.values()), type({}.items()))


def run_ahead(e: Emitter, cursor: Cursor) -> Value:
    """A stream of all the items that a cursor will give. See `runtime/pinning.py`."""
    e.class_word(Stream)
    reached = reached_from([cursor])
    if any(isinstance(each, Cursor) and each.is_named for each in reached):
        raise Unsupported(STORED)
    cells: list[Any] = [each for each in reached if hasattr(each, "pin")]
    for cell in cells:
        cell.pin(e, partial(_pin, e))
    variables = [slots for cell in cells for slots in cell.held()]
    for slots in reached:
        if isinstance(slots, Slots) and slots not in variables:
            _pin(e, slots.load(e))
    with e.uncatchable(STORED):
        return collect(e, cursor, Stream)


def _pin(e: Emitter, value: Value) -> None:
    if has_form(value, Form.BAG):
        value = e.built(value)
    if isinstance(value, VirtualObject):
        for part in value.parts:
            _pin(e, part)
    elif isinstance(value, Word) and value.type.cls not in (int, bool, str):
        e.run("pin", value, Const(0))


def collect(e: Emitter, source: Value, cls: type) -> Value:
    """A new sequence or stream of an iterable's items. A list or a tuple may be in a bag."""
    cursor, done = cursor_of(e, source), e.new_label()
    order = Order.FREE if cls in (list, tuple, Stream) else Order.NEEDED
    set_loops, outer = e.set_loops, e.register(at.FROZEN)
    innermost = Slots.holding(e, Word(outer, INT))  # differs once an item comes from a set
    array = Slots.holding(e, Word(e.allocate(8 * FIRST_CAPACITY), INT))
    count, capacity = (Slots.holding(e, Const(n), INT) for n in (0, FIRST_CAPACITY))
    loop, item = e.new_label(), ANY
    e.jump(loop)
    e.label = loop
    with e.path():
        value = e.built(cursor.advance(e, done, order))
        if cls is Stream:
            _pin(e, value)
        if e.set_loops > set_loops:
            loops = f"i64 {e.register(at.FROZEN)}, i64 {e.word(innermost.load(e))}"
            innermost.store(e, Word(e.op(f"call i64 @llvm.umax.i64({loops})")))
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
    result = Word(thing, Type(cls, item if cls is tuple else None))
    is_unordered = "false"
    if e.set_loops > set_loops:
        is_unordered = e.test("ne", e.word(innermost.load(e)), outer)
    return fresh_sequence(e, result, is_unordered)


def fresh_sequence(e: Emitter, items: Word, is_unordered: str) -> Value:
    cls = items.type.cls
    if cls is Stream:
        e.set_field(
            items.register, at.CODE, e.select(is_unordered, at.NO_CODE | bags.UNORDERED, at.NO_CODE)
        )
    needs_bag = cls is list or (cls is tuple and is_unordered != "false")
    return bags.new_bag(e, items, is_unordered) if needs_bag else items


def known_parts(e: Emitter, source: Value, most: int = 64) -> list[Value] | None:
    """The items of a tuple, or of a fresh list, if their number is known and small."""
    cls = class_of(source)
    if not (is_tuple(source) or has_form(source, list)) or not cls:
        return None
    if classes.special_method(cls, "__iter__"):
        return None
    return raw_parts(e, source, most)


def raw_parts(e: Emitter, source: Value, most: int = 64) -> list[Value] | None:
    if isinstance(source, VirtualObject):
        return list(source.parts)
    length = type_of(shape_of(source)).length
    if length is None or length > most:
        return None
    return [part_of(e, source, index) for index in range(length)]


def part_of(e: Emitter, source: Value, index: int) -> Value:
    """An item of a sequence that is known to be long enough."""
    if isinstance(source, VirtualObject):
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
    is_stored = e.is_one_of(source, [Stream])
    sequence = as_sequence(e, source)
    length = e.word(length_of(e, sequence))
    is_lazy = "true" if isinstance(source, Cursor) else is_stored
    if is_lazy != "false":  # Python stops at the first item too many, and leaves the rest
        is_read_alike = e.either(e.negated(is_lazy), e.test("sle", length, 2 * count + 2))
        e.require(is_read_alike, "unpacking an iterator that has too many items")
    e.require(e.test("eq", length, 2 * count), ValueError)
    return [part_of(e, sequence, index) for index in range(count)]
