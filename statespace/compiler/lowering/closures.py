"""Local functions, and the variables that they share with the function around them."""

from collections.abc import Callable, Hashable, Sequence
from types import CodeType, FunctionType
from typing import Any

from statespace.compiler.lowering.attributes import require_fresh
from statespace.compiler.lowering.emitter import ORDER, STORED, Emitter, Slots
from statespace.compiler.lowering.memory import FROZEN, ITEMS
from statespace.compiler.lowering.values import (
    BOOL,
    INT,
    NONE,
    UNBOUND,
    Const,
    Form,
    Static,
    Unsupported,
    Value,
    VirtualObject,
    Word,
    join,
    shape_of,
    statics,
    type_of,
)

UNASSIGNED = "a variable that has no value"
PINNED = "-2"


class Cell(Static):
    """A variable that closures can reach. It has one shape, which covers all that is stored."""

    def __init__(self, e: Emitter, site: Hashable) -> None:
        self._owner, self._site = e, site
        self._shared = site in e.feedback.escaping
        e.shares |= self._shared
        shape = e.feedback.shapes.get(site)
        self._slots = shape and Slots(e, shape, shared=self._shared)
        self._assigned = Slots(e, BOOL, shared=self._shared)
        self._assigned.store(e, Const(False))
        self._loop: Slots | None = None  # the innermost loop over a set at its birth; or PINNED
        if e.world.has_bags():
            self._loop = Slots(e, INT, shared=self._shared)
            self._loop.store(e, Word(e.register(FROZEN)))
        self._birthplace, self._is_sure = e.label, False  # sure: assigned on every path
        self._read_early = self._sharing = False

    def load(self, e: Emitter) -> Value:
        if not self._slots:
            self._read_early = True
            raise Unsupported(UNASSIGNED)
        if not self._is_sure:
            e.require(e.test("eq", e.word(self._assigned.load(e)), e.heap.true), UNASSIGNED)
        return self._slots.load(e)

    def held(self) -> Sequence[Slots]:
        return [self._slots] if self._slots else []

    def pin(self, e: Emitter, pin_value: Callable[[Value], None]) -> None:
        """Give up if it is ever assigned again."""
        if self._loop:
            self._loop.store(e, Word(PINNED))
        if slots := self._slots:
            is_assigned = e.test("eq", e.word(self._assigned.load(e)), e.heap.true)
            e.when(is_assigned, lambda: pin_value(slots.load(e)))

    def require_writable(self, e: Emitter, *, is_nonlocal: bool) -> None:
        """The analysis of a loop over a set does not see what inner functions assign."""
        if self._loop:
            e.require(e.test("ne", loop := e.word(self._loop.load(e)), PINNED), STORED)
            e.require(e.test("eq", loop, e.register(FROZEN)) if is_nonlocal else "true", ORDER)

    def store(self, e: Emitter, value: Value) -> None:
        shape = shape_of(value)
        wider = join(self._slots.shape, shape) if self._slots else shape
        if not self._slots and not (self._read_early and not statics(shape)):
            self._slots = Slots(self._owner, shape, shared=self._shared)
        if not self._slots or wider != self._slots.shape:
            wider = type_of(wider) if statics(wider) else wider
            self._owner.feedback.shapes[self._site], self._owner.learned = wider, True
            return
        self._is_sure |= e.label is self._birthplace or not e.checked
        self._slots.store(e, value)
        self._assigned.store(e, Const(True))

    def escape(self, e: Emitter) -> Value:
        self._owner.learn_escape((self._site, "boxed"))
        return NONE  # for now: the next attempt has a box

    def share(self, e: Emitter) -> bool:
        """Prepare to be used by another machine function. False if that takes another attempt."""
        if self._sharing:
            return True
        self._sharing = True
        self._owner.learn_escape(self._site)
        held = statics(self._slots.shape) if self._slots else []
        ready = all([share(e, static) for static in held])  # noqa: C419
        self._sharing = False
        return ready and self._shared


class BoxedCell(Static):
    """A variable of a closure that is kept as a value, and so may outlive its maker."""

    def __init__(self, e: Emitter, box: Value) -> None:
        self._box = Slots.holding(e, box)

    def _array(self, e: Emitter) -> str:
        return e.field(e.word(self._box.load(e)), ITEMS)

    def load(self, e: Emitter) -> Value:
        word = e.element(self._array(e), 0)
        e.require(e.test("ne", word, e.word(UNBOUND)), UNASSIGNED)
        return Word(word)

    def held(self) -> Sequence[Slots]:
        return [self._box]

    def store(self, e: Emitter, value: Value) -> None:
        require_fresh(e, self._box.load(e))
        e.set_element(self._array(e), 0, e.word(value))

    def escape(self, e: Emitter) -> Value:
        return self._box.load(e)


def new_cell(e: Emitter, name: str) -> Cell | BoxedCell:
    site = e.new_site(name)
    if (site, "boxed") in e.feedback.escaping:
        return BoxedCell(e, Word(e.new_object(list, [e.word(UNBOUND)])))
    return Cell(e, site)


class FixedCell(Static):
    """A variable of a closure that existed before compiling."""

    def __init__(self, value: Value) -> None:
        self._value = value

    def load(self, e: Emitter) -> Value:
        return self._value

    def store(self, e: Emitter, value: Value) -> None:
        raise Unsupported("changing a state, or something global")

    def escape(self, e: Emitter) -> Value:
        return Word(e.word(VirtualObject(tuple, (self._value,))))


AnyCell = Cell | BoxedCell | FixedCell


class Closure(Static):
    """A function to compile: its code, and what it has captured."""

    def __init__(
        self,
        code: CodeType,
        scope: dict[str, Any],
        cells: Sequence[AnyCell] = (),
        defaults: dict[str, AnyCell] | None = None,
    ) -> None:
        self.code, self.scope, self.cells, self.defaults = code, scope, cells, defaults or {}

    @classmethod
    def of(cls, function: FunctionType) -> "Closure":
        code, values = function.__code__, function.__defaults__ or ()
        names = code.co_varnames[code.co_argcount - len(values) : code.co_argcount]
        given = dict(zip(names, values, strict=True)) | (function.__kwdefaults__ or {})
        cells = [FixedCell(Const(cell.cell_contents)) for cell in function.__closure__ or ()]
        defaults = {name: FixedCell(Const(value)) for name, value in given.items()}
        return cls(code, function.__globals__, cells, dict(defaults))

    @classmethod
    def unboxed(cls, e: Emitter, group: VirtualObject) -> "Closure":
        """The inverse of `escape`."""
        known: Any = [part.value for part in group.parts[:3] if isinstance(part, Const)]
        (code, scope, names), cells = known, [BoxedCell(e, box) for box in group.parts[3:]]
        return cls(code, scope, cells[len(names) :], dict(zip(names, cells, strict=False)))

    def escape(self, e: Emitter) -> Value:
        known = map(Const, (self.code, self.scope, tuple(self.defaults)))
        boxes = [Word(e.word(cell.escape(e))) for cell in self.variables]
        return VirtualObject(Form.CLOSURE, (*known, *boxes))

    def held(self) -> Sequence[Static]:
        return self.variables

    @property
    def variables(self) -> list[AnyCell]:
        return [*self.defaults.values(), *self.cells]

    @property
    def is_local(self) -> bool:
        """Whether it needs variables that live in the function which made it."""
        return not all(isinstance(cell, FixedCell) for cell in self.variables)


def share(e: Emitter, static: Static) -> bool:
    """Let another machine function use a closure; an iterator must become an object for that."""
    if isinstance(static, Cell):
        return static.share(e)
    if isinstance(static, Closure):
        return all([share(e, cell) for cell in static.variables])  # noqa: C419
    if not isinstance(static, FixedCell):
        static.escape(e)
    return isinstance(static, FixedCell)
