"""GraphML and GEXF, read by networkx once the XML is seen to declare every vertex."""

from __future__ import annotations

from io import BytesIO
from typing import TYPE_CHECKING

from games.formats.builder import MAX_ARCS, GraphBuilder, Listing
from games.formats.cells import shown
from games.formats.library import complaints, listing

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element


def read_graphml(builder: GraphBuilder) -> Listing:
    from xml.etree.ElementTree import Element, SubElement, tostring

    import networkx

    nodes, edges = _parts(builder, "GraphML")
    # networkx would skip nested graphs, and trip over attributes that mean nothing here.
    graph = SubElement(root := Element("graphml"), "graph", edgedefault="directed")
    graph.extend(Element("node", id=node.attrib["id"]) for node in nodes)
    for edge in edges:
        SubElement(graph, "edge", source=edge.attrib["source"], target=edge.attrib["target"])
    with complaints(builder, "GraphML"):
        found = networkx.parse_graphml(tostring(root, "unicode"), force_multigraph=True)
    return listing(builder, "GraphML", found)


def read_gexf(builder: GraphBuilder) -> Listing:
    import networkx

    nodes, edges = _parts(builder, "GEXF")
    with complaints(builder, "GEXF"):
        found = networkx.read_gexf(BytesIO(builder.source.text.lstrip().encode()))
    for node in nodes:
        found.add_node(node.attrib["id"], label=node.get("label") or node.attrib["id"])
    return listing(builder, "GEXF", found, len(nodes), len(edges))


def _parts(builder: GraphBuilder, kind: str) -> tuple[list[Element], list[Element]]:
    """The nodes and the edges of the file's one graph."""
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
        raise source.error(f"not valid {kind}: {cause}", line + source.first_line - 1) from None
    if len(root.findall("{*}graph")) != 1 or root.find(".//{*}hyperedge") is not None:
        raise source.error(f"expected {kind} with one graph and no hyperedges")
    nodes, edges = root.findall(".//{*}node"), root.findall(".//{*}edge")
    try:
        ids = {node.attrib["id"] for node in nodes}
        ends = {edge.attrib[end] for edge in edges for end in ("source", "target")}
    except KeyError as missing:
        raise source.error(f"a {kind} node or edge has no {missing}") from None
    if strangers := ends - ids:
        raise source.error(f"a {kind} edge ends at {shown(min(strangers))}, which is not a node")
    return nodes, edges
