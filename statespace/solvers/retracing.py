"""Find the moves that lead to the state in which a game's rules raised an exception.

No engine pays to keep them, so they are searched for afterwards: by breadth-first search if the
state is near, and otherwise by always going on from the state that looks most like it.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from heapq import heappop, heappush
from itertools import chain, count, pairwise
from time import monotonic, process_time
from traceback import walk_tb
from typing import Any

from more_itertools import first_true

from statespace.core.arguments import why_unhashable
from statespace.core.budget import Budget
from statespace.core.errors import InputError, Stopped
from statespace.core.identity import identity, is_same
from statespace.core.model import Model
from statespace.core.notes import listening, one_line
from statespace.core.protocols import AnyState, Move, is_state
from statespace.core.reflection.blame import blame, describe
from statespace.core.reflection.introspection import (
    ATOMS,
    attributes_of,
    compared_attributes,
    items_of,
)
from statespace.core.rules import PackedState
from statespace.engines.support.routes import SearchNode, finish
from statespace.solvers.plan.rows import Task

NEAR_SECONDS, ALIKE_SECONDS = 1.0, 2.0  # of the processor's time

_began: ContextVar[float | None] = ContextVar("began", default=None)  # the outermost block


@contextmanager
def retracing(start: AnyState | None) -> Iterator[None]:
    """Add a note with the moves from `start` to an exception that the rules raise in this block.

    Only the outermost block does so. Without a `start`, its caller is to ask `moves_to_failure`.
    """
    if _began.get() is not None:
        yield
        return
    token = _began.set(monotonic())
    try:
        yield
    except Exception as problem:
        if start is not None and not isinstance(problem, InputError | Stopped | MemoryError):
            if isinstance(problem, TypeError) and "unhashable" in str(problem):
                _refuse_unhashable(start, *_states_in_hand(problem))
            frames, state, _ = blame(problem)
            # The start is also the first argument of our own calls, whoever raises in those.
            if (
                frames
                and state is not None
                and (state is not start or hasattr(state, frames[0].name))
            ):
                way = describe_moves(moves_to_failure(problem, start, state))
                problem.add_note(f"state: {describe(state)}\nreached by: {way}")
        raise
    finally:
        _began.reset(token)


def _refuse_unhashable(*states: AnyState) -> None:
    """Raise `InputError` if one of these states, or of their children, cannot be hashed."""
    children = (child for parent in states for _, child in _children(parent))
    for state in chain(states, children):
        if why := why_unhashable(state):
            raise InputError(f"the state {one_line(describe(state))} {why}.") from None


def describe_moves(moves: tuple[Move, ...] | None) -> str:
    if moves is None:
        return "moves that a short search did not find again"
    return " ".join(map(describe, moves)) or "no move: it is the start"


def moves_to_failure(problem: BaseException, start: Any, state: Any) -> tuple[Move, ...] | None:
    """The fewest moves if the state is near, or else any. None if they are not found in time.

    The compiled search gets about as long as the search that failed, within its `retracing` block.
    """
    seconds = NEAR_SECONDS + 2 * (monotonic() - (_began.get() or monotonic()))
    with suppress(Exception), listening(lambda _: None):
        model = Model.of(start)
        form = _form_like(state, model)
        wanted, on_stack = form(state), {*map(identity, _states_in_hand(problem))}
        features = {*_features(wanted)}

        def is_wanted(other: AnyState) -> bool:
            return is_same(form(other), wanted)

        def unlikeness(node: SearchNode[AnyState]) -> float:
            if identity(node.state) in on_stack:
                return -node.cost
            return len(features.symmetric_difference(_features(form(node.state))))

        path = (
            _best_first(start, is_wanted, lambda node: node.cost, NEAR_SECONDS)
            or _best_first(start, is_wanted, unlikeness, ALIKE_SECONDS)
            or _compiled(model, state, seconds)
            or _best_first(start, is_wanted, lambda node: node.cost, seconds)
        )
        if path:
            return tuple(_move_between(*step) for step in pairwise(path))
    return None


def _form_like(state: object, model: Model[Any]) -> Callable[[Any], object]:
    """Packed rules that fail show a state of their own, which can only be compared by its words."""
    if not (isinstance(state, PackedState) and model.packed):
        return lambda same: same
    pack = model.packed(model.start).pack
    assert pack
    return lambda other: other.words if isinstance(other, PackedState) else pack(other)


def _states_in_hand(problem: BaseException) -> Iterator[AnyState]:
    """Those of the engine that failed. A depth-first search has the whole way on its stack."""
    for frame, _ in walk_tb(problem.__traceback__):
        for value in frame.f_locals.values():
            for state in value.path() if isinstance(value, SearchNode) else [value]:
                if is_state(state) and type(state).__hash__ is not None:
                    yield state


def _features(thing: object, place: tuple[object, ...] = ()) -> Iterator[object]:
    """What is where in a state. The more of that two states share, the nearer they tend to be."""
    if isinstance(thing, int):
        yield from ((place, bit) for bit in range(thing.bit_length()) if thing >> bit & 1)
    elif isinstance(thing, str | bytes):
        yield from ((place, *letter) for letter in enumerate(thing))
    elif isinstance(thing, set | frozenset):
        yield from ((place, member) for member in thing)
    elif type(thing) in ATOMS or type(thing).__eq__ is object.__eq__:
        yield place, thing
    else:
        compared = compared_attributes(type(thing))
        fields = [field for field in attributes_of(thing).items() if field[0] in compared]
        for at, part in [*enumerate(items_of(thing)), *fields]:
            yield from _features(part, (*place, at))


def _children(state: AnyState) -> Iterator[tuple[Move, AnyState]]:
    """The rules may fail in other states too."""
    with suppress(Exception):
        for move in state.moves():
            with suppress(Exception):
                yield move, state.apply(move)


def _move_between(state: AnyState, child: AnyState) -> Move:
    step = first_true(_children(state), pred=lambda step: is_same(step[1], child))
    if step is None:
        raise LookupError("the rules do not allow this route")
    return step[0]


def _best_first(
    start: AnyState,
    is_wanted: Callable[[AnyState], bool],
    rank: Callable[[SearchNode[AnyState]], float],
    seconds: float,
) -> list[AnyState] | None:
    if is_wanted(start):
        return [start]
    end, serial, reached = process_time() + seconds, count(1), {identity(start)}
    frontier: list[tuple[float, int, SearchNode[AnyState]]] = [(0, 0, SearchNode(start))]
    while frontier and process_time() < end:
        parent = heappop(frontier)[-1]
        for _, child in _children(parent.state):
            if (key := identity(child)) not in reached:
                reached.add(key)
                node = SearchNode(child, parent, parent.cost + 1)
                if is_wanted(child):
                    return node.path()
                heappush(frontier, (rank(node), next(serial), node))
    return None


def _compiled(model: Model[Any], state: object, seconds: float) -> list[AnyState] | None:
    """Only if the search that failed had got as far as compiling."""
    if "statespace.native" not in sys.modules:
        return None
    from statespace.native.breadth_first import route_to_state

    task = Task(model, Budget(seconds=seconds))

    def search() -> list[Any] | None:
        rules = task.rules()
        assert rules.pack
        words = state.words if isinstance(state, PackedState) else rules.pack(state)
        return finish(route_to_state(words, rules, task.budget), until=lambda _: False)

    with suppress(Exception):  # a limit, or rules that do not compile
        return task.translation.retrying(search)
    return None
