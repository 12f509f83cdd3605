"""Local functions, and the variables that they share with the function around them."""

from collections.abc import Sequence
from types import CodeType, FunctionType
from typing import Any

from statespace.compiler.lowering.emitter import Emitter, Slots
from statespace.compiler.lowering.values import (
    BOOL,
    Const,
    Static,
    Unsupported,
    Value,
    join,
    shape_of,
    statics,
)

UNASSIGNED = "a variable that has no value"


class Cell(Static):
    """A variable that closures can reach. It has one shape, which covers all that is stored."""

    def __init__(self, e: Emitter, name: str) -> None:
        self._owner, self._site = e, e.new_site(name)
        self._shared = self._site in e.lessons.escaping
        e.shares |= self._shared
        shape = e.lessons.shapes.get(self._site)
        self._slots = shape and Slots(e, shape, shared=self._shared)
        self._assigned = Slots(e, BOOL, shared=self._shared)
        self._assigned.store(e, Const(False))
        self._read_early = self._sharing = False

    def load(self, e: Emitter) -> Value:
        if not self._slots:
            self._read_early = True
            raise Unsupported(UNASSIGNED)
        e.require(e.test("eq", e.word(self._assigned.load(e)), e.heap.true), UNASSIGNED)
        return self._slots.load(e)

    def store(self, e: Emitter, value: Value) -> None:
        shape = shape_of(value)
        wider = join(self._slots.shape, shape) if self._slots else shape
        if not self._slots and not (self._read_early and not statics(shape)):
            self._slots = Slots(self._owner, shape, shared=self._shared)
        if not self._slots or wider != self._slots.shape:
            for static in statics(shape) + (statics(self._slots.shape) if self._slots else []):
                static.escape()
            self._owner.lessons.shapes[self._site], self._owner.learned = wider, True
            return
        self._slots.store(e, value)
        self._assigned.store(e, Const(True))

    def share(self) -> bool:
        """Prepare to be used by another machine function. False if that takes another attempt."""
        if self._sharing:
            return True
        self._sharing = True
        self._owner.learn_escape(self._site)
        ready = all([*map(share, statics(self._slots.shape) if self._slots else [])])
        self._sharing = False
        return ready and self._shared


class FixedCell(Static):
    """A variable of a closure that existed before compiling."""

    def __init__(self, value: Value) -> None:
        self._value = value

    def load(self, e: Emitter) -> Value:
        return self._value

    def store(self, e: Emitter, value: Value) -> None:
        raise Unsupported("changing a state, or something global")


class Closure(Static):
    """A function to compile: its code, and what it has captured."""

    def __init__(
        self,
        code: CodeType,
        scope: dict[str, Any],
        cells: Sequence[Cell | FixedCell] = (),
        defaults: dict[str, Cell | FixedCell] | None = None,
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

    @property
    def is_local(self) -> bool:
        """Whether it needs variables that live in the function which made it."""
        return any(isinstance(cell, Cell) for cell in (*self.cells, *self.defaults.values()))


def share(static: Static) -> bool:
    """Let another machine function use a closure; an iterator must become an object for that."""
    if isinstance(static, Cell):
        return static.share()
    if isinstance(static, Closure):
        return all([*map(share, (*static.cells, *static.defaults.values()))])
    if not isinstance(static, FixedCell):
        static.escape()
        return False
    return True
