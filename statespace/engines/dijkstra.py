"""Dijkstra's algorithm, run backwards from all the goals at once on a graph that is known whole."""

from collections.abc import Mapping
from heapq import heappop, heappush

from statespace.core.budget import Budget
from statespace.engines.support.graph import Graph, edges, size, target, transposed
from statespace.engines.support.tablebase_entries import NO_ROUTE, Fate


def costs_to_goals(
    graph: Graph, budget: Budget, exits: Mapping[int, float] | None = None
) -> list[Fate]:
    """For each state, the least cost of reaching a goal, and the fewest moves at that cost.

    No cost may be negative. A route may also end in a state of `exits`, for the cost given there.

    >>> graph = Graph([0, 2, 3, 3], links=[3, 5, 5], points=[1, 5, 2], odds=[], payoffs=[0, 0, 1])
    >>> costs_to_goals(graph, Budget())[0]
    Fate(value=3, distance=2)
    """
    backward, fates = transposed(graph, budget, with_points=True), [NO_ROUTE] * size(graph)
    goals = {state: 0 for state, is_goal in enumerate(graph.payoffs) if is_goal}
    frontier = sorted((Fate(cost, 0), state) for state, cost in {**(exits or {}), **goals}.items())
    while frontier:
        budget.tick(0)
        fate, state = heappop(frontier)
        if fate < fates[state]:
            fates[state] = fate
            for edge in edges(backward, state):
                if fates[parent := target(backward, edge)] is NO_ROUTE:
                    longer = Fate(backward.points[edge] + fate.value, fate.distance + 1)
                    heappush(frontier, (longer, parent))
    return fates
