"""Compile a program: decide which calls become machine functions, and emit each of those."""

import re
import typing
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from inspect import CO_GENERATOR
from itertools import count
from time import thread_time
from types import CodeType, FunctionType
from typing import Any

from attrs import Factory, define

from statespace.compiler.lowering import bags, binding, closures, iteration, library, operators
from statespace.compiler.lowering import memory as at
from statespace.compiler.lowering.calls import Calls
from statespace.compiler.lowering.closures import Closure
from statespace.compiler.lowering.emitter import Emitter, Keywords, TypeFeedback
from statespace.compiler.lowering.flow import Variables
from statespace.compiler.lowering.generators import Generator
from statespace.compiler.lowering.heap import Heap, TooLarge
from statespace.compiler.lowering.instructions import Frame
from statespace.compiler.lowering.library import Style
from statespace.compiler.lowering.primitives.defining import Primitive
from statespace.compiler.lowering.values import (
    ANY,
    BOOL,
    INT,
    NONE,
    Const,
    Shape,
    Type,
    Unreachable,
    Unsupported,
    Value,
    Word,
    class_of,
    filled,
    has_form,
    join,
    leaves,
    shape_of,
    statics,
    tuple_of,
    type_of,
    word_count,
)
from statespace.compiler.lowering.world import World
from statespace.frontend.control_flow import control_flow

SMALL = 50  # steps, in a function that is worth compiling into each caller
CROWDED = 6000  # LLVM instructions, in a caller that should not grow any more
MOST_VERSIONS = 6  # of one function, for different constant arguments
MOST_ATTEMPTS = 40
MOST_INLINED = 90
MOST_TEXT = 6_000_000  # characters of LLVM, which take it about a minute
DEEPEST = 800  # recursive calls; Python's own limit is 1000


@define(eq=False)
class MachineFunction:
    """A machine function: a Python function, for arguments of certain shapes."""

    name: str
    function: Closure
    parameters: dict[str, Shape]
    result: Shape | None = ANY  # None if it never returns
    declared: bool = False  # whether the result is that of its annotation
    is_recursive: bool = False
    text: str = ""
    callees: list[str] = Factory(list)
    emitter: Emitter | None = None


class CodeGenerator:
    """One pass over a program. Its code is only right if the world has not grown meanwhile."""

    def __init__(
        self,
        world: World,
        routines: dict[str, object],
        feedback: dict[Hashable, TypeFeedback],
        deadline: float,
    ) -> None:
        self.world, self.heap = world, Heap(world)
        self.messages = [""]
        self.call = Calls(self._invoke).call
        self.routine = routines.__getitem__
        self._feedback, self._deadline = feedback, deadline
        self._length = 0  # of all text so far
        self._routines: dict[Hashable, MachineFunction] = {}
        self._active: list[MachineFunction] = []
        self._waiting: list[MachineFunction] = []
        self._inline: set[object] = set()
        self._shared = count(at.REGISTERS)
        self._constants: dict[Hashable, Const] = {}

    def message(self, text: str) -> int:
        """The word by which compiled code refers to a reason or a place."""
        if text not in self.messages:
            self.messages.append(text)
        return 2 * self.messages.index(text)

    def shared_word(self) -> int:
        if (number := next(self._shared)) >= at.REGISTERS + at.SHARED_WORDS:
            raise TooLarge
        return 8 * number

    def constant(self, key: Hashable, make: Callable[[], object]) -> Const:
        if key not in self._constants:
            self._constants[key] = Const(make())
        return self._constants[key]

    def entry(self, function: Any, first: object) -> str:
        """Compile a function whose first argument is a constant, and whose others are ints."""
        code = function.__code__
        parameters: dict[str, Shape] = dict.fromkeys(code.co_varnames[: code.co_argcount], INT)
        parameters[code.co_varnames[0]] = Const(first)
        routine = MachineFunction(self._name(code), Closure.of(function), parameters, INT, True)
        self._routines[function, Const(first)] = routine
        self._emit(routine)
        return routine.name

    def _name(self, code: CodeType) -> str:
        return f"{re.sub('[^A-Za-z_]', '', code.co_name)}.{len(self._routines)}"

    def finish(self) -> None:
        """Emit the shared functions that the entries have called."""
        while self._waiting:
            self._emit(self._waiting.pop())

    def text(self, entries: Sequence[str]) -> str:
        """The LLVM text of all that some entries call."""
        by_name = {routine.name: routine for routine in self._routines.values()}
        reached = dict.fromkeys(entries)
        for name in (queue := list(entries)):
            queue += [each for each in dict.fromkeys(by_name[name].callees) if each not in reached]
            reached |= dict.fromkeys(by_name[name].callees)
        return "\n".join(by_name[name].text for name in reached)

    def _invoke(
        self,
        e: Emitter,
        function: Closure,
        args: Sequence[Value],
        named: Keywords,
        original: FunctionType | None,
    ) -> Value:
        def call(arguments: Variables) -> Value:
            style = library.STYLES.get(original)
            if style is Style.SHARED or (style and _is_vague(list(arguments.values()))):
                assert original
                return self._call_shared(e, function, arguments, original)
            if self._belongs_inline(e, function, arguments):
                return _inline(e, function, arguments)
            return self._call_version(e, function, arguments)

        if thread_time() > self._deadline:
            raise TooLarge
        return binding.with_arguments(e, function, args, named, call)

    def _belongs_inline(self, e: Emitter, function: Closure, arguments: Variables) -> bool:
        code = function.code
        if len(e.inlined) > MOST_INLINED:
            raise Unsupported("calls nested this deeply")
        if library.is_library(function.scope) and code not in library.APART:
            return True
        if code in e.inlined or (
            any(code is r.function.code for r in self._active) and code.co_name[0] != "<"
        ):
            return False
        if function.is_local or code.co_flags & CO_GENERATOR or code in self._inline:
            return True
        if any(statics(shape_of(value)) or has_form(value, dict) for value in arguments.values()):
            return True
        return code not in library.APART and _size_of(code) <= SMALL and e.size < CROWDED

    def _call_shared(
        self, e: Emitter, function: Closure, arguments: Variables, original: FunctionType
    ) -> Value:
        """Such functions are emitted last, when most of the world is known."""
        if original not in self._routines:
            hints = {name: _declared(hint) for name, hint in original.__annotations__.items()}
            parameters = {name: hints[name] for name in arguments}
            name = self._name(function.code)
            self._routines[original] = MachineFunction(
                name, function, parameters, hints["return"], True
            )
            self._waiting.append(self._routines[original])
        routine = self._routines[original]
        converted = {
            name: _convert(e, arguments[name], s) for name, s in routine.parameters.items()
        }
        return _emit_call(e, routine, converted, placed=False)

    def _call_version(self, e: Emitter, function: Closure, arguments: Variables) -> Value:
        code = function.code
        shapes = {name: shape_of(value) for name, value in arguments.items()}
        versions = [r for r in self._routines.values() if r.function.code is code]
        outer = [routine for routine in self._active if routine.function.code is code]
        many = len(versions) >= MOST_VERSIONS and code not in library.APART
        if code in e.inlined or outer or many:
            shapes = {name: _general(shape) for name, shape in shapes.items()}
            for routine in outer[-1:]:
                shapes = {n: join(shape, routine.parameters[n]) for n, shape in shapes.items()}
        needed = [function, *(static for shape in shapes.values() for static in statics(shape))]
        if not all([closures.share(e, static) for static in needed]):  # noqa: C419
            raise Unsupported("a recursive function that is given a local one")
        # Two functions may have equal code, and yet mean other things by the names in it.
        which = function if function.cells or function.defaults else (code, id(function.scope))
        key = which, *shapes.values()
        if key not in self._routines:
            self._routines[key] = MachineFunction(self._name(function.code), function, shapes)
            self._emit(self._routines[key], feedback_key=(code, *map(_sketch, shapes.values())))
        routine = self._routines[key]
        if code in self._inline and not (code in e.inlined or outer):
            return _inline(e, function, arguments)
        if routine not in self._active and _gives_a_number(e, routine, arguments):
            call = Primitive(lambda e: _emit_call(e, routine, arguments, placed=True), None)
            return e.run("in_every_order", Const(call), tuple_of(arguments.values()))
        if routine not in self._active:
            return _emit_call(e, routine, arguments, placed=True)
        cycle = self._active[self._active.index(routine) :]
        if any(each.emitter and each.emitter.shares for each in cycle):
            raise Unsupported("a recursive function that has recursive local functions")
        routine.is_recursive = True
        e.spend_fuel()
        depth = e.register(at.DEPTH)
        e.require(e.test("slt", depth, DEEPEST), "recursion this deep")
        e.set_register(at.DEPTH, e.math("add", depth, 1))
        return _emit_call(e, routine, arguments, placed=True, depth=depth)

    def _emit(self, routine: MachineFunction, feedback_key: Hashable = None) -> None:
        feedback = self._feedback.setdefault(feedback_key or routine.function.code, TypeFeedback())
        self._active.append(routine)
        for _ in range(MOST_ATTEMPTS):
            e = routine.emitter = Emitter(self, feedback)
            result = None
            with e.path():
                result = self._emit_body(e, routine)
            if not e.learned:
                break
        else:
            raise TooLarge
        self._active.pop()
        routine.result = routine.result if routine.declared else result
        words = sum(map(word_count, routine.parameters.values()))
        routine.text, routine.callees = e.text(routine.name, words), e.callees
        self._length += len(routine.text)
        if self._length > MOST_TEXT:
            raise TooLarge

    def _emit_body(self, e: Emitter, routine: MachineFunction) -> Shape:
        registers = (f"%p{number}" for number in count())
        arguments = {name: filled(shape, registers) for name, shape in routine.parameters.items()}
        code = routine.function.code
        if code.co_flags & CO_GENERATOR:
            value = iteration.run_ahead(e, Generator(e, routine.function, arguments))
        else:
            value = Frame(e, routine.function, arguments).run()
        if routine.declared:
            value = _convert(e, value, routine.result or ANY)
        elif statics(shape_of(value)):
            self._inline.add(code)
        bag = None if routine.is_recursive else bags.inside(value)  # its own calls expect none
        value = value if bag else e.built(value)
        e.end(f"ret i64 {e.word(bag or value)}")
        return shape_of(value)


@lru_cache(maxsize=4096)
def _size_of(code: CodeType) -> int:
    """The number of steps, with those of comprehensions and local functions."""
    inner = sum(_size_of(each) for each in code.co_consts if isinstance(each, CodeType))
    return inner + sum(step.op not in ("null", "to_bool") for step in control_flow(code).steps)


def _gives_a_number(e: Emitter, routine: MachineFunction, arguments: Variables) -> bool:
    """Whether a function of the game suits `in_every_order`."""
    function = routine.function
    is_own = not (library.is_library(function.scope) or function.is_local)
    are_built = all(isinstance(each, Const | Word) for each in arguments.values())
    is_suited = is_own and are_built and routine.result in (INT, BOOL)
    return is_suited and e.world.has_sets() and not e.world.may_catch()


def _is_vague(arguments: list[Value]) -> bool:
    """Whether too little is known of the arguments to pick one case of a generic function."""
    unknown = [isinstance(each, Word) and not class_of(each) for each in arguments]
    return unknown[0] or (class_of(arguments[0]) in (int, bool, float) and any(unknown))


def _inline(e: Emitter, function: Closure, arguments: Variables) -> Value:
    if function.code.co_flags & CO_GENERATOR:
        return Generator(e, function, arguments).made()
    return Frame(e, function, arguments).run()


def _emit_call(
    e: Emitter,
    routine: MachineFunction,
    arguments: Variables,
    *,
    placed: bool,
    depth: str | None = None,
) -> Value:
    words = [w for name, s in routine.parameters.items() for w in e.flatten(arguments[name], s)]
    e.callees.append(routine.name)
    listed = "".join(f", i64 {word}" for word in words)
    result = e.op(f"call fastcc i64 @{routine.name}(ptr %m{listed})")
    if depth:
        e.set_register(at.DEPTH, depth)
    e.propagate(result, placed=placed)
    if routine.result is None:
        e.end("unreachable")
        raise Unreachable
    return filled(routine.result, iter([result]))


def _declared(hint: object) -> Shape:
    cls = typing.get_origin(hint) or hint
    exact = cls in (int, bool, str, list, tuple, dict, float)
    return NONE if hint is None else Type(cls) if exact and isinstance(cls, type) else ANY


def _convert(e: Emitter, value: Value, shape: Shape) -> Value:
    """An argument or a result of a library function, as its annotation has it."""
    value = e.published(value)
    if shape == BOOL:
        return e.boolean(operators.truth(e, value))
    return Word(e.integer(value), INT) if shape == INT else value


def _general(shape: Shape) -> Shape:
    """A shape that further calls are likely to share."""
    if statics(shape) or (isinstance(shape, Const) and callable(shape.value)):
        return shape
    known = type_of(shape)
    return known if known.fields and isinstance(shape, Type) else Type(known.cls)


def _sketch(shape: Shape) -> Hashable:
    """Like a shape, but the same in every pass."""
    return tuple(map(class_of, leaves(shape)))
