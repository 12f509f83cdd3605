"""Check the promises that a count of states uses against the first layers, found without them."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from more_itertools import flatten, ilen

from statespace.core.model import Model
from statespace.core.promises import BrokenPromise
from statespace.core.protocols import S
from statespace.engines.breadth_first_layers import layers
from statespace.solvers.plan.rows import Task
from statespace.solvers.promises.route_audit import check_reversible


def check_all_reversible(unaided: Task) -> None:
    for state in flatten(_layers_of(unaided)):
        check_reversible(state)


def check_size(model: Model[S], unaided: Task) -> None:
    check_count(model, ilen(flatten(layers(unaided.model, unaided.budget))))


def check_count(model: Model[S], states: int) -> None:
    if model.size not in (None, states):
        evidence = f"it is {model.size:,} in the state {model.start}, from which {states:,} can be"
        raise BrokenPromise("reachable", f"{evidence} reached")


def check_symmetry(model: Model[S], unaided: Task) -> None:
    """Going on from one state of each class must find the classes that going on from all does."""
    form, seen = model.identity(up_to_symmetry=True), set[object]()
    reduced = layers(model, unaided.budget, up_to_symmetry=True)
    for whole in _layers_of(unaided):
        seen.update(map(form, next(reduced, ())))
        for state in whole:
            if form(state) not in seen:
                evidence = f"it merges states that differ, and so loses the state {state}"
                raise BrokenPromise("canonical", evidence)


def _layers_of(task: Task) -> Iterable[list[Any]]:
    depth = task.max_depth
    return islice(layers(task.model, task.budget), None if depth is None else depth + 1)
