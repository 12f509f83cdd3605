"""Turn a graph's edges round, by a counting sort on the states that they lead to."""

from functools import partial

import numpy as np

from statespace.bits import prefetch, scratch, wrap
from statespace.compiler.kernels import compiled
from statespace.core.budget import Budget
from statespace.engines.support.graph import SparseGraph, edges, size, target
from statespace.native.retrograde.parts import in_parts
from statespace.native.support.atomics import fetch_add

BATCH = 256  # edges placed together, so that their cache misses overlap
AHEAD = 24
MOST_SCANNED = 64  # edges of one state, in search of a reverse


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
    """Whether each edge has its reverse. Then the graph is its own transpose, and needs no copy."""
    run, verdicts = compiled(_has_reverses, (graph, 0, 0), budget), list[bool]()

    def check(first: int, end: int) -> None:
        verdicts.append(all(verdicts) and run(graph, first, end))

    in_parts(check, range(size(graph)), budget)
    return all(verdicts)


def _has_reverses(graph: SparseGraph, first: int, end: int) -> bool:
    last = wrap(graph.starts[end]) - 1
    for state in range(first, end):
        for edge in edges(graph, state):
            prefetch(graph.starts, target(graph, min(wrap(edge) + 2 * AHEAD, last)))
            prefetch(graph.links, wrap(graph.starts[target(graph, min(wrap(edge) + AHEAD, last))]))
            if not _has_edge(graph, target(graph, edge), state):
                return False
    return True


def _has_edge(graph: SparseGraph, source: int, wanted: int) -> bool:
    """Only the first edges are looked at. A wrong no is harmless: the graph is then transposed."""
    first, is_found = wrap(graph.starts[source]), False
    for edge in range(first, min(wrap(graph.starts[source + 1]), first + MOST_SCANNED)):
        is_found |= target(graph, edge) == wanted
    return is_found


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
