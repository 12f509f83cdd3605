"""Turn a graph's edges round, by a counting sort on the states that they lead to."""

from functools import partial

import numpy as np

from statespace.bits import prefetch, scratch, wrap
from statespace.compiler.kernels import compiled
from statespace.compiler.words import mix
from statespace.core.budget import Budget
from statespace.engines.support.graph import SparseGraph, edges, size, target
from statespace.native.retrograde.parts import in_parts
from statespace.native.support.atomics import fetch_add

BATCH = 256  # edges placed together, so that their cache misses overlap
AHEAD = 24


def transposed(graph: SparseGraph, budget: Budget, is_puzzle: bool) -> SparseGraph:
    """Like the plain function of this name. Only a puzzle's costs are carried along."""
    starts, links, points = map(np.asarray, (graph.starts, graph.links, graph.points))
    costs = points[: len(points) * is_puzzle]
    if is_puzzle and not len(costs) and _is_undirected(graph, budget):
        return graph
    budget.reserve(starts.nbytes + links.nbytes + costs.nbytes)
    counts = np.zeros(len(starts), starts.dtype)
    backward = graph._replace(
        starts=counts, links=np.empty_like(links), points=np.empty_like(costs)
    )
    for kernel in _count, _place:
        run = compiled(kernel, (graph, backward, 0, 0), budget)
        in_parts(partial(run, graph, backward), range(size(graph)), budget)
        if kernel is _count:  # now each row ends there, and `_place` counts down
            np.cumsum(counts, dtype=counts.dtype, out=counts)
    return backward


def _is_undirected(graph: SparseGraph, budget: Budget) -> bool:
    """If each edge has its reverse, their hashes cancel; else that has a chance of 1 in 2**64."""
    run, sums = compiled(_imbalance, (graph, 0, 0), budget), []
    in_parts(lambda *part: sums.append(run(graph, *part)), range(size(graph)), budget)
    return not wrap(sum(sums))


def _imbalance(graph: SparseGraph, first: int, end: int) -> int:
    total = 0
    for state in range(first, end):
        for edge in edges(graph, state):
            child = target(graph, edge)
            total = wrap(total + mix((state << 32 | child,)) - mix((child << 32 | state,)))
    return total


def _count(graph: SparseGraph, backward: SparseGraph, first: int, end: int) -> None:
    last = wrap(graph.starts[end]) - 1
    for edge in range(wrap(graph.starts[first]), last + 1):
        prefetch(backward.starts, target(graph, min(edge + AHEAD, last)))
        fetch_add(backward.starts, target(graph, edge), 1)


def _place(graph: SparseGraph, backward: SparseGraph, first: int, end: int) -> None:
    places, state, last = scratch(BATCH), first, wrap(graph.starts[end]) - 1
    for batch in range(wrap(graph.starts[first]), last + 1, BATCH):
        some = range(batch, min(batch + BATCH, last + 1))
        for edge in some:
            prefetch(backward.starts, target(graph, min(edge + AHEAD, last)))
            places[edge - batch] = fetch_add(backward.starts, target(graph, edge), -1) - 1
            prefetch(backward.links, places[edge - batch])
        for edge in some:
            while graph.starts[state + 1] <= edge:
                state += 1
            backward.links[places[edge - batch]] = 2 * state + (graph.links[edge] & 1)
            if len(backward.points):
                backward.points[places[edge - batch]] = graph.points[edge]
