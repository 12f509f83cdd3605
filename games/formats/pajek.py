"""Pajek's `*Vertices`, `*Edges` and `*Arcs`, read by networkx once every line is checked."""

import re

from games.formats.builder import MAX_ARCS, GraphBuilder, Listing
from games.formats.cells import content_lines, shown
from games.formats.library import complaints, listing

OPENING = re.compile(r"^[ \t]*\*vertices[ \t]+(\d{1,18})", re.IGNORECASE | re.MULTILINE)
ENTRY = re.compile(r'\s*(\d{1,18})(?:\s+("[^"]*"|\S+)(?:\s+(\S+))?|\s*$)')


def read(builder: GraphBuilder) -> Listing:
    import networkx

    source, lines = builder.source, content_lines(builder.source)
    at, top = next((at, m) for at, line in enumerate(lines) if (m := OPENING.match(line.text)))
    builder.check_order(order := int(top[1]), lines[at].number)
    builder.check_size(len(lines) - order, limit=MAX_ARCS)
    labels = {str(vertex): str(vertex) for vertex in range(1, order + 1)}
    edges: list[str] | None = None
    for number, text in lines[at + 1 :]:
        if re.match(r"(?i)\s*\*(edges|arcs)\b", text):
            edges = edges or []
        elif not (entry := ENTRY.match(text)):
            cause = "only *Vertices, *Edges and *Arcs are read from Pajek"
            raise source.error(f"{cause}, not {shown(text.strip())}", number)
        elif entry[1] not in labels or (edges is not None and entry[2] not in labels):
            raise source.error(f"Pajek vertices run from 1 to {order}", number)
        elif edges is None:
            labels[entry[1]] = (entry[2] or entry[1]).strip('"')
        else:
            builder.check_weight(entry[3] if entry[3] and not entry[3].isalpha() else "1", number)
            edges.append(f"{entry[1]} {entry[2]}")
    # networkx wants a line for each vertex, and would merge those that share a label.
    with complaints(builder, "Pajek"):
        vertices = [f"{vertex} {vertex}" for vertex in labels]
        graph = networkx.parse_pajek([f"*vertices {order}", *vertices, "*arcs", *(edges or [])])
    networkx.set_node_attributes(graph, labels, "label")
    return listing(builder, "Pajek", graph)
