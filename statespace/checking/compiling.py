"""Say whether an ordinary class compiles, into how many words, and how fast it runs."""

from collections.abc import Callable
from random import Random
from time import perf_counter

from statespace.checking.inspection import Inspection
from statespace.core.errors import NotCompiled
from statespace.core.protocols import AnyState
from statespace.core.results import Compilation
from statespace.core.rules import AnyRules
from statespace.solvers.plan.translation import Translation

MOST_TIMED = 500  # states
COMPARED_SECONDS = 0.5
TIMED_SECONDS = 0.05  # each way


def compilation_of(inspection: Inspection) -> Compilation:
    """Compare the compiled class with its Python on states from all over, and race them."""
    inspection.budget.report("compiling the class")
    numbers, translation = list(inspection.links), Translation()
    states = [inspection.states[number] for number in numbers[:: len(numbers) // MOST_TIMED + 1]]
    Random(0).shuffle(states)  # a slow class has time for the first of them only
    try:
        return translation.retrying(
            lambda: _race(
                translation.rules_for(inspection.model, inspection.budget), states, inspection
            )
        )
    except NotCompiled as problem:
        return Compilation(obstacle=str(problem))


def _race(rules: AnyRules, states: list[AnyState], inspection: Inspection) -> Compilation:
    from statespace.native.support.timing import expander

    assert rules.pack and rules.origin.compare
    rows = list(map(rules.pack, states))
    inspection.budget.report("comparing the compiled class with Python")
    end = perf_counter() + COMPARED_SECONDS
    for count, words in enumerate(rows, 1):
        inspection.budget.tick(0)
        rules.origin.compare([words])
        if perf_counter() > end:
            states, rows = states[:count], rows[:count]
            break

    def in_python() -> None:
        for state in states:
            list(map(state.apply, state.moves()))

    compiled, interpreted = _rate(expander(rules, rows, inspection.budget)), _rate(in_python)
    rate, speedup = compiled * len(states), compiled / interpreted
    return Compilation(len(rules.start), rate, speedup, ir=rules.origin.listing())


def _rate(job: Callable[[], object]) -> float:
    """How many times a second a job can be done."""
    job()
    started, runs = perf_counter(), 0
    while (seconds := perf_counter() - started) < TIMED_SECONDS:
        job()
        runs += 1
    return runs / seconds
