"""Dijkstra's algorithm, run backwards from all the goals at once on a graph that is known whole.

It gives each state the least cost of reaching a goal, and the fewest moves at that cost. No cost
may be negative, or a state could be settled before its cheapest route is found.
"""

from collections.abc import Mapping
from math import inf

from statespace.core.budget import Budget
from statespace.core.errors import NotCompiled
from statespace.engines.support.backend import Backend
from statespace.engines.support.graph import Cells, SparseGraph, edges, size, target, transposed
from statespace.engines.support.indexed_heap import IndexedHeap, pop, sift_up
from statespace.engines.support.tablebase_entries import NO_ROUTE, Fate

UNREACHED = -1  # a cost


def costs_to_goals(
    graph: SparseGraph, budget: Budget, exits: Mapping[int, float] | None = None
) -> list[Fate]:
    """The fate of each state. A route may also end in a state of `exits`, for the cost given there.

    >>> moves = {"links": [3, 5, 5], "points": [1, 5, 2], "odds": []}
    >>> graph = SparseGraph([0, 2, 3, 3], **moves, payoffs=[0, 0, 1])
    >>> costs_to_goals(graph, Budget())[0]
    Fate(value=3, distance=2)
    """
    costs = [(exits or {}).get(state, UNREACHED) for state in range(size(graph))]
    moves = dijkstra(transposed(graph, budget, with_points=True), costs, Backend(budget))
    return [Fate(*way) if 0 <= way[0] < inf else NO_ROUTE for way in zip(costs, moves, strict=True)]


def dijkstra(
    backward: SparseGraph, costs: Cells[float], backend: Backend, limit: float = inf
) -> Cells[int]:
    """Lower `costs` to the least, given the transposed graph, and return the numbers of moves.

    A cost begins as `UNREACHED`, unless a route may end there. Compiled sums can overflow, so one
    beyond `limit` raises `NotCompiled`.
    """
    moves, states, places = (backend.ints(size(backward)) for _ in range(3))
    frontier = IndexedHeap(costs, moves, states, places)
    waiting = backend.prepare(enter_goals, backward, frontier)(backward, frontier)
    run = backend.prepare(settle, backward, frontier, waiting, backend.steps, limit)
    while waiting:
        backend.budget.tick(0)
        if (waiting := run(backward, frontier, waiting, backend.steps, limit)) < 0:
            raise NotCompiled("cost, whose sums must be within 2**52")
    return moves


def enter_goals(backward: SparseGraph, frontier: IndexedHeap) -> int:
    """Put the states where a route ends in the frontier, and return how many those are."""
    waiting = 0
    for state in range(size(backward)):
        if backward.payoffs[state]:
            frontier.costs[state] = 0
        if frontier.costs[state] != UNREACHED:
            sift_up(frontier, state, waiting)
            waiting += 1
    return waiting


def settle(
    backward: SparseGraph, frontier: IndexedHeap, waiting: int, steps: int, limit: float
) -> int:
    """Settle some states. Return how many wait in the frontier then, or -1 past the limit."""
    costs, moves = frontier.costs, frontier.moves
    for _ in range(steps):
        if not waiting:
            break
        state, waiting = pop(frontier, waiting), waiting - 1
        if costs[state] > limit:
            return -1
        for edge in edges(backward, state):
            parent, cost = target(backward, edge), costs[state] + backward.points[edge]
            if costs[parent] == UNREACHED:
                frontier.places[parent], waiting = waiting, waiting + 1
            elif (cost, moves[state] + 1) >= (costs[parent], moves[parent]):
                continue
            costs[parent], moves[parent] = cost, moves[state] + 1
            sift_up(frontier, parent, frontier.places[parent])
    return waiting
