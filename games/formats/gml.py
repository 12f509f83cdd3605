"""GML, read by networkx."""

import re

from games.formats.builder import MAX_ARCS, GraphBuilder, Listing
from games.formats.library import complaints, listing

OPENING = re.compile(r"^[ \t]*graph\s*\[(?=\s*[A-Za-z#\]])(?!\s*\w+[ \t]*=)", re.MULTILINE)
INFINITE = re.compile(r'("[^"]*")|(?<=\s)[+-]Inf\b')  # igraph's spelling


def read(builder: GraphBuilder) -> Listing:
    import networkx

    text = "\n".join(line for _, line in builder.source.lines()).replace("\xa0", " ")
    builder.check_order(len(re.findall(r"\bnode\s*\[", text)))
    builder.check_size(len(re.findall(r"\bedge\s*\[", text)), limit=MAX_ARCS)
    text = INFINITE.sub(lambda match: match[1] or match[0].upper(), text)
    # Have networkx keep every edge as it is written, for the builder to judge.
    text = OPENING.sub(r"\g<0> directed 1 multigraph 1 ", text, count=1)
    with complaints(builder, "GML"):
        graph = networkx.parse_gml(text, label="id")
    return listing(builder, "GML", graph)
