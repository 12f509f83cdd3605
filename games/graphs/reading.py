"""Read a graph from a file, one format a module. `docs/formats.md` describes the formats."""

from pathlib import PurePath
from typing import Literal, get_args

from games.formats import dimacs, dot, edges, gml, graph6, graphml, lists, matrix
from games.formats.builder import MAX_EDGES, Builder, Listing, check_vertex_limit
from games.formats.cells import content_lines, rows_of
from games.graphs.graph import Graph
from statespace import InputError, Source

__all__ = ["Format", "check_vertex_limit", "read_graph"]

Format = Literal[
    "auto", "matrix", "edges", "counted-edges", "lists", "dimacs", "graph6", "graphml", "gml", "dot"
]

# These have a grammar of their own, and get the whole text.
DOCUMENTS = {
    "graphml": (graphml.fits, graphml.read),
    "gml": (gml.fits, gml.read),
    "dot": (dot.fits, dot.read),
}
# These get the lines that hold something.
LISTINGS = {
    "dimacs": (dimacs.fits, dimacs.read),
    "graph6": (graph6.fits, graph6.read),
    "lists": (lists.fits, lists.read),
}


def read_graph(
    source: Source, *, max_vertices: int = 50, format: Format = "auto", multigraph: bool = False
) -> Graph:
    """The graph in `source`, with a note of how it was read.

    Raises `InputError` with the line and the cause, also when two readings fit.
    """
    check_vertex_limit(max_vertices)
    if format not in get_args(Format):
        raise InputError(f"--format takes {' or '.join(get_args(Format))}, not {format!r}.")
    names, pairs = _listing(Builder(source, max_vertices, multigraph), format)
    return Graph(len(names), pairs, names)


def _listing(builder: Builder, format: Format) -> Listing:
    source, max_vertices, detect = builder.source, builder.max_vertices, format == "auto"
    for name, (fits, read) in DOCUMENTS.items():
        if format == name or (detect and fits(source.text)):
            return read(builder)
    if not (lines := content_lines(source)):
        raise source.error("the file is empty")
    if detect and PurePath(source.name).suffix.lower() in (".g6", ".graph6"):
        return graph6.read(builder, lines)
    for name, (lines_fit, read_lines) in LISTINGS.items():
        if format == name or (detect and lines_fit(lines)):
            return read_lines(builder, lines)
    if not (rows := rows_of(source, lines, max((max_vertices + 9) ** 2, 8 * MAX_EDGES))):
        raise source.error("the table is empty")
    if format == "matrix" or (detect and not edges.has_header(rows) and matrix.fits(builder, rows)):
        return matrix.read(builder, rows)
    return edges.read(builder, rows, counted=None if detect else format == "counted-edges")
