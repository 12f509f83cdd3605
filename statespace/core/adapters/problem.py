"""A search problem that is separate from its states, as in aima-python and simpleai."""

import sys
from contextlib import suppress
from types import CodeType
from typing import NoReturn

from attrs import define

from statespace.core.adapters.adapted import (
    Adapted,
    Foreign,
    Function,
    Interface,
    member,
    name_in,
    named_after,
)
from statespace.core.adapters.positions import INITIAL, Mechanics, positions_of
from statespace.core.errors import InputError
from statespace.core.notes import note
from statespace.frontend.bytecode import translate

IS_GOAL = "goal_test(state) is_goal(state)"
STEP_COST = "action_cost step_cost cost"  # each takes a state, an action and the next state


def adapt(problem: Foreign) -> Adapted:
    initial, is_goal = member(problem, INITIAL), member(problem, IS_GOAL)
    state = puzzle_state(
        problem,
        initial,
        Mechanics(problem.actions, problem.result, is_goal),
        _step_cost(problem),
        _heuristic(problem, initial),
    )
    named_after(problem, type(state))
    return state


def puzzle_state(
    owner: object,
    initial: Foreign,
    mechanics: Mechanics,
    step_cost: Foreign,
    heuristic: Foreign,
) -> Adapted:
    """The first state of a puzzle whose rules are functions of a position."""
    is_goal, show = mechanics.is_end, member(owner, "state_representation")
    base, key, thaw, unwrap, _ = positions_of(
        owner, initial, mechanics, (step_cost, heuristic), show
    )

    class ProblemState(base):  # type: ignore[misc,valid-type]
        __slots__ = ()

        def solved(self) -> bool:
            return bool(is_goal(thaw(self.key)))

        if step_cost:

            def cost(self, move: Foreign) -> Foreign:
                position = thaw(self.key)
                child = thaw(self.apply(move).key)
                return step_cost(position, unwrap(move, self, position), child)

        if heuristic:

            def estimate(self) -> Foreign:
                return heuristic(thaw(self.key))

    return ProblemState(key)


@define(eq=False)
class CostSoFar:
    """Stands for the cost of any path. It can only be added to, which proves that a step costs the
    same after every path."""

    added: float

    def __add__(self, cost: float) -> "CostSoFar":
        return CostSoFar(self.added + cost)

    def __radd__(self, cost: float) -> "CostSoFar":
        return CostSoFar(self.added + cost)

    def __sub__(self, cost: float) -> "CostSoFar":
        return CostSoFar(self.added - cost)

    def __eq__(self, other: object) -> NoReturn:
        raise TypeError

    def __bool__(self) -> NoReturn:
        raise TypeError


def _step_cost(problem: Foreign) -> Function | None:
    """None if every step costs 1, since faster engines then apply."""
    path_cost, name = member(problem, "path_cost"), type(problem).__name__
    if not callable(path_cost) or _is_written_as(path_cost, lambda _, c, *rest: c + 1):
        cost = member(problem, STEP_COST)
        is_unit = not callable(cost) or _is_written_as(cost, lambda *_: 1)
        return None if is_unit or callable(path_cost) else cost

    def step_cost(position: Foreign, action: Foreign, child: Foreign) -> Foreign:
        try:
            total = path_cost(CostSoFar(0), position, action, child)
        except TypeError:
            total = path_cost(0, position, action, child)  # which raises, if that was a fault
        if not isinstance(total, CostSoFar) or isinstance(total.added, CostSoFar):
            cause = "must return its first argument plus the cost of the step, and no more"
            raise InputError(f"{name}.path_cost {cause}; else no search is sure to be cheapest.")
        return total.added

    return step_cost


@define
class ProblemNode:
    """As much of a node of the search tree as a heuristic may look at."""

    state: Foreign


def _heuristic(problem: Foreign, initial: Foreign) -> Function | None:
    guess = member(problem, "h heuristic")
    if not callable(guess):
        guess = member(problem, "heuristic")  # `h` may be a height
    if not callable(guess) or _is_written_as(guess, lambda *_: 0):
        return None

    def of_node(position: Foreign) -> Foreign:
        return guess(ProblemNode(position))

    def of_own_node(position: Foreign) -> Foreign:
        node = object.__new__(own_node)  # with no path, on which an estimate must not depend
        node.state = position
        return guess(node)

    own_node = _node_class(problem, guess)
    for form in of_node, guess, of_own_node:
        with suppress(Exception):
            float(form(initial))
            return form
    name = f"{type(problem).__name__}.{name_in(problem, 'h heuristic')}"
    note(f"{name} gives no number for the first state, so the search does not use it.")
    return None


def _node_class(problem: Foreign, guess: Foreign) -> Foreign:
    """The class `Node` that goes with a problem, which its heuristic may insist on; or None."""
    modules = (sys.modules.get(base.__module__) for base in type(problem).__mro__)
    found = [getattr(guess, "__globals__", {}).get("Node")]
    found += [getattr(module, "Node", None) for module in modules]
    return next((each for each in found if isinstance(each, type)), None)


def _is_written_as(method: Foreign, model: Function) -> bool:
    """Whether a method has the same instructions as a function, whatever its variables' names."""

    def steps(code: CodeType) -> list[tuple[str, object]]:
        found = (step for each in translate(code) for step in each.steps)
        return [(op, code.co_varnames.index(arg) if op == "load" else arg) for op, arg, _ in found]

    code = getattr(getattr(method, "__func__", None), "__code__", None)
    if not code or code.co_cellvars or code.co_freevars:
        return False
    return steps(code) == steps(model.__code__)


PROBLEM = Interface(
    "a search problem", (INITIAL, "actions(state)", "result(state,action)", IS_GOAL), adapt
)
