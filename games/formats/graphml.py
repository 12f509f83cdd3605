"""GraphML. Vertices are named by their ids."""

import re

from games.formats.builder import MAX_ARCS, Arc, Builder, Listing


def fits(text: str) -> bool:
    return re.match(r"\s*<(\?xml|graphml|!--|!DOCTYPE)", text) is not None


def read(builder: Builder) -> Listing:
    from xml.etree import ElementTree

    source = builder.source
    builder.check_order(source.text.count("<node "))
    builder.check_size(source.text.count("<edge "), limit=MAX_ARCS)
    text = source.text.lstrip()  # XML allows nothing before its declaration
    try:
        root = ElementTree.fromstring(text)
    except ElementTree.ParseError as problem:
        line = problem.position[0] + source.text.removesuffix(text).count("\n")
        cause = str(problem).partition(":")[0]
        raise source.error(f"not valid GraphML: {cause}", line + source.first_line - 1) from None
    if len(root.findall("{*}graph")) != 1 or root.find(".//{*}hyperedge") is not None:
        raise source.error("expected GraphML with one graph and no hyperedges")
    try:
        nodes = {node.attrib["id"] for node in root.iterfind(".//{*}node")}
        arcs = [Arc(e.attrib["source"], e.attrib["target"]) for e in root.iterfind(".//{*}edge")]
    except KeyError as missing:
        raise source.error(f"a GraphML node or edge has no {missing}") from None
    return builder.from_arcs("GraphML", arcs, nodes)
