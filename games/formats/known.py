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


class Known(NamedTuple):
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
    Known("GEXF", _has(XML + "<gexf"), ".gexf", markup.read_gexf),
    Known("GraphML", _has(r"\A\s*<(\?xml|graphml|!--|!DOCTYPE)"), ".graphml", markup.read_graphml),
    Known("LaTeX", _has(r"^[ \t]*\\(documentclass|begin\{)"), ".tex"),
    Known("rich text (RTF)", _has(r"\A\{\\rtf")),
    Known("DOT", dot.OPENING.search, ".dot .gv", dot.read),
    Known("GML", gml.OPENING.search, ".gml", gml.read),
    Known("Pajek", pajek.OPENING.search, "", pajek.read),
    Known("DIMACS", numbered.PROBLEM.search, "", numbered.read_dimacs),
    Known("Matrix Market", _has(r"\A%+MatrixMarket +\w+ +coord"), "", numbered.read_matrix_market),
    Known("graph6", _has(r"^[ \t]*>>(graph|sparse)6<<"), ".g6 .graph6 .s6 .sparse6", graph6.read),
    Known("digraph6", _has(r"\A(>>digraph6<<|&[?-~]+$)"), ".d6"),
    Known("node-link JSON", _has(r"""\A\s*\{(?s:.*)["'](nodes|edges|elements|children)["'] *:""")),
    Known("dict", dicts.OPENING.search, "", dicts.read),
    Known("a networkx multiline adjacency list", _has(MULTILINE)),
    Known("a networkx adjacency list", _has(NETWORKX + r"\S"), ".adjlist", _read_lists),
    Known("networkx's network text", _has(r"\A(╙|╟──|\+-- \S|\+\n\Z)")),
    Known("LEDA", _has(r"^LEDA\.GRAPH"), ".gw .lgr"),
    Known("UCINET DL", _has(r"(?i)\A\s*dl[\s,]+n *=")),
    Known("GDF", _has(r"\Anodedef>"), ".gdf"),
    Known("TSPLIB", _has(r"^(EDGE_DATA|EDGE_WEIGHT|NODE_COORD)_SECTION")),
    Known("TGF", _is_tgf, ".tgf"),
    Known("METIS", lambda text: False, ".metis"),
]


def recognise(source: Source) -> Known | None:
    """The format that the text's signature shows, or else the one that its extension names."""
    head = re.sub(r"\r+\n?", "\n", source.text[:HEAD]).replace("\xa0", " ")
    extension = PurePath(source.name).suffix.lower()
    if extension == ".graph" and _is_metis(source.text):  # anything is saved under that name
        extension = ".metis"
    by_name = (known for known in KNOWN if extension in known.extensions.split())
    return next((known for known in KNOWN if known.signature(head)), next(by_name, None))
