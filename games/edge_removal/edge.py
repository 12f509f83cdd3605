"""A move, and what the engines need to know of a state."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol, Self

from games.graphs.graph import Graph, Pair


class Edge(NamedTuple):
    """A move: the edge between vertices `u` and `v`, with `u` <= `v`."""

    u: int
    v: int
    names: tuple[str, ...]

    def __str__(self) -> str:
        return f"({self.names[self.u]},{self.names[self.v]})"

    def __repr__(self) -> str:
        return str(self)

    @property
    def aliases(self) -> tuple[str]:
        """An edge may be typed from either end."""
        return (f"({self.names[self.v]},{self.names[self.u]})",)


class OnGraph(Protocol):
    @property
    def board(self) -> Graph: ...

    @classmethod
    def of(cls, board: Graph, edges: Iterable[Pair] | None = None) -> Self: ...

    def edges(self) -> Iterator[Pair]: ...
