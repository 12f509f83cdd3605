"""GML. Vertices are named by their labels if each has its own, and else by their ids."""

import re

from games.formats.builder import MAX_ARCS, Arc, Builder, Listing

OPENING = re.compile(r"^[ \t]*graph\s*\[(?=\s*[A-Za-z#\]])(?![ \t]*\w+[ \t]*=)", re.MULTILINE)


def fits(text: str) -> bool:
    return OPENING.search(text[:10_000]) is not None


def read(builder: Builder) -> Listing:
    import networkx

    source = builder.source
    builder.check_order(len(re.findall(r"\bnode\s*\[", source.text)))
    builder.check_size(len(re.findall(r"\bedge\s*\[", source.text)), limit=MAX_ARCS)
    # Have networkx keep every edge as it is written, for the builder to judge.
    text = OPENING.sub(r"\g<0> directed 1 multigraph 1 ", source.text, count=1)
    try:
        graph = networkx.parse_gml(text, label="id")
    except Exception as problem:  # bad input makes the parser fail in many ways
        cause = str(problem).partition("\n")[0][:100]
        raise source.error(f"not valid GML: {cause}") from None
    names = {node: str(data.get("label", node)) for node, data in graph.nodes(data=True)}
    if len(set(names.values())) < len(names):
        names = {node: str(node) for node in graph}
    arcs = [Arc(names[u], names[v]) for u, v in graph.edges()]
    return builder.from_arcs("GML", arcs, names.values())
