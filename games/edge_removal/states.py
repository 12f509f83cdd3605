"""The remaining graph, as an adjacency matrix and as adjacency lists."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from math import prod
from typing import TYPE_CHECKING, ClassVar, Self

from attrs import field, frozen

from games.edge_removal.edge import Edge, HasEdges, OnGraph
from games.edge_removal.packed import Incidence, Words, rules_for
from games.graphs import Graph
from games.graphs.canonical import canonical_form
from games.graphs.graph import Pair
from games.graphs.layout import layout
from statespace import Budget, Diagram, Rules, to_svg

if TYPE_CHECKING:
    from statespace.native import Oracle

Rows = tuple[tuple[int, ...], ...]
Ends = Edge | tuple[int | str, int | str]  # a move, or the two vertices that it prints


@frozen(repr=False)
class GraphState(ABC):
    """The rules, which are the same for both representations.

    `board` is the graph that the game began on. It names the vertices, and is no part of the state.
    """

    trusted: ClassVar[bool] = True

    rows: Rows
    board: Graph = field(eq=False)

    @classmethod
    def of(cls, board: Graph, edges: Iterable[Pair] | None = None) -> Self:
        """The state in which all of the board's edges are left, or only these."""
        return cls(cls._rows_of(board if edges is None else Graph(board.order, edges)), board)

    @staticmethod
    @abstractmethod
    def _rows_of(graph: Graph) -> Rows: ...

    @abstractmethod
    def moves(self) -> Iterator[Edge]:
        """The edges that are left, in order. Parallel edges are one move."""

    @abstractmethod
    def edges(self) -> Iterator[Pair]:
        """The edges that are left, in order, with parallel ones repeated."""

    @abstractmethod
    def degree(self, vertex: int) -> int:
        """How many edges a vertex has left. A loop counts once."""

    @staticmethod
    @abstractmethod
    def _without(row: tuple[int, ...], other_end: int) -> tuple[int, ...]: ...

    def apply(self, edge: Ends, /) -> Self:
        u, v = self._vertices(edge)
        rows = list(self.rows)
        rows[u], rows[v] = self._without(rows[u], v), self._without(rows[v], u)
        return type(self)(tuple(rows), self.board)

    def score(self, edge: Ends, /) -> tuple[int, bool]:
        u, v = self._vertices(edge)
        points = (self.degree(u) == 1) + (u != v and self.degree(v) == 1)
        return points, points > 0

    def _vertices(self, edge: Ends) -> Pair:
        if isinstance(edge, Edge) and edge.names is self.board.names:
            return edge.u, edge.v
        u, v = edge.ends if isinstance(edge, Edge) else map(str, edge)
        if missing := {u, v} - self.board.numbers.keys():
            raise ValueError(f"there is no vertex {min(missing)}")
        return self.board.numbers[u], self.board.numbers[v]

    def bounds(self) -> tuple[int, int]:
        """Nobody can win by more than the vertices that are left."""
        left = sum(map(bool, map(self.degree, range(len(self.rows)))))
        return -left, left

    def remaining(self) -> Graph:
        """The graph that is left."""
        return Graph(self.board.order, self.edges(), self.board.names)

    def canonical(self) -> Hashable:
        return canonical_form(self.remaining())

    def obvious(self) -> str | None:
        """A forest always has a leaf to take, and stays a forest, so the turn never passes."""
        graph = self.remaining()
        is_forest = graph.edges and len(graph.edges) == graph.order - len(graph.components())
        return "a forest: the mover takes every vertex" if is_forest else None

    def picture(self) -> Diagram:
        """The graph that is left, with its vertices where they started."""
        taken = (vertex for vertex in range(self.board.order) if not self.degree(vertex))
        return Diagram(layout(self.board), self.edges(), self.board.names, taken)

    def reachable(self) -> int:
        return prod(copies + 1 for copies in Counter(self.edges()).values())

    def packed(self) -> Rules[Incidence, Words]:
        return rules_for(self)

    def oracle(self, budget: Budget) -> "Oracle[HasEdges]":
        from games.edge_removal.engine import fastest

        return fastest(self, budget)

    def engines(self) -> "dict[str, Callable[[Budget], Oracle[HasEdges] | Oracle[OnGraph]]]":
        return {"native-brute-force": self._brute_force, "native-sweep": self._sweep}

    def _brute_force(self, budget: Budget) -> "Oracle[OnGraph]":
        from games.edge_removal.brute_force import engine, lists, matrix

        return engine.CompiledBruteForce(
            self, matrix if isinstance(self, MatrixState) else lists, budget
        )

    def _sweep(self, budget: Budget) -> "Oracle[HasEdges]":
        from games.edge_removal.engine import sweeping

        return sweeping(self, budget)

    _repr_svg_ = to_svg

    def to_matrix(self) -> "MatrixState":
        return MatrixState.of(self.board, self.edges())

    def to_lists(self) -> "ListState":
        return ListState.of(self.board, self.edges())

    def __str__(self) -> str:
        edges = (str(Edge(u, v, self.board.names)) for u, v in self.edges())
        return " ".join(edges) or "no edges"

    def __repr__(self) -> str:
        return f"{type(self).__name__}.of({self.board!r}, {list(self.edges())})"


class MatrixState(GraphState):
    """`rows[u][v]` is the number of edges between `u` and `v`."""

    __slots__ = ()

    @staticmethod
    def _rows_of(graph: Graph) -> Rows:
        rows = [[0] * graph.order for _ in range(graph.order)]
        for u, v in graph.edges:
            rows[u][v] = rows[v][u] = rows[u][v] + 1
        return tuple(map(tuple, rows))

    def moves(self) -> Iterator[Edge]:
        names = self.board.names
        for u, row in enumerate(self.rows):
            for v in range(u, len(row)):
                if row[v]:
                    yield Edge(u, v, names)

    def edges(self) -> Iterator[Pair]:
        return ((u, v) for u, v, _ in self.moves() for _ in range(self.rows[u][v]))

    def degree(self, vertex: int) -> int:
        return sum(self.rows[vertex])

    @staticmethod
    def _without(row: tuple[int, ...], other_end: int) -> tuple[int, ...]:
        if not row[other_end]:
            raise ValueError("there is no such edge")
        return (*row[:other_end], row[other_end] - 1, *row[other_end + 1 :])


class ListState(GraphState):
    """`rows[u]` lists the other end of each edge at `u`, in order."""

    __slots__ = ()

    @staticmethod
    def _rows_of(graph: Graph) -> Rows:
        return graph.neighbours

    def moves(self) -> Iterator[Edge]:
        names = self.board.names
        for u, row in enumerate(self.rows):
            last = u - 1
            for v in row:
                if v > last:
                    yield Edge(u, last := v, names)

    def edges(self) -> Iterator[Pair]:
        return ((u, v) for u, row in enumerate(self.rows) for v in row if v >= u)

    def degree(self, vertex: int) -> int:
        return len(self.rows[vertex])

    @staticmethod
    def _without(row: tuple[int, ...], other_end: int) -> tuple[int, ...]:
        if other_end not in row:
            raise ValueError("there is no such edge")
        at = row.index(other_end)
        return row[:at] + row[at + 1 :]
