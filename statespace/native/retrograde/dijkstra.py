"""The cheapest way from every state to a goal, by Dijkstra's algorithm from all goals at once."""

from typing import NamedTuple

import numpy as np

from statespace.bits import wrap
from statespace.compiler.kernels import compiled
from statespace.compiler.words import LARGEST, narrowed
from statespace.core.arrays import IntArray, WordArray
from statespace.core.budget import Budget
from statespace.core.errors import NotCompiled
from statespace.engines.support.graph import Graph, edges, target

STATES_AT_ONCE = 1 << 17
UNREACHED = -1


class IndexedHeap(NamedTuple):
    costs: WordArray  # of each state, the least found so far, or UNREACHED
    moves: IntArray  # the fewest at that cost
    heap: IntArray
    places: IntArray  # of each state that is in the heap


def costs_to_goals(backward: Graph, budget: Budget) -> tuple[IntArray, IntArray]:
    """The cost and the number of moves from each state, given the transposed graph."""
    goals = np.asarray(backward.payoffs)
    count, size = len(goals), int(np.count_nonzero(goals))
    budget.reserve(28 * count)
    costs = np.where(goals, np.int64(0), np.int64(UNREACHED))
    frontier = IndexedHeap(costs, *(np.zeros(count, np.int32) for _ in range(3)))
    frontier.heap[:size] = np.flatnonzero(goals)
    frontier.places[frontier.heap[:size]] = np.arange(size)
    settle = compiled(_settle, (frontier, backward, 0), budget)
    while size:
        if (size := settle(frontier, backward, size)) < 0:
            raise NotCompiled("cost, whose sums must be within 2**52")
        budget.tick(0)
    return narrowed(costs), narrowed(frontier.moves)


def _settle(frontier: IndexedHeap, backward: Graph, size: int) -> int:
    """Settle some states. Return the size of the heap, or -1 if the costs grow too large."""
    costs, moves = frontier.costs, frontier.moves
    for _ in range(STATES_AT_ONCE):
        if not size:
            break
        state, size = frontier.heap[0], size - 1
        if costs[state] > LARGEST:
            return -1
        _sift_down(frontier, frontier.heap[size], size)
        for edge in edges(backward, state):
            parent, cost = target(backward, edge), costs[state] + backward.points[edge]
            if costs[parent] == UNREACHED:
                frontier.places[parent], size = size, size + 1
            elif (cost, moves[state] + 1) >= (costs[parent], moves[parent]):
                continue
            costs[parent], moves[parent] = cost, moves[state] + 1
            _sift_up(frontier, parent)
    return size


def _precedes(frontier: IndexedHeap, one: int, other: int) -> bool:
    costs, moves = frontier.costs, frontier.moves
    return bool((costs[one], moves[one]) < (costs[other], moves[other]))


def _sift_up(frontier: IndexedHeap, state: int) -> None:
    place = wrap(frontier.places[state])
    while place and _precedes(frontier, state, frontier.heap[(place - 1) // 2]):
        _put(frontier, frontier.heap[(place - 1) // 2], place)
        place = (place - 1) // 2
    _put(frontier, state, place)


def _sift_down(frontier: IndexedHeap, state: int, size: int) -> None:
    """Put a state in the place of the heap's top, and let it sink."""
    heap, place = frontier.heap, 0
    while 2 * place + 1 < size:
        below = 2 * place + 1
        if below + 1 < size and _precedes(frontier, heap[below + 1], heap[below]):
            below += 1
        if not _precedes(frontier, heap[below], state):
            break
        _put(frontier, heap[below], place)
        place = below
    _put(frontier, state, place)


def _put(frontier: IndexedHeap, state: int, place: int) -> None:
    frontier.heap[place], frontier.places[state] = state, place
