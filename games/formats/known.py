"""The formats that a signature or an extension gives away. None reaches the loose readers."""

import re
from collections.abc import Callable
from pathlib import PurePath
from typing import NamedTuple

from games.formats import dicts, dot, gml, graph6, lists, markup, numbered, pajek
from games.formats.builder import GraphBuilder, Listing
from games.formats.cells import content_lines
from statespace import Source

HEAD = 100_000  # characters that are searched for a signature
NETWORKX = r"\A#.*\n# GMT .*\n(?:#.*\n)*+"
MULTILINE = rf"\A\S+ \d+\n[^\s:,]+ \{{|{NETWORKX}((?s:.*)[ ,]\{{|([^\s,]+[ ,]0\n)+\Z)"
XML = r"\A\s*+(?:<[?!](?:--(?s:.*?)--|[^>]*)>\s*+)*+"


class FileFormat(NamedTuple):
    """A format. One without a reader is refused by its name."""

    name: str
    signature: Callable[[str], object]
    extensions: str = ""
    read: Callable[[GraphBuilder], Listing] | None = None


def _has(pattern: str) -> Callable[[str], object]:
    return lambda text: re.search(pattern, text, re.MULTILINE)


def _is_tgf(text: str) -> bool:
    """A line for each vertex, a lone `#`, and edges between those vertices."""
    above, _, below = text.partition("\n#\n")
    ids = re.findall(r"^[^\s#]+", above, re.MULTILINE)
    ends = {end for line in below.splitlines() for end in line.split()[:2]}
    is_list = len(ids) == len(set(ids)) > 1 and ":" not in "".join(ids)
    return is_list and len(ends) > 1 and ends <= set(ids)


def _is_metis(text: str) -> bool:
    """`n m`, then at most n lists that give each of m edges twice."""
    top, *rows = [line.split() for line in text.splitlines() if not line.startswith("%")] or [[]]
    counts = re.fullmatch(r"(\d{1,9}) (\d{1,9})( 0+)?", " ".join(top))
    sizes = [len(row) for row in rows if row]
    return bool(counts and len(sizes) <= int(counts[1]) and sum(sizes) == 2 * int(counts[2]))


def _read_lists(builder: GraphBuilder) -> Listing:
    return lists.read(builder, content_lines(builder.source))


KNOWN = [
    FileFormat("GEXF", _has(XML + "<gexf"), ".gexf", markup.read_gexf),
    FileFormat(
        "GraphML", _has(r"\A\s*<(\?xml|graphml|!--|!DOCTYPE)"), ".graphml", markup.read_graphml
    ),
    FileFormat("LaTeX", _has(r"^[ \t]*\\(documentclass|begin\{)"), ".tex"),
    FileFormat("rich text (RTF)", _has(r"\A\{\\rtf")),
    FileFormat("DOT", dot.OPENING.search, ".dot .gv", dot.read),
    FileFormat("GML", gml.OPENING.search, ".gml", gml.read),
    FileFormat("Pajek", pajek.OPENING.search, "", pajek.read),
    FileFormat("DIMACS", numbered.PROBLEM.search, "", numbered.read_dimacs),
    FileFormat(
        "Matrix Market", _has(r"\A%+MatrixMarket +\w+ +coord"), "", numbered.read_matrix_market
    ),
    FileFormat(
        "graph6", _has(r"^[ \t]*>>(graph|sparse)6<<"), ".g6 .graph6 .s6 .sparse6", graph6.read
    ),
    FileFormat("digraph6", _has(r"\A(>>digraph6<<|&[?-~]+$)"), ".d6"),
    FileFormat(
        "node-link JSON", _has(r"""\A\s*\{(?s:.*)["'](nodes|edges|elements|children)["'] *:""")
    ),
    FileFormat("dict", dicts.OPENING.search, "", dicts.read),
    FileFormat("a networkx multiline adjacency list", _has(MULTILINE)),
    FileFormat("a networkx adjacency list", _has(NETWORKX + r"\S"), ".adjlist", _read_lists),
    FileFormat("networkx's network text", _has(r"\A(╙|╟──|\+-- \S|\+\n\Z)")),
    FileFormat("LEDA", _has(r"^LEDA\.GRAPH"), ".gw .lgr"),
    FileFormat("UCINET DL", _has(r"(?i)\A\s*dl[\s,]+n *=")),
    FileFormat("GDF", _has(r"\Anodedef>"), ".gdf"),
    FileFormat("TSPLIB", _has(r"^(EDGE_DATA|EDGE_WEIGHT|NODE_COORD)_SECTION")),
    FileFormat("TGF", _is_tgf, ".tgf"),
    FileFormat("METIS", lambda text: False, ".metis"),
]


def recognise(source: Source) -> FileFormat | None:
    """The format that the text's signature shows, or else the one that its extension names."""
    head = re.sub(r"\r+\n?", "\n", source.text[:HEAD]).replace("\xa0", " ")
    extension = PurePath(source.name).suffix.lower()
    if extension == ".graph" and _is_metis(source.text):  # anything is saved under that name
        extension = ".metis"
    by_name = (known for known in KNOWN if extension in known.extensions.split())
    return next((known for known in KNOWN if known.signature(head)), next(by_name, None))
