"""Calling networkx's readers, which skip or invent what they do not understand."""

from __future__ import annotations

import warnings
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from games.formats.builder import Arc, GraphBuilder, Listing
from statespace import InputError

if TYPE_CHECKING:
    import networkx


@contextmanager
def complaints(builder: GraphBuilder, kind: str) -> Iterator[None]:
    """Turn whatever a parser raises, or warns of, into the refusal of the file."""
    try:
        with warnings.catch_warnings(action="error", category=UserWarning):
            yield
    except (InputError, MemoryError):
        raise
    except Exception as problem:  # bad input makes a parser fail in many ways
        cause = str(problem).partition("\n")[0][:100].rstrip(".") or "it is cut short"
        raise builder.source.error(f"not valid {kind}: {cause}") from None


def listing(
    builder: GraphBuilder, kind: str, graph: networkx.Graph[Hashable], *declared: int
) -> Listing:
    """Name vertices by their labels if each has its own, and else by their ids.

    `declared` is the file's own count of vertices and of edges, to hold the parser to.
    """
    if declared and declared != (found := (len(graph), graph.number_of_edges())):
        cause = "declares {:,} vertices and {:,} edges, but they come to {:,} and {:,}"
        raise builder.source.error(f"this {kind} file {cause.format(*declared, *found)}")
    names = {node: str(data.get("label", node)) for node, data in graph.nodes(data=True)}
    if len(set(names.values())) < len(names):
        names = {node: str(node) for node in graph}
    arcs = [Arc(names[u], names[v]) for u, v in graph.edges()]
    return builder.from_arcs(kind, arcs, names.values())
