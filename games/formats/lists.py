"""Adjacency lists: `v: a b c` on each line."""

import re
from collections import Counter
from collections.abc import Sequence

from games.formats.builder import MAX_ARCS, Arc, Builder, Listing, is_two_way, one_way, vertex_name
from games.formats.cells import Line, is_number, note_titles, shown, whole, words_of
from statespace import Source

ENTRY = re.compile(r"""\s*+("[^"]*"|[^:,"{\[]+):(.*)""")


def fits(lines: Sequence[Line]) -> bool:
    last = [ENTRY.match(line.text) for line in lines[-50:]]
    return last[-1] is not None and 2 * sum(map(bool, last)) >= len(last)


def read(builder: Builder, lines: Sequence[Line]) -> Listing:
    source = builder.source
    if not any(":" in line.text for line in lines):  # as networkx writes them
        lines = [Line(n, re.sub(r"\s*[^\s,]+", r"\g<0>:", text, count=1)) for n, text in lines]
    at = _titles_end(lines)
    titles, heads, arcs = lines[:at], set(), list[Arc]()
    for number, text in lines[at:]:
        if not (match := ENTRY.match(text)):
            raise source.error("expected a vertex, a colon and its neighbours", number)
        if (vertex := vertex_name(match[1].strip().strip('"'))) in heads:
            raise source.error(f"vertex {shown(vertex)} has two lists", number)
        heads.add(vertex)
        neighbours = _neighbours(match[2], by_commas=" " in vertex or "," in match[2])
        builder.check_size(len(arcs) + len(neighbours), number, MAX_ARCS)
        arcs += [Arc(vertex, vertex_name(other), number) for other in neighbours]
    if titles and (count := whole(titles[-1].text.strip())) is not None:
        if count != (found := len(heads.union(arc.head for arc in arcs))):
            raise source.error(f"expected {count:,} vertices, found {found}", titles[-1].number)
        titles = titles[:-1]
    if is_two_way(arcs):
        arcs = one_way(arcs)
    else:
        _check_one_way(source, arcs)
    note_titles(source, titles)
    return builder.from_arcs("adjacency lists", arcs, heads)


def _titles_end(lines: Sequence[Line]) -> int:
    """A title has no colon, or has words before it above lists of numbers."""
    last = ENTRY.match(lines[-1].text)
    for at, line in enumerate(lines[:-1]):
        if match := ENTRY.match(line.text):
            head = match[1].strip()
            recurs = any(head in words_of(other.text.partition(":")[2]) for other in lines)
            is_word = len(head) > 3 and not is_number(head) and not recurs
            if not (is_word and last and is_number(last[1].strip())):
                return at
        elif len(words := words_of(line.text)) > 1 and all(map(is_number, words)):
            return at
    return len(lines) - 1


def _neighbours(text: str, by_commas: bool) -> list[str]:
    text = text.strip().rstrip(",;").strip("[]{}()")
    if by_commas and not re.search(r"""["']|\d\s+\d""", text):
        return [name.strip() for name in text.split(",") if name.strip()]
    return words_of(text)


def _check_one_way(source: Source, arcs: Sequence[Arc]) -> None:
    """Lists give every edge from both ends, or every edge from one."""
    counts = Counter((u, v) for u, v, _ in arcs)
    if any(u != v and counts[v, u] for u, v in counts):
        u, v, line = next(a for a in arcs if counts[a.tail, a.head] > counts[a.head, a.tail])
        cause = f"{shown(u)} lists {shown(v)} more often than the other way round"
        raise source.error(f"the lists are not symmetric: {cause}", line)
