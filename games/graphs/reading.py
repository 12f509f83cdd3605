"""Read a graph from a file. `docs/formats.md` describes the formats."""

import re
from collections.abc import Sequence
from typing import Literal, get_args

from games.formats import dot, edges, gml, graph6, lists, markup, matrix, numbered
from games.formats.builder import MAX_EDGES, GraphBuilder, Listing, check_vertex_limit
from games.formats.cells import TextLine, content_lines, rows_of
from games.formats.known import recognise
from games.graphs.graph import Graph
from games.graphs.named import is_graph_name, named_graph
from statespace import InputError, Source

__all__ = ["Format", "check_vertex_limit", "read_graph"]

Format = Literal[
    "auto", "matrix", "edges", "counted-edges", "lists", "dimacs", "graph6", "graphml", "gml", "dot"
]
READERS = {
    "dimacs": numbered.read_dimacs,
    "graph6": graph6.read,
    "graphml": markup.read_graphml,
    "gml": gml.read,
    "dot": dot.read,
}


def read_graph(
    source: Source, *, max_vertices: int = 50, format: Format = "auto", multigraph: bool = False
) -> Graph:
    """The graph in `source`, with a note of how it was read.

    Raises `InputError` with the line and the cause, also when two readings fit.
    """
    if not isinstance(source, Source):
        raise InputError(f"source must be a Source, such as Source.read(path), not {source!r:.40}.")
    check_vertex_limit(max_vertices)
    if format not in get_args(Format):
        raise InputError(f"--format takes {' or '.join(get_args(Format))}, not {format!r}.")
    builder = GraphBuilder(source, max_vertices, multigraph)
    if format in READERS:
        names, pairs = READERS[format](builder)
    elif format == "auto" and (known := recognise(source)):
        if not known.read:
            cause = "which is not read; save it as GraphML or an edge list, or give --format"
            raise source.error(f"this is {known.name}, {cause}")
        names, pairs = known.read(builder)
    else:
        names, pairs = _loose(builder, content_lines(source), format)
        _check_comments(source, names)
    return Graph(len(names), pairs, names)


def _loose(builder: GraphBuilder, lines: list[TextLine], format: Format) -> Listing:
    """Read what has no signature, by its shape unless `format` says."""
    source, detect = builder.source, format == "auto"
    if not lines:
        raise source.error("the file is empty")
    if detect and all(_is_name(line.text.strip()) for line in lines):
        return _named(builder, lines)
    if detect and graph6.fits(lines):
        return graph6.read(builder)
    if format == "lists" or (detect and lists.fits(lines)):
        return lists.read(builder, lines)
    if detect:
        lists.refuse_unnamed(source, lines)
    if not (rows := rows_of(source, lines, max((builder.max_vertices + 9) ** 2, 8 * MAX_EDGES))):
        raise source.error("the table is empty")
    if format == "matrix" or (detect and not edges.has_header(rows) and matrix.fits(builder, rows)):
        return matrix.read(builder, rows)
    return edges.read(builder, rows, counted=None if detect else format == "counted-edges")


def _check_comments(source: Source, names: Sequence[str]) -> None:
    """Where a vertex is named `#tag`, a line that begins with that name is no comment."""
    if marked := tuple(name for name in names if name.startswith(("#", "%", "//"))):
        for number, text in source.lines():
            if text.lstrip().startswith(marked):
                raise source.error("this is a comment or an edge; quote the names", number)


def _is_name(text: str) -> bool:
    """Whether this is meant as `wheel:3`, even if misspelt, and not as an adjacency list."""
    return is_graph_name(text) or re.fullmatch(r"[A-Za-z]{3,}:\d+(x\d+)?", text) is not None


def _named(builder: GraphBuilder, lines: list[TextLine]) -> Listing:
    if len(lines) > 1:
        raise builder.source.error("a second graph name; --batch reads many", lines[1].number)
    try:
        graph = named_graph(name := lines[0].text.strip(), builder.max_vertices)
    except InputError as problem:
        raise builder.source.error(str(problem).rstrip("."), lines[0].number) from None
    return builder.from_pairs(name, graph.names, graph.edges)
