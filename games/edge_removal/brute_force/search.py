"""Try every order of the edges, with no memory and no pruning, in a graph that changes in place."""

from collections.abc import Callable
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from games.edge_removal.brute_force.heap import WORD

Words = NDArray[np.int64]
Found = tuple[int, int, int]  # the value, the states visited, and the best line

CHOICES = 16  # the base in which a line is written; no search with more first moves ever ends


class Representation(Protocol):
    """A module that keeps a graph of `n` vertices at an address, with each edge at both ends."""

    def words(self, n: int, /) -> int:
        """How many zeros make a graph with no edges."""

    def next_neighbour(self, graph: int, n: int, u: int, v: int, /) -> int:
        """The least neighbour of `u` from `v` up, or `n` if there is none."""

    def remove(self, graph: int, n: int, u: int, v: int, /) -> None: ...

    def insert(self, graph: int, n: int, u: int, v: int, /) -> None: ...

    def is_isolated(self, graph: int, n: int, u: int, /) -> bool: ...


def search_in(form: Representation) -> Callable[[Words, int, Words], Found]:
    """The search for one representation. It takes `form.words(n)` zeros, `n`, and the edges.

    A line has a digit for each move, the first one lowest: its place among the moves of its state.
    """

    def cut(graph: int, n: int, u: int, v: int) -> None:
        form.remove(graph, n, u, v)
        if u != v:
            form.remove(graph, n, v, u)

    def join(graph: int, n: int, u: int, v: int) -> None:
        form.insert(graph, n, u, v)
        if u != v:
            form.insert(graph, n, v, u)

    def search(graph: int, n: int, edges: int) -> Found:
        best, visits, best_line, choice = 0, 1, 0, 0
        for u in range(n):
            v = form.next_neighbour(graph, n, u, u)
            while v < n:
                cut(graph, n, u, v)
                points = form.is_isolated(graph, n, u) + (u != v and form.is_isolated(graph, n, v))
                rest, below, line = search(graph, n, edges - 1) if edges > 1 else (0, 1, 0)
                join(graph, n, u, v)

                value = points + rest if points else -rest
                if choice == 0 or value > best:
                    best, best_line = value, line * CHOICES + choice
                visits += below
                choice += 1
                if choice == edges:  # there is no need to look for more
                    return best, visits, best_line
                v = form.next_neighbour(graph, n, u, v + 1)
        return best, visits, best_line

    def build_and_search(zeros: Words, n: int, edges: Words) -> Found:
        graph = np.int64(zeros.ctypes.data).item() // WORD
        for at in range(len(edges)):
            join(graph, n, edges[at, 0], edges[at, 1])
        found = search(graph, n, len(edges))
        for at in range(len(edges)):
            cut(graph, n, edges[at, 0], edges[at, 1])
        return found

    return build_and_search
