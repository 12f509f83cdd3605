"""DIMACS and Matrix Market: a line of counts, then edges between vertices counted from 1."""

import re
from collections.abc import Sequence

from games.formats.builder import MAX_ARCS, Arc, GraphBuilder, Listing
from games.formats.cells import TextLine, content_lines
from games.formats.words import whole

PROBLEM = re.compile(r"^[ \t]*p[ \t]+[A-Za-z]+[ \t]+(\d{1,18})[ \t]+(\d{1,18})\s*?(?:$|#)", re.M)
SQUARE = re.compile(r"\s*(\d{1,18})\s+\1\s+(\d{1,18})\s*$")
EDGE = re.compile(r"\s*(?:[ea]\s+)?(\d+)\s+(\d+)(?:\s+(\S+))?\s*$")
REMARK = re.compile(r"\s*[cndvx](?:\s|$)")  # comments, and what DIMACS says about vertices


def read_dimacs(builder: GraphBuilder) -> Listing:
    lines = [line for line in content_lines(builder.source) if not REMARK.match(line.text)]
    at = next((at for at, (_, t) in enumerate(lines) if PROBLEM.match(t) or EDGE.match(t)), 0)
    if not lines or not (problem := PROBLEM.match(lines[at].text)):
        cause = "expected DIMACS's 'p edge VERTICES EDGES' first"
        raise builder.source.error(cause, lines[at].number if lines else None)
    return _read(builder, "DIMACS", int(problem[1]), int(problem[2]), lines[at:])


def read_matrix_market(builder: GraphBuilder) -> Listing:
    lines = content_lines(builder.source)
    if not lines or not (size := SQUARE.match(lines[0].text)):
        cause = "only a square matrix in coordinates is read from Matrix Market"
        raise builder.source.error(cause, lines[0].number if lines else None)
    return _read(builder, "Matrix Market", int(size[1]), int(size[2]), lines)


def _read(
    builder: GraphBuilder, kind: str, order: int, size: int, lines: Sequence[TextLine]
) -> Listing:
    source, first, arcs = builder.source, lines[0].number, []
    builder.check_order(order, first)
    builder.check_size(size, first, MAX_ARCS)
    for number, text in lines[1:]:
        if not (edge := EDGE.match(text)):
            raise source.error(f"expected the two ends of a {kind} edge", number)
        u, v = whole(edge[1]) or 0, whole(edge[2]) or 0
        if not (1 <= u <= order and 1 <= v <= order):
            raise source.error(f"{kind} vertices run from 1 to {order}", number)
        builder.check_weight(edge[3] or "1", number)
        arcs.append(Arc(str(u), str(v), number))
    builder.check_count(arcs, size, first)
    return builder.from_arcs(kind, arcs, map(str, range(1, order + 1)))
