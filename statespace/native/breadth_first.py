"""Breadth-first search on compiled rules. States and routes are those of the plain engines."""

from collections.abc import Collection, Iterator
from typing import Any

from statespace.compiler.program import Program
from statespace.core.budget import Budget
from statespace.core.notes import note
from statespace.core.protocols import P
from statespace.core.rules import AnyRules
from statespace.engines.support.orbits import images_are_routes
from statespace.engines.support.routes import RouteSearch
from statespace.native.rounds.goals import Asymmetric, Goals
from statespace.native.rounds.search import Search
from statespace.native.rounds.trail import Trail
from statespace.native.shortest_path_dag import as_in_python
from statespace.native.support.listing import States


def layers(program: Program) -> Iterator[Collection[Any]]:
    """Yield the states at each distance from the start, each state once."""
    search = Search(program)
    layer = search.start
    while size := sum(map(len, layer)):
        yield States(program.rules, size, layer.__iter__)
        layer = search.after(layer)


def shortest_route(start: P, rules: AnyRules, budget: Budget) -> RouteSearch[P]:
    """Find a route with the fewest moves.

    Symmetry does not change which. Of the shortest routes this is the first in the order of moves,
    so each of its states is the first of its kind to be found, and that is the one kept.
    """
    if (program := Program.folding(rules, budget)).folds:
        try:
            return _vouched_for((yield from _route(start, program)))
        except Asymmetric as doubt:
            cause = str(doubt) or "canonical joins a goal with a state that is none"
            note(f"Searching again without symmetry, since {cause}.")
    return (yield from _route(start, Program(rules, budget)))


def _route(start: P, program: Program) -> RouteSearch[P]:
    trail = Trail(program)
    goals, brood = Goals(trail.search), trail.search.brood
    if goals.first_among(trail.search.start) is not None:
        return trail.path(0)
    while trail.width:
        yield len(trail.layers)
        for found, pieces in trail.advance():
            # With symmetry, a goal that is dropped as known has an image that is no goal.
            suspects = [*map(brood.children, range(pieces))] if program.folds else [found]
            if (goal := goals.first_among(suspects)) is not None:
                if not len(rows := (found == goal).all(axis=1).nonzero()[0]):
                    raise Asymmetric
                route = trail.path(trail.width - len(found) + rows[0])
                is_class = not program.origin.keeps_move_order
                return as_in_python(program, trail.layers, start, route) if is_class else route
    return None


def _vouched_for(route: list[P] | None) -> list[P]:
    if route is None:
        raise Asymmetric("no goal was met, and canonical may have hidden one")
    if not images_are_routes(route):
        raise Asymmetric
    return route
