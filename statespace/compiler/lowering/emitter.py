"""Emit code for Python values: building them, testing them, merging them, and failing."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from types import CodeType
from typing import Protocol

from attrs import Factory, define

from statespace.compiler.lowering import memory as at
from statespace.compiler.lowering.assembly import Assembly, Label, Operand
from statespace.compiler.lowering.heap import Heap, runtime_class
from statespace.compiler.lowering.memory import kind_of
from statespace.compiler.lowering.values import (
    ANY,
    BOOL,
    INT,
    NONE,
    Bundle,
    Const,
    Form,
    Shape,
    Static,
    Type,
    Unreachable,
    Unsupported,
    Value,
    VirtualObject,
    Word,
    class_of,
    filled,
    has_form,
    is_tuple,
    join,
    shape_of,
    statics,
    type_of,
    word_count,
)
from statespace.compiler.lowering.world import NUMPY, World

Arm = Callable[[], Value]
Keywords = dict[str, Value]

NO_MEMORY = "more working memory than compiled code has"
WRONG_TYPE = "an operator, a subscript or a loop, on an object that is no number or container"
EQUAL_MEMBERS = "sets whose members are equal but differ in class, like 1 and True"
OVERFLOW = "an int too large for compiled code"
ORDER = "a result that may depend on the order of a set, or of a dict in a state"
STORED = "a generator that is kept for later, while what it reads may change"
ENDLESS = "a loop that does not seem to end"


class Unit(Protocol):
    """What the emitter needs from the compilation that it is part of."""

    world: World
    heap: Heap

    def call(
        self, e: "Emitter", callee: Value, args: Sequence[Value], named: Keywords
    ) -> Value: ...

    def routine(self, name: str) -> object: ...

    def message(self, text: str) -> int: ...

    def shared_word(self) -> int: ...

    def constant(self, key: Hashable, make: Callable[[], object]) -> Const: ...


@define
class TypeFeedback:
    """What earlier attempts at a function have found out, by site in the code."""

    shapes: dict[Hashable, Shape] = Factory(dict)  # of variables that turned out to vary more
    escaping: set[Hashable] = Factory(set)  # iterators, and variables of closures


class Emitter(Assembly):
    """One attempt at a function. It is optimistic, and is made again while it learns anything."""

    def __init__(self, program: Unit, feedback: TypeFeedback) -> None:
        super().__init__()
        self.program, self.world, self.heap = program, program.world, program.heap
        self.feedback, self.learned = feedback, False
        self.callees: list[str] = []
        self.inlined: list[CodeType] = []
        self.site: Hashable = ()  # the chain of calls that leads to the current instruction
        self.place = ""  # the line of the game that is being compiled
        self.catcher: Callable[[], None] | None = None  # jumps to the enclosing `except`
        self.checked = True  # whether ints can overflow here
        self.set_loops = 0  # how many loops it has emitted that may be over something unordered
        self.shares = False  # whether it keeps variables where a second call would find them
        self._tests: dict[str, str] = {}
        self._exits: dict[tuple[str, Operand | None], Label] = {}
        self._sites: dict[Hashable, int] = {}

    def call(self, callee: Value, *args: Value, **named: Value) -> Value:
        return self.published(self.program.call(self, callee, args, named))

    def run(self, name: str, *args: Value) -> Value:
        """Call a function of the run-time library."""
        return self.call(Const(self.program.routine(name)), *args)

    def new_site(self, topic: Hashable) -> Hashable:
        """A name for something made here, which the next attempt will give it too."""
        count = self._sites[self.site, topic] = self._sites.get((self.site, topic), 0) + 1
        return self.site, topic, count

    def learn_escape(self, site: Hashable) -> None:
        self.learned |= site not in self.feedback.escaping
        self.feedback.escaping.add(site)

    # Failing

    def give_up(self, reason: str) -> None:
        """Leave compiled code, so that Python takes over."""
        self.jump(self._failure(self.program.message(reason), catchable=False))

    def require(self, test: str, problem: str | type[Exception]) -> None:
        """Unless a test holds, raise an exception or give up for a reason."""
        if test == "true":
            return
        catchable = not isinstance(problem, str)
        error = self.program.message(problem) if isinstance(problem, str) else self._error(problem)
        if test == "false":
            self.jump(self._failure(error, catchable))
            raise Unreachable
        self.proceed_if(test, self._failure(error, catchable), likely=True)

    def spend_fuel(self) -> None:
        """Count a turn of a loop that may not end."""
        self.set_register(at.FUEL, fuel := self.math("sub", self.register(at.FUEL), 1))
        self.require(self.test("sgt", fuel, 0), ENDLESS)

    @contextmanager
    def uncatchable(self, reason: str, error: type | None = None) -> Iterator[None]:
        """Give up on any exception from the code emitted in this block, or on one class."""
        outer = self.catcher

        def catch() -> None:
            raised, onward = self.register(at.ERROR), self.new_label()
            odd = self.test("ne", self.math("and", raised, 1), 0)
            self.proceed_if(self.test("eq", raised, self._error(error)) if error else odd, onward)
            self.give_up(reason)
            self.label = onward
            outer() if outer else self.end(f"ret i64 {at.FAILED}")

        self.catcher = catch if self.world.may_catch() else outer
        try:
            yield
        finally:
            self.catcher = outer

    def when(self, test: str, action: Callable[[], object], *, rare: bool = False) -> None:
        def arm() -> Value:
            action()
            return NONE

        self.choose([(self.negated(test), lambda: NONE)], arm, likely=rare)

    def throw(self, error: Value) -> None:
        known = isinstance(error, Const) and isinstance(error.value, type) and error.value
        self.jump(self._failure(self._error(known) if known else self.word(error), True))

    def propagate(self, result: str, *, placed: bool) -> None:
        """Pass on the failure of a call, which may have said where it was."""
        with self._placed("" if placed else self.place):
            failure = self._failure(None, catchable=True)
        self.proceed_if(self.test("ne", result, at.FAILED), failure, likely=True)

    def _error(self, cls: type) -> int:
        if cls not in self.world.errors:
            self.world.errors.append(cls)
        return self.heap.word(cls.__name__ + str(self.world.errors.index(cls)))

    def error_words(self, caught: type | tuple[type, ...]) -> list[int]:
        """What ERROR may hold for the exceptions that an `except` clause names."""
        errors = self.world.errors
        found = self.world.ask(caught, lambda: [e for e in errors if issubclass(e, caught)])
        return list(map(self._error, found))

    def _failure(self, error: Operand | None, catchable: bool) -> Label:
        catcher = self.catcher if catchable else None
        if not catcher and (self.place, error) in self._exits:
            return self._exits[self.place, error]
        label = self.new_label()
        with self.inside(label):
            if error is not None:
                self.set_register(at.ERROR, error)
            if self.place:
                self.set_register(at.PLACE, self.program.message(self.place))
            if catcher:
                catcher()
            else:
                self.end(f"ret i64 {at.FAILED}")
                self._exits[self.place, error] = label
        return label

    @contextmanager
    def _placed(self, place: str) -> Iterator[None]:
        outer, self.place = self.place, place
        yield
        self.place = outer

    @contextmanager
    def path(self) -> Iterator[None]:
        """Emit one path through the code, which may end early."""
        try:
            yield
        except Unsupported as problem:
            if not self.label.ended:
                self.give_up(str(problem))
        except Unreachable:
            pass

    # Objects

    def word(self, value: Value) -> str:
        """A value as one word, built now if it was not an object yet."""
        if isinstance(value, Word):
            return value.register
        if isinstance(value, Const):
            return str(self.heap.word(value.value))
        return self.word(self.built(value))

    def published(self, value: Value) -> Value:
        """Anything but a bag."""
        return self.built(value) if has_form(value, Form.BAG) else value

    def built(self, value: Value) -> Const | Word:
        if isinstance(value, Const | Word):
            return value
        if isinstance(value, Static):
            return self.built(value.escape(self))
        form, parts = value.form, value.parts
        if form is Form.BAG:
            self.run("publish", *parts)
            return self.built(parts[0])
        if isinstance(form, type) and form is not range and form is not dict:
            words = [self.word(part) for part in parts]
            return Word(self.new_object(form, words), type_of(shape_of(value)))
        if form in (Form.METHOD, Form.PARTIAL, Form.CLOSURE):
            shape = _without_statics(shape_of(value))
            cls = self.world.callable_class(shape)
            return Word(self.new_object(cls, self.flatten(value, shape)), Type(cls))
        names = {range: "new_range", dict: "new_literal", Form.CLASS_OF: "class_object"}
        names |= {Form.KEYS: "copy_keys", Form.VALUES: "copy_values", Form.ITEMS: "copy_items"}
        if form not in names:
            raise Unsupported("keeping a value of this kind")
        if form is dict:
            parts = parts[0], VirtualObject(tuple, parts[1:])
        return self.built(self.run(names[form], *parts))

    def allocate(self, size: Operand) -> str:
        """The offset of `size` fresh bytes."""
        start = self.register(at.TOP)
        top = self.math("add", start, size)
        self.require(self.test("ule", top, self.register(at.LIMIT)), NO_MEMORY)
        self.set_register(at.TOP, top)
        return start

    def header(self, start: str, number: Operand, length: Operand, items: Operand) -> str:
        thing = self.math("or disjoint", start, 1)
        for field, word in enumerate((number, length, at.NO_CODE, items)):
            self.set_field(thing, field, word)
        return thing

    def new_object(self, cls: type, words: Sequence[str]) -> str:
        """A tuple or list of these items, or an instance with these attributes."""
        growing = cls is list
        room = max(len(words), 16) if growing else len(words)
        start = self.allocate(8 * (at.BODY + growing + room))
        items = self.math("add", start, 8 * (at.BODY + growing))
        length = 2 * len(words) if kind_of(cls) != at.OBJECT else 2
        thing = self.header(start, self.class_word(cls), length, items)
        if growing:
            self.set_field(thing, at.CAPACITY, 2 * room)
        for index, word in enumerate(words):
            self.set_element(items, 2 * index, word)
        return thing

    def class_word(self, cls: type) -> int:
        return 2 * self.world.number(runtime_class(cls))

    # Tests

    def boolean(self, test: str) -> Value:
        if test in ("true", "false"):
            return Const(test == "true")
        word = self.select(test, self.heap.true, self.heap.false)
        self._tests[word] = test
        return Word(word, BOOL)

    def is_true(self, flag: Word) -> str:
        return self._tests.get(flag.register) or self.test("eq", flag.register, self.heap.true)

    def is_int(self, value: Value) -> str:
        if not isinstance(value, Word) or value.type.cls:
            return "true" if class_of(value) is int else "false"
        return self.test("eq", self.math("and", value.register, 1), 0)

    def any_field(self, value: Value, field: int) -> str:
        """Read a field of what may be an int."""
        word, test = self.word(value), self.is_int(value)
        safe = word if test == "false" else self.select(test, self.heap.number, word)
        return self.field(safe, field)

    def is_kind(self, value: Value, *kinds: int) -> str:
        if cls := class_of(value):
            return "true" if kind_of(runtime_class(cls)) in kinds else "false"
        if not isinstance(value, Word):
            return "false"
        kind = self.math("and", self.any_field(value, at.CLASS), 30)
        if len(kinds) == 1:
            return self.test("eq", kind, 2 * kinds[0])
        if sorted(kinds) == list(range(len(kinds))):
            return self.test("ult", kind, 2 * len(kinds))
        mask = sum(1 << 2 * each for each in kinds)
        return self.op(f"trunc i64 {self.math('lshr', mask, kind)} to i1")

    def is_one_of(self, value: Value, classes: Sequence[type]) -> str:
        if class_of(value) or not isinstance(value, Word) or not classes:
            return "true" if class_of(value) in classes else "false"
        number, test = self.any_field(value, at.CLASS), "false"
        for cls in classes:
            test = self.either(test, self.test("eq", number, self.class_word(cls)))
        return test

    def is_numpy(self, value: Value) -> str:
        """Whether it is an array or a number of NumPy's."""
        if class_of(value) or not isinstance(value, Word):
            return "true" if class_of(value) in NUMPY else "false"
        if not self.world.exists(NUMPY[0]):
            return "false"
        first, last = (self.class_word(cls) >> 5 << 5 for cls in (NUMPY[0], NUMPY[-1]))
        beyond = self.math("sub", self.any_field(value, at.CLASS), first)
        return self.test("ult", beyond, last + 32 - first)

    def integer(self, value: Value) -> str:
        """The word of an int, for a value that must be an int, a bool or an IntEnum."""
        if isinstance(value, Const) and isinstance(value.value, int):
            if not at.is_small(value.value):
                raise Unsupported(OVERFLOW)
            return str(2 * int(value.value))
        if class_of(value) is int:
            return self.word(value)
        if isinstance(value, Word) and value.type.cls is bool:
            return self.select(self.is_true(value), 2, 0)

        def unusual() -> Value:
            self.require(self.is_kind(value, at.WHOLE), WRONG_TYPE)
            return Word(self.field(self.word(value), at.CODE), INT)

        usual = self.is_int(value), lambda: Word(self.word(value), INT)
        return self.word(self.choose([usual], unusual, likely=True))

    # Merging

    def choose(self, cases: Iterable[tuple[str, Arm]], rest: Arm, *, likely: bool = False) -> Value:
        """The value of the first case whose test holds."""
        phi, start = Phi(self), self.label
        for test, arm in cases:
            if test == "true":
                rest = arm
                break
            if test != "false":
                onward = self.new_label()
                self.proceed_if(test, onward, likely=likely)
                with self.path():
                    phi.arrive({"": arm()})
                self.label = onward
        if self.label is start:
            return rest()
        with self.path():
            phi.arrive({"": rest()})
        return phi.merge()[""]

    def flatten(self, value: Value, shape: Shape) -> list[str]:
        """The words of a value, as a shape that covers it needs them."""
        if isinstance(shape, Type):
            return [self.word(value)]
        if not isinstance(shape, Bundle):
            return []
        if shape.form is Form.BAG:
            is_bag = isinstance(value, VirtualObject) and value.form is Form.BAG
            return [
                self.word(value.parts[0] if isinstance(value, VirtualObject) and is_bag else value)
            ]
        if isinstance(value, Const) and isinstance(value.value, tuple):
            value = VirtualObject(tuple, tuple(map(Const, tuple.__iter__(value.value))))
        assert isinstance(value, VirtualObject) and (is_tuple(value) or value.form is shape.form)
        pairs = zip(value.parts, shape.parts, strict=True)
        return [word for part, inner in pairs for word in self.flatten(part, inner)]


def _without_statics(shape: Shape) -> Shape:
    if isinstance(shape, Bundle):
        return Bundle(shape.form, tuple(map(_without_statics, shape.parts)))
    return ANY if isinstance(shape, Static) else shape


class Slots:
    """Room for a value of some shape. Shared slots can be reached from other functions too."""

    def __init__(self, e: Emitter, shape: Shape = ANY, *, shared: bool = False) -> None:
        self.shape = shape
        new = e.program.shared_word if shared else e.slot
        self._places: list[Operand] = [new() for _ in range(word_count(shape))]

    @classmethod
    def holding(cls, e: Emitter, value: Value, shape: Shape | None = None) -> "Slots":
        slots = cls(e, shape or shape_of(value))
        slots.store(e, value)
        return slots

    def store(self, e: Emitter, value: Value) -> None:
        for word, pointer in zip(e.flatten(value, self.shape), self._pointers(e), strict=True):
            e.write(pointer, word)

    def load(self, e: Emitter) -> Value:
        return filled(self.shape, map(e.read, self._pointers(e)))

    def _pointers(self, e: Emitter) -> list[str]:
        return [each if isinstance(each, str) else e.pointer(each) for each in self._places]


def reached_from(roots: Iterable[Static | Slots]) -> list[Static | Slots]:
    """All the slots and statics that these can read, at first hand or not."""
    found = list(roots)
    for each in found:
        inner = statics(each.shape) if isinstance(each, Slots) else each.held()
        found += [other for other in dict.fromkeys(inner) if other not in found]
    return found


class Phi:
    """Where paths meet, each with its own values for some variables."""

    def __init__(self, e: Emitter) -> None:
        self._e = e
        self._paths: list[tuple[Label, dict[str, Value]]] = []

    def arrive(self, variables: dict[str, Value]) -> None:
        self._paths.append((self._e.label, variables))
        self._e.label = self._e.nowhere

    def merge(self) -> dict[str, Value]:
        """Go on from here, with variables that cover those of every path."""
        e = self._e
        if not self._paths:
            raise Unreachable
        (e.label, first), *others = self._paths
        if not others:
            return first
        differing: dict[str, Slots] = {}
        for name, value in first.items():
            if any(variables[name] != value for _, variables in others):
                shape = shape_of(value)
                for _, variables in others:
                    shape = join(shape, shape_of(variables[name]))
                differing[name] = Slots(e, shape)
        meeting = e.new_label()
        for e.label, variables in self._paths:
            with e.path():
                for name, slots in differing.items():
                    slots.store(e, variables[name])
                e.jump(meeting)
        e.label = meeting
        return first | {name: slots.load(e) for name, slots in differing.items()}
