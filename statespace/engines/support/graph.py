"""A game or a puzzle as a graph in compressed sparse rows. Plain and compiled engines share it."""

from array import array
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple, Protocol, TypeVar

from statespace.core.budget import Budget

T = TypeVar("T")


class Cells(Protocol[T]):
    """A list or an `array` in Python, and a NumPy array in compiled code."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[T]: ...
    def __getitem__(self, at: int, /) -> T: ...
    def __setitem__(self, at: int, value: T, /) -> None: ...


class SparseGraph(NamedTuple):
    """States are numbered from 0, the start. Each move is an edge, and edges are numbered too.

    The edges out of state `s` are those from `starts[s]` up to `starts[s + 1]`, in the order of
    its moves. To save memory, compiled exploration leaves `points` empty if no move scores, or if
    a puzzle has no costs.
    """

    starts: Cells[int]
    links: Cells[int]  # of each edge: twice its target, plus 1 if the mover goes again
    points: Cells[float]  # of each edge; in a puzzle, its cost
    odds: Cells[float]  # of each edge, or NaN if a player chooses it; empty without chance
    payoffs: Cells[float]  # of each state, or 0 if it has moves; in a puzzle, 1 if it is a goal


def size(graph: SparseGraph) -> int:
    """The number of states."""
    return len(graph.starts) - 1


def edges(graph: SparseGraph, state: int) -> range:
    return range(graph.starts[state], graph.starts[state + 1])


def target(graph: SparseGraph, edge: int) -> int:
    return graph.links[edge] // 2  # compiled, a shift would give an unsigned number


def goes_again(graph: SparseGraph, edge: int) -> bool:
    return graph.links[edge] & 1 == 1


def is_chance(graph: SparseGraph, state: int) -> bool:
    """Whether chance moves in a state. It must have edges, and none with odds of 0."""
    return graph.odds[graph.starts[state]] > 0


def transposed(graph: SparseGraph, budget: Budget, with_points: bool = False) -> SparseGraph:
    """The graph with every edge turned round, so that a state's edges lead to its parents."""
    counts = array("q", [0]) * len(graph.starts)
    for link in graph.links:
        counts[link >> 1] += 1
    starts = array("q", accumulate(counts))  # where each row ends, until it is filled from there
    links = array("I", [0]) * len(graph.links)
    points: list[float] = [0] * (len(links) if with_points else 0)
    for state in range(size(graph)):
        budget.tick(0)
        for edge in edges(graph, state):
            link = graph.links[edge]
            starts[link >> 1] = place = starts[link >> 1] - 1
            links[place] = 2 * state + (link & 1)
            if with_points:
                points[place] = graph.points[edge]
    return SparseGraph(starts, links, points, [], graph.payoffs)
