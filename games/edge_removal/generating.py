"""Random graphs to play on, and the sizes on which to compare the representations."""

from collections.abc import Iterator
from itertools import count
from math import comb
from random import Random
from typing import Annotated

from games.edge_removal.states import MatrixState
from games.graphs.random_graphs import random_connected_graph, random_cyclic_graph, random_graph
from statespace import InputError


def generate(
    random: Random,
    /,
    *,
    vertices: Annotated[int, "How many vertices the graph has."],
    edges: Annotated[int, "How many edges the graph has."],
    connected: Annotated[bool, "Make it all of one piece."] = False,
    cyclic: Annotated[bool, "Give it a cycle, so that it is no forest."] = False,
    max_vertices: Annotated[int, "Refuse graphs with more vertices than this."] = 50,
) -> str:
    """A random graph with no isolated vertex: a line with n, then n rows of 0s and 1s."""
    if vertices > max_vertices:
        cause = f"{vertices} vertices is more than the limit of {max_vertices}"
        raise InputError(f"{cause}; raise it with --max-vertices.")
    if connected and cyclic and edges < vertices:
        raise InputError(f"to be connected with a cycle, {vertices} vertices need as many edges.")
    draw = random_connected_graph if connected else random_cyclic_graph if cyclic else random_graph
    graph = draw(vertices, edges, random)
    rows = MatrixState.of(graph).rows
    return "\n".join([str(vertices), *(" ".join(map(str, row)) for row in rows)])


def sweep() -> Iterator[dict[str, int]]:
    """Arguments for `generate`, ever harder for brute force, which tries all orders of the edges.

    Each number of edges goes from dense to sparse: from the fewest vertices that hold it, to the
    most on which it still makes a cycle. A forest's value needs no search.
    """
    for edges in count(6):
        fewest, most = next(n for n in count() if comb(n, 2) >= edges), 2 * edges - 3
        for vertices in sorted({fewest + (most - fewest) * step // 4 for step in range(5)}):
            yield {"vertices": vertices, "edges": edges, "cyclic": True}
