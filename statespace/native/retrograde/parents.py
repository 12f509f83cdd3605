"""Turn a graph's moves round, by a counting sort on the states that they lead to."""

from functools import partial
from typing import NamedTuple

import numpy as np

from statespace.bits import prefetch, scratch, wrap
from statespace.compiler.kernels import compiled
from statespace.compiler.words import Array, mix
from statespace.core.budget import Budget
from statespace.native.exploring import Graph
from statespace.native.retrograde.parts import in_parts
from statespace.native.support.atomics import fetch_add

BATCH = 256  # moves filed together, so that their cache misses overlap
AHEAD = 24


class Parents(NamedTuple):
    """The moves into state `n` are those from `starts[n]` up to `starts[n + 1]`."""

    starts: Array
    links: Array  # twice the state that each move is made in, plus 1 if its mover goes again
    costs: Array  # empty, except in a puzzle that has them


def parents_in(graph: Graph, budget: Budget, is_puzzle: bool) -> Parents:
    costs = graph.points[: len(graph.points) * is_puzzle]
    if is_puzzle and not len(costs) and _is_undirected(graph, budget):
        return Parents(graph.starts, graph.links, costs)
    budget.reserve(graph.starts.nbytes + graph.links.nbytes + costs.nbytes)
    starts = np.zeros(len(graph.starts), graph.starts.dtype)
    parents = Parents(starts, np.empty_like(graph.links), np.empty_like(costs))
    arguments = graph.starts, graph.links, costs, parents
    for kernel in _count, _file:
        run = compiled(kernel, (*arguments, 0, 0), budget)
        in_parts(partial(run, *arguments), range(len(graph)), budget)
        if kernel is _count:  # now each state's parents end there, and filing counts down
            np.cumsum(starts, dtype=starts.dtype, out=starts)
    return parents


def _is_undirected(graph: Graph, budget: Budget) -> bool:
    """If each move has its reverse, their hashes cancel; else that has a chance of 1 in 2**64."""
    run, sums = compiled(_imbalance, (graph.starts, graph.links, 0, 0), budget), []
    in_parts(
        lambda *part: sums.append(run(graph.starts, graph.links, *part)), range(len(graph)), budget
    )
    return not wrap(sum(sums))


def _imbalance(starts: Array, links: Array, first: int, end: int) -> int:
    total = 0
    for state in range(first, end):
        for move in range(starts[state], starts[state + 1]):
            child = wrap(links[move] >> 1)
            total = wrap(total + mix((state << 32 | child,)) - mix((child << 32 | state,)))
    return total


def _count(
    starts: Array, links: Array, costs: Array, parents: Parents, first: int, end: int
) -> None:
    last = wrap(starts[end]) - 1
    for move in range(wrap(starts[first]), last + 1):
        prefetch(parents.starts, links[min(move + AHEAD, last)] >> 1)
        fetch_add(parents.starts, links[move] >> 1, 1)


def _file(
    starts: Array, links: Array, costs: Array, parents: Parents, first: int, end: int
) -> None:
    places, state, last = scratch(BATCH), first, wrap(starts[end]) - 1
    for batch in range(wrap(starts[first]), last + 1, BATCH):
        moves = range(batch, min(batch + BATCH, last + 1))
        for move in moves:
            prefetch(parents.starts, links[min(move + AHEAD, last)] >> 1)
            places[move - batch] = fetch_add(parents.starts, links[move] >> 1, -1) - 1
            prefetch(parents.links, places[move - batch])
        for move in moves:
            while starts[state + 1] <= move:
                state += 1
            parents.links[places[move - batch]] = 2 * state + (links[move] & 1)
            if len(costs):
                parents.costs[places[move - batch]] = costs[move]
