"""Check that something is true of every reachable state, or find the shortest way to break it."""

from math import inf
from typing import Any

from attrs import evolve

from statespace.checking.inspection import FatalFault, Inspection, exception_text
from statespace.core.budget import Budget
from statespace.core.errors import InputError, Stopped
from statespace.core.messages.language import Message
from statespace.core.model import Model
from statespace.core.reflection.blame import blame
from statespace.core.results import Enumeration, Fault, Report
from statespace.solvers.conditions.condition import Condition, check_condition, opposite
from statespace.solvers.conditions.nearest import NEAREST, nearest
from statespace.solvers.conditions.puzzle import ConditionPuzzle
from statespace.solvers.layer_count import LayerCount
from statespace.solvers.plan.rows import Task
from statespace.solvers.retracing import moves_to_failure, retracing
from statespace.solvers.state_filter import StateFilter

INSPECTED, SECONDS = 300, 0.3  # states near the start, for faults that would void the proof
BEYOND = "states that are {count} or more moves from the start"
NO_ANSWER = "{name} gives None, which counts as false"
WAY_THERE = "the way to the nearest state that breaks it, {count} moves from the start"


def check_invariant(
    start: object, invariant: Condition, engine: str, budget: Budget, max_states: float = inf
) -> Report:
    """The search ends with the first layer that breaks the invariant, or reaches `max_states`."""
    model: Model[Any] = Model.of(start)
    NEAREST.check(Task(model, budget), engine)
    with retracing(None), budget.question():
        try:
            if fault := _fault_of_rules(model, budget):
                return Report(faults=(fault,), states=0, complete=False, **budget.effort("check"))
            check_condition(invariant, model.start)
            puzzle = ConditionPuzzle(model, opposite(invariant))
            task = puzzle.task(budget)
            NEAREST.check(task, engine)
            count = LayerCount(task, engine, None, [StateFilter(task.model.is_goal)])
            layers = count.attempted(lambda states, matches: matches > 0 or states >= max_states)
            report = _report_on(evolve(layers, assumes=puzzle.assumes(task)))
            if not layers.matches:
                return report
            return _with_way_there(
                report, len(layers.layers) - 1, invariant, puzzle, engine, budget
            )
        except (InputError, Stopped, MemoryError):
            raise
        except Exception as problem:
            frames, state, move = blame(problem)
            if not frames or (moves := moves_to_failure(problem, model.start, state)) is None:
                raise
            fault = Fault(
                "exception", exception_text(problem), moves + (move,) * (move is not None)
            )
            return Report(faults=(fault,), states=0, complete=False, **budget.effort("check"))


def _fault_of_rules(model: Model[Any], budget: Budget) -> Fault | None:
    """A search of states that change, or whose `==` is wrong, would miss some and prove nothing."""
    try:
        with budget.attempt():
            Inspection(model.start, budget).explore(INSPECTED, SECONDS)
    except FatalFault as fatal:
        if fatal.fault.kind != "exception":  # the search meets that in its turn
            return fatal.fault
    return None


def _report_on(layers: Enumeration) -> Report:
    beyond = Message.of(BEYOND, count=len(layers.layers))
    return Report(
        faults=(),
        states=layers.states,
        complete=layers.complete,
        unchecked=() if layers.complete or layers.matches else (beyond,),
        engine=layers.engine,
        visited=layers.visited,
        seconds=layers.seconds,
        stopped=layers.stopped,
        assumes=layers.assumes,
    )


def _with_way_there(
    report: Report,
    depth: int,
    test: Condition,
    puzzle: ConditionPuzzle,
    engine: str,
    budget: Budget,
) -> Report:
    """The layers keep no parents, so that a proof needs less memory. A second search finds them."""
    route = nearest(puzzle, engine, budget)
    report = evolve(report, **budget.effort(report.engine))
    if route.stopped:
        message = Message.of("the invariant is false after {count} more moves", count=depth)
        unchecked = (Message.of(WAY_THERE, count=depth),)
        return evolve(report, faults=(Fault("invariant", message, ()),), unchecked=unchecked)
    if route.moves is None or not route.states or route.length != depth:
        raise InputError("the invariant gives two answers for one state; it must not change.")
    name = getattr(test, "__name__", "")
    subject = name if name.isidentifier() else Message.of("the invariant")
    text = NO_ANSWER if test(route.states[-1]) is None else "{name} is false"
    fault = Fault("invariant", Message.of(text, name=subject), route.moves)
    return evolve(report, faults=(fault,), counterexample=route)
