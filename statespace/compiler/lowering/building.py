"""From Python functions to machine code: compile again until no further class turns up."""

import threading
from array import array
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Hashable, Sequence
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from time import thread_time
from types import FunctionType
from typing import Any

from statespace.compiler.backend.machine_code import object_code
from statespace.compiler.lowering import runtime
from statespace.compiler.lowering.emitter import TypeFeedback
from statespace.compiler.lowering.functions import CodeGenerator
from statespace.compiler.lowering.heap import TooLarge
from statespace.compiler.lowering.machine import Image, module_with_gates
from statespace.compiler.lowering.runtime import entries, protocols
from statespace.compiler.lowering.values import KNOWN_TYPES
from statespace.compiler.lowering.world import NUMPY, World
from statespace.core.errors import NotCompiled

SECONDS, MOST_PASSES = 60, 20  # of work: a busy machine must not lead to a refusal, which is cached
LONG_TEXT = 1_200_000  # characters of LLVM, which would take it many seconds to optimise in full
EXPECTED = (set, frozenset, float, bytes, bytearray, deque, defaultdict, Counter)

_compiling = threading.Lock()


class EqualMembers(Exception):
    """A constant set has a member that equals one of the universe, like True and 1."""


def world_for(universe: Sequence[object], seen: Sequence[object]) -> World:
    """Knowing early which of the basic classes exist saves a pass."""
    world = World(universe)
    for cls in EXPECTED:
        if any(type(thing) is cls for thing in seen):
            world.number(cls)
    if any(type(thing) in NUMPY for thing in seen):
        world.number(NUMPY[0])
    return world


@cache
def _routines() -> dict[str, object]:
    found: dict[str, object] = dict(protocols.OPERATORS)
    for module in iter_modules(runtime.__path__):
        scope = vars(import_module(f"{runtime.__name__}.{module.name}"))
        functions = {n: f for n, f in scope.items() if isinstance(f, FunctionType) and n[0] != "_"}
        own = {name: f for name, f in functions.items() if f.__globals__ is scope}
        assert not own.keys() & found.keys(), own.keys() & found.keys()
        found |= own
    return found


def image_of(
    world: World, game: object, functions: Sequence[Any], width: int, cold: Collection[str] = ()
) -> Image:
    """Compile functions like those in `runtime/entries.py`, for this first argument.

    Those that are named in `cold` will seldom run.
    """
    feedback: dict[Hashable, TypeFeedback] = {}
    deadline = thread_time() + SECONDS
    with _compiling:
        try:
            for _ in range(MOST_PASSES):
                world.settle()
                unit = CodeGenerator(world, _routines(), feedback, deadline)
                names = {f.__name__: unit.entry(f, game) for f in (*functions, entries.prepare)}
                unit.finish()
                if world.settle():
                    break
            if not world.is_settled:
                raise TooLarge
        except (TooLarge, RecursionError):
            raise NotCompiled("general: the rules or their tables are too large") from None
        finally:
            KNOWN_TYPES.clear()
        if (heap := unit.heap).has_equal_members:
            raise EqualMembers
        modules = []
        for is_cold in False, True:
            if some := [name for name in names if (name in {*cold, "prepare"}) == is_cold]:
                text = module_with_gates(unit.text([names[n] for n in some]), names, some, width)
                modules.append(object_code(text, is_cold=is_cold or len(text) > LONG_TEXT))
    constants, unprepared = array("q", heap.words).tobytes(), (heap.tables, heap.hashable)
    return Image(
        tuple(modules),
        tuple(names),
        width,
        constants,
        unprepared,
        world.remembers,
        unit.messages,
        tuple(world.python_calls.values()),
    )
