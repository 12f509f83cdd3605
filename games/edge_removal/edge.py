"""A move, and what the engines need to know of a state."""

from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple, Protocol, Self

from games.graphs import Graph
from games.graphs.graph import Pair


class Edge(NamedTuple):
    """A move: the edge between vertices `u` and `v`, which `names` says how to print.

    Edges are equal when they print alike, from either end. So one without names stands for the
    move that it prints as, even in a graph whose vertices count from 1:

    >>> Edge(2, 1) == Edge(0, 1, names=("1", "2", "3"))
    True
    """

    u: int
    v: int
    names: tuple[str, ...] = ()

    @property
    def ends(self) -> tuple[str, str]:
        """What people call the two vertices."""
        u, v, names = self
        return (names[u], names[v]) if names else (str(u), str(v))

    @property
    def aliases(self) -> tuple[str]:
        """An edge may be typed from either end."""
        return ("({1},{0})".format(*self.ends),)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Edge) and set(self.ends) == set(other.ends)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(frozenset(self.ends))

    def __repr__(self) -> str:
        return "({},{})".format(*self.ends)


class HasEdges(Hashable, Protocol):
    def edges(self) -> Iterator[Pair]:
        """The edges that are left, with parallel ones repeated."""


class OnGraph(HasEdges, Protocol):
    """A state of edge removal."""

    @property
    def board(self) -> Graph: ...

    @classmethod
    def of(cls, board: Graph, edges: Iterable[Pair] | None = None) -> Self: ...

    def moves(self) -> Iterator[Edge]: ...

    def apply(self, edge: Edge, /) -> Self: ...

    def score(self, edge: Edge, /) -> tuple[int, bool]: ...
