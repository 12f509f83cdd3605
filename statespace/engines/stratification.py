"""Stratification: number the states so that every move that scores leads to a lower *stratum*.

A state's stratum is the most scoring moves that can still be made from it. Within a stratum no
move scores, so retrograde analysis can decide one after another. Strata exist unless a move that
scores lies on a cycle, that is, within a strongly connected component.
"""

from more_itertools import nth

from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.model import Model
from statespace.core.notes import one_line
from statespace.core.promises import BrokenPromise
from statespace.core.protocols import S
from statespace.engines.strongly_connected_components import (
    Components,
    strongly_connected_components,
)
from statespace.engines.support.backend import Backend
from statespace.engines.support.explorer import GraphExplorer
from statespace.engines.support.graph import Cells, SparseGraph, edges, size, target

NONE_FOUND = -1


def stratify(graph: SparseGraph, backend: Backend) -> Cells[int]:
    """The stratum of each state. Raises `ScoringCycle` if there are none."""
    components = strongly_connected_components(graph, backend)
    strata, scorer = backend.ints(size(graph)), NONE_FOUND
    run = backend.prepare(assign, graph, components, strata, 0, 0)
    for first in range(0, size(graph), backend.steps):
        backend.budget.tick(0)
        found = run(graph, components, strata, first, min(first + backend.steps, size(graph)))
        scorer = scorer if found == NONE_FOUND else found  # later ones tend to be nearer the start
    if scorer != NONE_FOUND:
        scores_within = [
            graph.points[edge] and components.ends[target(graph, edge)] == components.ends[scorer]
            for edge in edges(graph, scorer)
        ]
        raise ScoringCycle(scorer, scores_within.index(True))
    return strata


def assign(
    graph: SparseGraph, components: Components, strata: Cells[int], first: int, end: int
) -> int:
    """Go through a part of the order. Return its last state that scores on a cycle, if any."""
    order, ends, scorer = components.order, components.ends, NONE_FOUND
    for place in range(first, end):
        state = order[place]
        root = order[ends[state] - 1]  # it collects the stratum of its whole component
        for edge in edges(graph, state):
            child, scores = target(graph, edge), 1 if graph.points[edge] else 0
            if ends[child] != ends[state]:
                strata[root] = max(strata[root], strata[child] + scores)
            elif scores:
                scorer = state
        member = place - 1
        while state == root and member >= 0 and ends[order[member]] == ends[root]:
            strata[order[member]] = strata[root]
            member -= 1
    return scorer


class ScoringCycle(Exception):
    """`state` is the number of a state, and `move` says which of its moves scores on a cycle."""

    def __init__(self, state: int, move: int) -> None:
        self.state, self.move = state, move

    def explained(self, state: S, budget: Budget) -> Exception:
        """Find the cycle again among real states, since the graph may join symmetric ones."""
        first, place = nth(state.moves(), self.move), one_line(state)
        explorer = GraphExplorer(Model.of(state), budget)
        explorer.add(state.apply(first))
        while (number := explorer.numbers.get(explorer.key(state))) is None:
            if explorer.expanded == len(explorer.states):
                return BrokenPromise("canonical", f"it makes a cycle through the state {place}")
            explorer.expand_next()
        moves = ", ".join(map(str, (first, *explorer.moves_to(number))))
        return InputError(
            f"a cycle scores points, so the game has no value: from {place}, "
            f"the moves {moves} lead back to it."
        )
