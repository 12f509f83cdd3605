"""Adjacency lists: `v: a b c` or `v -> a, b, c` on each line."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from games.formats.builder import (
    MAX_ARCS,
    Arc,
    GraphBuilder,
    Listing,
    is_two_way,
    one_way,
    vertex_name,
)
from games.formats.cells import TextLine, shown
from games.formats.titles import VERTICES, pass_over
from games.formats.words import is_number, words_of
from statespace import Source

ENTRY = re.compile(r"""\s*+("[^"]*"|'[^']*'|[^:,"{\[]++(?=:)|[^:,"{\[]+?) ?(:|->|→)(.*)""")
DASH = re.compile(r"(?<=\S) (?:--?|–)(?= |$)")
COUNT = re.compile(r"\s*(?:[Nn]\s*=\s*)?(\d{1,18})\s*")
HEADING = re.compile(r"(?i)title|graph|edges|adjacency( lists?)?")
ENDED = "each list ends in 0, which may be an end mark or a vertex"
WEIGHTED = re.compile(r"\(?([^ :(=]+)[ :(=]+([\d.]+)\)?")


def fits(lines: Sequence[TextLine]) -> bool:
    """An arrow to one vertex on every line is an edge list."""
    last = [ENTRY.match(line.text) for line in lines[-50:]]
    if not last[-1] or 2 * sum(map(bool, last)) < len(last):
        return False
    return last[-1][2] == ":" or any(re.search(r"[>→][^,>→]+, *\w", text) for _, text in lines)


def read(builder: GraphBuilder, lines: Sequence[TextLine]) -> Listing:
    source = builder.source
    builder.check_size(len(lines), limit=MAX_ARCS)
    if not any(ENTRY.match(line.text) for line in lines):
        lines = [TextLine(number, _with_colon(text)) for number, text in lines]
    titles, entries = lines[: _titles_end(lines)], []
    for number, text in lines[len(titles) :]:
        if not (match := ENTRY.match(text)):
            raise source.error("expected a vertex, a colon and its neighbours", number)
        vertex = re.sub(r"""^(["'])(.*)\1$""", r"\2", match[1].strip())
        builder.check_name(vertex, number)
        entries.append((number, vertex, match[3].strip(" \t,;").strip("[]{}()")))
    heads = {vertex_name(vertex) for _, vertex, _ in entries}
    tails = {head.rpartition(" ")[2]: head for head in heads if " " in head}
    lists = [(*entry[:2], _neighbours(builder, entry, heads, tails)) for entry in entries]
    if "0" not in heads and _end_in_zero([near for *_, near in lists]):
        raise source.error(f"{ENDED}; delete it, or give vertex 0 a list", lists[0][0])
    names, edges = from_lists(builder, "adjacency lists", lists)
    if titles and (count := COUNT.fullmatch(titles[-1].text)) and int(count[1]) != len(names):
        raise source.error(f"expected {count[1]} vertices, found {len(names)}", titles[-1].number)
    pass_over(source, [title for title in titles if not COUNT.fullmatch(title.text)], set(names))
    return names, edges


def refuse_unnamed(source: Source, lines: Sequence[TextLine]) -> None:
    """Under `N=4`, four lists that end in 0 and name no vertex would pass for edges or a matrix."""
    top, *rest = lines
    if "=" in top.text and (count := COUNT.fullmatch(top.text)) and int(count[1]) == len(rest):
        lists = [words_of(line.text) for line in rest]
        is_matrix = all(
            len(near) == len(lists) and near[at] == "0" for at, near in enumerate(lists)
        )
        if _end_in_zero(lists) and not is_matrix:
            cause = f"{ENDED}; write each as in '1: 2 3', or give --format"
            raise source.error(cause, rest[0].number)


def from_lists(
    builder: GraphBuilder, kind: str, lists: Iterable[tuple[int, str, list[str]]]
) -> Listing:
    """Each list has a line, a vertex and neighbours. All edges come from both ends, or from one."""
    source, heads, arcs = builder.source, set(), list[Arc]()
    for line, vertex, neighbours in lists:
        if (vertex := vertex_name(vertex)) in heads:
            raise source.error(f"vertex {shown(vertex)} has two lists", line)
        heads.add(vertex)
        builder.check_size(len(arcs) + len(neighbours), line, MAX_ARCS)
        arcs += [Arc(vertex, vertex_name(other), line) for other in neighbours]
    counts = Counter((u, v) for u, v, _ in arcs)
    if is_two_way(arcs):
        arcs = one_way(arcs)
    elif any(u != v and counts[v, u] for u, v in counts):
        arc = next(a for a in arcs if counts[a.tail, a.head] > counts[a.head, a.tail])
        cause = f"{shown(arc.tail)} lists {shown(arc.head)} more often than the other way round"
        raise source.error(f"the lists are not symmetric: {cause}", arc.line)
    return builder.from_arcs(kind, arcs, heads)


def _with_colon(text: str) -> str:
    """`v - a, b`, or `v a b` as networkx writes it."""
    if DASH.search(text):
        return DASH.sub(":", text, count=1)
    return re.sub(r"\s*[^\s,]+", r"\g<0>:", text, count=1)


def _end_in_zero(lists: Sequence[list[str]]) -> bool:
    return all(near[-1:] == ["0"] for near in lists) and any(near[1:] for near in lists)


def _titles_end(lines: Sequence[TextLine]) -> int:
    """A title has no colon, or before it a heading, or a word above lists of numbers."""
    numeric = (last := ENTRY.match(lines[-1].text)) and is_number(last[1].strip())
    listed = {word for _, t in lines if (match := ENTRY.match(t)) for word in words_of(match[3])}
    for at, (_, text) in enumerate(lines[:-1]):
        if match := ENTRY.match(text):
            head = match[1].strip()
            is_heading = HEADING.fullmatch(head) or VERTICES.match(text)
            is_word = is_heading or (numeric and len(head) > 3 and not is_number(head))
            if not is_word or head in listed:
                return at
        elif len(words := words_of(text)) > 1 and all(map(is_number, words)):
            return at
    return len(lines) - 1


def _neighbours(
    builder: GraphBuilder, entry: tuple[int, str, str], heads: set[str], tails: dict[str, str]
) -> list[str]:
    """The names in one list. One that has no list of its own may be no vertex at all.

    `tails` has the last word of each head of several, such as `Vertex 3`.
    """
    line, vertex, text = entry
    names, is_spaced = words_of(text), " " in vertex and not re.search(r"\d\s+\d", text)
    if (text in heads or "," in text or is_spaced) and not re.search("""(^|, *)["']""", text):
        names = [name.strip() for name in text.split(",") if name.strip()]
    if re.fullmatch(r"[\d\s,]+", text) and any(len(name.split()) != 2 for name in names):
        names = words_of(text)  # mixed separators, and not pairs of a vertex and a weight
    for name in (name for name in names if name not in heads):
        if (weighted := WEIGHTED.fullmatch(name)) and (weighted[1] in heads or ":" in name):
            raise builder.source.error(f"weighted lists are not read, as in {shown(name)}", line)
        if name in ("-1", "None", "NULL", "null", "nil"):
            cause = f"a list ends in {name}, or it is a vertex; delete it, or give it a list"
            raise builder.source.error(cause, line)
        builder.check_name(name, line)
        if meant := [tails[name]] if name in tails else _heads_in(name, heads, vertex):
            cause = f"{shown(name)} has no list, and looks like {' and '.join(map(shown, meant))}"
            raise builder.source.error(f"{cause}; correct it, or give it a list", line)
    return names


def _heads_in(name: str, heads: set[str], vertex: str) -> list[str]:
    """The other vertices that a name is made of, as `BC`, `2;3` and `C.` are."""
    for parts in () if is_number(name) else (re.findall(r"\w+", name), list(name)):
        if heads.issuperset(parts) and vertex not in parts:
            return parts[:2]
    return []
