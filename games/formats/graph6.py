"""graph6 and sparse6: a graph on one line, at six bits a character, read by networkx."""

import re
from collections.abc import Sequence
from functools import reduce
from io import BytesIO

from games.formats.builder import MAX_ARCS, Arc, GraphBuilder, Listing
from games.formats.cells import TextLine, content_lines, shown
from games.formats.library import complaints
from games.formats.titles import note_titles


def fits(lines: Sequence[TextLine]) -> bool:
    words = [line.text.strip() for line in lines[:50]]
    if len(words) == 1:  # a lone word is nothing else, so let `read` say what is wrong with it
        return re.fullmatch(r"[^\s\d,;]+", words[0]) is not None
    return all(re.fullmatch(":?[?-~]+", word) for word in words)


def _is_title(text: str) -> bool:
    """Several words, of which the first has not the length of the graph that it would be."""
    first, *more = text.split()
    order = ord(first[0]) - 63
    is_graph = order > 1 and len(first) == 1 + (order * (order - 1) // 2 + 5) // 6
    return bool(more) and not (is_graph or first[0] in ":~>")


def read(builder: GraphBuilder) -> Listing:
    import networkx

    source, lines = builder.source, content_lines(builder.source)
    if not lines:
        raise source.error("the graph6 file is empty")
    at = next((at for at, line in enumerate(lines) if not _is_title(line.text)), 0)
    (number, text), *more = lines[at:]
    text = re.sub("^>>(graph|sparse)6<<", "", text.strip())
    kind, body = "sparse6" if text.startswith(":") else "graph6", text.removeprefix(":")
    if wrong := re.search("[^?-~]", body):
        raise source.error(f"{shown(wrong[0])} cannot appear in {kind}", number)
    if more:
        raise source.error(f"a second {kind} line; --batch reads many graphs", more[0].number)
    skip, end = (2, 8) if body.startswith("~~") else (1, 4) if body.startswith("~") else (0, 1)
    if len(body) < end:
        raise source.error(f"the {kind} line is cut short", number)
    digits = bytes(ord(character) - 63 for character in body)
    order, data = reduce(lambda high, low: 64 * high + low, digits[skip:end]), digits[end:]
    if kind == "graph6":
        if not 0 <= (spare := 6 * len(data) - order * (order - 1) // 2) < 6:
            cause = f"graph6 for {order:,} vertices takes {len(body) - spare // 6:,} characters"
            raise source.error(f"{cause}, not {len(body):,}", number)
        if spare and data[-1] % (1 << spare):
            raise source.error("the graph6 line ends in bits that belong to no edge", number)
        builder.check_size(sum(map(int.bit_count, data)), number)
    else:
        builder.check_size(6 * len(data) // (order.bit_length() + 1), number, MAX_ARCS)
    builder.check_order(order, number)
    decode = networkx.read_graph6 if kind == "graph6" else networkx.read_sparse6
    with complaints(builder, kind):
        pairs = list(decode(BytesIO(text.encode())).edges())
    note_titles(source, lines[:at])
    builder.check_simple([Arc(str(u), str(v), number) for u, v in pairs])
    return builder.from_pairs(kind, list(map(str, range(order))), pairs)
