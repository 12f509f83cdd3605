"""What a search from both ends needs, made from the operators: goals and predecessors."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
from attrs import evolve

from statespace.compiler.analysis.factored import BLOCKED, Box, FactoredPuzzle, Values
from statespace.core.model import Model

MOST_GOALS, MOST_STEPS = 10_000, 200_000


def is_reversible(puzzle: FactoredPuzzle) -> bool:
    """Whether each operator is undone by another one, wherever it leads."""
    rows = {row.tobytes() for row in puzzle.step}
    for back in puzzle.back:
        known = np.flatnonzero(back != BLOCKED)
        if not (back.tobytes() in rows or (puzzle.step[:, known] == back[known]).all(axis=1).any()):
            return False
    return True


def goal_values(puzzle: FactoredPuzzle) -> list[Values] | None:
    """The arrangements of the tokens that lie in a goal; or None if there are many."""
    found: dict[Values, None] = {}
    steps = (step for goal in puzzle.goals for step in _arrangements(puzzle, goal))
    for count, values in enumerate(steps):
        if len(values) == len(puzzle.sizes):
            found[values] = None
        if len(found) > MOST_GOALS or count > MOST_STEPS:
            return None
    return list(found)


def goal_states(puzzle: FactoredPuzzle) -> list[Any] | None:
    """The solved states, among which are all that can be reached; or None if there are many."""
    if (found := goal_values(puzzle)) is None:
        return None
    return [state for state in map(puzzle.codec.decode, found) if state is not None]


def _arrangements(puzzle: FactoredPuzzle, goal: Box) -> Iterator[Values]:
    """The ways to give tokens to the first variables, any number of them."""
    orbit_of = {fact: at for at, orbit in enumerate(puzzle.orbits) for fact in orbit.facts}
    first = puzzle.first_fact.tolist()
    waiting: list[Values] = [()]
    while waiting:
        yield (values := waiting.pop())
        if (at := len(values)) < len(goal):
            used = Counter(orbit_of[fact + x] for fact, x in zip(first, values, strict=False))
            for value in sorted(goal[at], reverse=True):
                if used[orbit := orbit_of[first[at] + value]] < puzzle.orbits[orbit].tokens:
                    waiting.append((*values, value))


def with_ways_back(model: Model[Any], puzzle: FactoredPuzzle) -> Model[Any]:
    """The model with `predecessors`, `reversible` and, if they are few, `goals`, all proved."""

    def predecessors(state: Any) -> list[Any]:
        facts = puzzle.facts_of(state)
        rows = () if facts is None else puzzle.back[:, facts]
        parents = (puzzle.codec.decode(puzzle.values_of(row)) for row in rows if row.min() >= 0)
        return [parent for parent in parents if parent is not None]

    derived: dict[str, Any] = {"predecessors": predecessors}
    if is_reversible(puzzle):
        derived["reversible"] = True
    if not puzzle.assumes and (goals := goal_states(puzzle)) is not None:
        derived["goals"] = lambda state: goals
    return evolve(model, derived=tuple(derived), **derived)
