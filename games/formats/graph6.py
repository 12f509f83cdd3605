"""graph6: the order, then the upper triangle column by column, at six bits a character.

It is decoded here because importing networkx takes longer than solving most such graphs.
"""

import re
from collections.abc import Sequence

from games.formats.builder import Builder, Listing
from games.formats.cells import Line, note_titles, shown

HEADER = ">>graph6<<"


def fits(lines: Sequence[Line]) -> bool:
    words = [line.text.strip() for line in lines[:50]]
    if any(word.startswith(HEADER) for word in words):
        return True
    if len(words) == 1:  # a lone word is nothing else, so let `read` say what is wrong with it
        return re.fullmatch(r"[^\s\d,;]+", words[0]) is not None
    return all(re.fullmatch("[?-~]+", word) for word in words)


def read(builder: Builder, lines: Sequence[Line]) -> Listing:
    source = builder.source
    at = next((at for at, line in enumerate(lines) if len(line.text.split()) == 1), 0)
    (number, text), *more = lines[at:]
    text = text.strip().removeprefix(HEADER)
    if wrong := re.search("[^?-~]", text):
        raise source.error(f"{shown(wrong[0])} cannot appear in graph6", number)
    if more:
        raise source.error("a second graph6 line; --batch reads many graphs", more[0].number)
    skip, end = (2, 8) if text.startswith("~~") else (1, 4) if text.startswith("~") else (0, 1)
    if len(text) < end:
        raise source.error("the graph6 line is cut short", number)
    order = int(_bits(text[skip:end]), 2)
    pairs = order * (order - 1) // 2
    if len(text) != (length := end + (pairs + 5) // 6):
        cause = f"graph6 for {order:,} vertices takes {length:,} characters, not {len(text):,}"
        raise source.error(cause, number)
    builder.check_order(order, number)
    bits = _bits(text[end:])
    if "1" in bits[pairs:]:
        raise source.error("the graph6 line ends in bits that belong to no edge", number)
    builder.check_size(bits.count("1"), number)
    cells = ((u, v) for v in range(order) for u in range(v))
    edges = [cell for cell, bit in zip(cells, bits, strict=False) if bit == "1"]
    note_titles(source, lines[:at])
    return builder.from_pairs("graph6", list(map(str, range(order))), edges)


def _bits(text: str) -> str:
    return "".join(f"{ord(character) - 63:06b}" for character in text)
