"""The questions that breadth-first search answers: the layers, and a shortest route."""

from collections.abc import Callable, Collection, Iterator
from typing import Any

import numpy as np

from statespace.compiler.program import Program
from statespace.core.arrays import RowArray
from statespace.core.budget import Budget
from statespace.core.notes import note
from statespace.core.promises import BrokenPromise, goal_may_be_hidden, merged_goal
from statespace.core.protocols import Move, Puzzle
from statespace.core.record import Words
from statespace.core.rules import AnyRules
from statespace.engines.support.orbits import orbit_ends_in_goals
from statespace.engines.support.routes import RouteSearch
from statespace.native.breadth_first.goals import GoalTest
from statespace.native.breadth_first.rounds import LayerExpander
from statespace.native.breadth_first.search_tree import BreadthFirstTree
from statespace.native.shortest_path_dag import as_in_python
from statespace.native.support.listing import States
from statespace.native.support.shape import words_in


def layers(program: Program, last_depth: int | None = None) -> Iterator[Collection[Any]]:
    """Yield the states at each distance from the start, each state once.

    The layer at `last_depth` is only counted, and has no states to show.
    """
    expander = LayerExpander(program)
    layer, depth = expander.start, 0
    while size := sum(map(len, layer)):
        yield States(program.rules, size, layer.__iter__)
        if last_depth is not None:
            expander.layers_left = last_depth - depth
        if (depth := depth + 1) == last_depth:
            if size := expander.count_after(layer):
                yield States(program.rules, size)
            return
        layer = expander.after(layer)


def shortest_route(
    start: Puzzle[Move], rules: AnyRules, budget: Budget
) -> RouteSearch[Puzzle[Move]]:
    """Find a route with the fewest moves.

    Symmetry does not change which. Of the shortest routes this is the first in the order of moves,
    so each of its states is the first of its orbit to be found, and that is the one kept.
    """
    if (program := Program.with_symmetry(rules, budget)).has_symmetry:
        try:
            return _confirmed((yield from _route(start, program)))
        except BrokenPromise as broken:
            doubt = f"canonical is in doubt: {broken.evidence}"
            note(f"Searching again without symmetry, since {doubt}.")
    return (yield from _route(start, Program(rules, budget)))


def route_to_first(
    is_wanted: Callable[[Any], bool], rules: AnyRules, budget: Budget
) -> RouteSearch[Any]:
    """A route with the fewest moves to a state that passes a test in Python."""

    def first_in(rows: RowArray) -> int | None:
        assert rules.unpack
        for row, state in enumerate(map(rules.unpack, words_in(rows))):
            budget.tick(0)
            if is_wanted(state):
                return row
        return None

    return _route_to_row(first_in, Program(rules, budget))


def route_to_state(words: Words, rules: AnyRules, budget: Budget) -> RouteSearch[Any]:
    """A route with the fewest moves to the state that has these words."""

    def first_in(rows: RowArray) -> int | None:
        return next(iter(np.flatnonzero((rows == words).all(axis=1)).tolist()), None)

    return _route_to_row(first_in, Program(rules, budget))


def _route_to_row(first_in: Callable[[RowArray], int | None], program: Program) -> RouteSearch[Any]:
    tree = BreadthFirstTree(program)
    if first_in(tree.layers[0][0]) is not None:
        return tree.path(0)
    while tree.width:
        yield len(tree.layers)
        for found, _ in tree.advance():
            if (row := first_in(found)) is not None:
                return tree.path(tree.width - len(found) + row)
    return None


def _route(start: Puzzle[Move], program: Program) -> RouteSearch[Puzzle[Move]]:
    tree, goals = BreadthFirstTree(program), GoalTest(program)
    if goals.first_among(tree.layers[0]) is not None:
        return tree.path(0)
    children_of = tree.expander.successors.children
    while tree.width:
        yield len(tree.layers)
        for found, pieces in tree.advance():
            # With symmetry, a goal that is dropped as known is symmetric to a state that is none.
            candidates = [*map(children_of, range(pieces))] if program.has_symmetry else [found]
            if (goal := goals.first_among(candidates)) is not None:
                if not len(rows := np.flatnonzero((found == goal).all(axis=1))):
                    raise merged_goal()
                route = tree.path(tree.width - len(found) + rows[0])
                if program.origin.keeps_move_order:
                    return route
                return as_in_python(program, tree.layers, start, route)
    return None


def _confirmed(route: list[Puzzle[Move]] | None) -> list[Puzzle[Move]]:
    if route is None:
        raise goal_may_be_hidden()
    if not orbit_ends_in_goals(route):
        raise merged_goal()
    return route
