"""DIMACS: `p edge n m`, then `e u v` for each edge, with vertices counted from 1."""

import re
from collections.abc import Sequence

from games.formats.builder import MAX_ARCS, Arc, Builder, Listing, has_size
from games.formats.cells import Line, whole

PROBLEM = re.compile(r"\s*p\s+[A-Za-z]+\s+(\d{1,18})\s+(\d{1,18})\s*$")
EDGE = re.compile(r"\s*(?:[ea]\s+)?(\d+)\s+(\d+)(?:\s+1)?\s*$")


def fits(lines: Sequence[Line]) -> bool:
    return any(PROBLEM.match(line.text) for line in lines)


def read(builder: Builder, lines: Sequence[Line]) -> Listing:
    source = builder.source
    at = next((at for at, (_, t) in enumerate(lines) if PROBLEM.match(t) or EDGE.match(t)), 0)
    first = lines[at].number
    if not (problem := PROBLEM.match(lines[at].text)):
        raise source.error("expected DIMACS's 'p edge VERTICES EDGES' first", first)
    order, size = map(int, problem.groups())
    builder.check_order(order, first)
    builder.check_size(size, first, MAX_ARCS)
    arcs = []
    for number, text in lines[at + 1 :]:
        if text.split()[0] == "c":
            continue
        if not (edge := EDGE.match(text)):
            raise source.error("expected a DIMACS edge, as in 'e 1 2'", number)
        u, v = (whole(end) or 0 for end in edge.groups())
        if not (1 <= u <= order and 1 <= v <= order):
            raise source.error(f"DIMACS vertices run from 1 to {order}", number)
        arcs.append(Arc(str(u), str(v), number))
    if not has_size(arcs, size):
        raise source.error(f"expected {size:,} edges, found {len(arcs):,}", first)
    return builder.from_arcs("DIMACS", arcs, map(str, range(1, order + 1)))
