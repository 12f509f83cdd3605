"""A `Graph` from whatever holds one: a file, a name, a networkx graph, an array or a list."""

import os
from collections.abc import Collection, Hashable, Iterable
from functools import partial
from numbers import Real
from typing import Protocol, runtime_checkable

from games.formats.builder import Arc, GraphBuilder, check_vertex_limit
from games.graphs.graph import Graph
from games.graphs.named import is_graph_name, named_graph
from games.graphs.reading import Format, read_graph
from statespace import InputError, Source


@runtime_checkable
class Network(Protocol):
    """What is needed of a networkx graph."""

    @property
    def nodes(self) -> Iterable[Hashable]: ...

    def edges(self) -> Iterable[tuple[Hashable, Hashable]]: ...


Rows = Iterable[Collection[object]]  # an adjacency matrix, or edges
GraphLike = Graph | Network | os.PathLike[str] | str | Rows


def as_graph(
    given: Source | GraphLike,
    *,
    max_vertices: int = 50,
    format: Format = "auto",
    multigraph: bool = False,
) -> Graph:
    """The graph that is given. A string is a graph's name or else a path.

    >>> as_graph([("a", "b"), ("b", "c")]) == Graph(3, [(0, 1), (1, 2)], "abc")
    True
    """
    check_vertex_limit(max_vertices)
    read = partial(read_graph, max_vertices=max_vertices, multigraph=multigraph)
    if isinstance(given, str) and is_graph_name(given):
        return named_graph(given, max_vertices)
    if isinstance(given, str | os.PathLike):
        given = Source.read(given)
    if isinstance(given, Source):
        return read(given, format=format)

    builder = GraphBuilder(Source("", "the graph"), max_vertices, multigraph)
    if isinstance(given, Graph):
        builder.check_order(given.order)
        return given
    if isinstance(given, Network):
        vertices, rows = list(map(_name, given.nodes)), _listed(given.edges())
        if len(set(vertices)) < len(vertices):
            raise builder.source.error("two vertices have the same name")
    else:
        vertices, rows = [], _listed(given.toarray() if hasattr(given, "toarray") else given)
        if format == "matrix" or (format == "auto" and _is_matrix(rows)):
            text = "\n".join(" ".join(map(_entry, row)) for row in rows)
            return read(Source(text, "the matrix"), format="matrix")
    if odd := [row for row in rows if len(row) != 2]:
        raise builder.source.error(f"expected a square matrix or pairs, but found {odd[0]!r:.40}")
    arcs = [Arc(_name(u), _name(v)) for u, v in rows]
    names, pairs = builder.from_arcs("edge list", arcs, vertices)
    return Graph(len(names), pairs, names)


def _listed(rows: Rows) -> list[tuple[object, ...]]:
    try:
        return [tuple(row) for row in (rows.tolist() if hasattr(rows, "tolist") else rows)]
    except TypeError:
        kinds = "a Graph, a networkx graph, a matrix, a list of edges, a name or a path"
        raise InputError(f"a graph is {kinds}, not {rows!r:.40}.") from None


def _is_matrix(rows: list[tuple[object, ...]]) -> bool:
    """Two rows of two are edges, unless they make no simple graph that way and do as a matrix."""
    if len(rows) == 2:
        return rows in ([(0, 0), (0, 0)], [(0, 1), (1, 0)])
    return bool(rows) and all(len(row) == len(rows) for row in rows)


def _entry(entry: object) -> str:
    return f"{float(entry):g}" if isinstance(entry, Real) else str(entry)


def _name(vertex: object) -> str:
    return str(int(vertex) if isinstance(vertex, float) and vertex.is_integer() else vertex)
