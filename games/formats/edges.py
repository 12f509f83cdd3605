"""Edge lists: two vertices a line, perhaps under a header or a line of counts."""

import re
from collections.abc import Sequence
from unicodedata import normalize

from more_itertools import flatten, map_reduce

from games.formats.builder import (
    MAX_ARCS,
    Arc,
    GraphBuilder,
    Listing,
    ends_of,
    has_size,
    vertex_name,
)
from games.formats.cells import TableRow, shown, usual_width
from games.formats.titles import pass_over
from games.formats.words import MISSING, counts_up, is_number, whole
from statespace import Source, note

END = re.compile(
    r"(?i)(source|target|from|to|src|dst|dest|destination|origin|start|end|head|tail|node|vertex|u|v"
    r"|van|naar|knoop|parent|child)"
    r"[ _]?([12ab]|id|node|vertex)?"
)
LINKS = ("-", "--", "->", "<->", "–", "→")
USUAL_ENDS = ("source", "target"), ("from", "to")
HEADING = re.compile(  # as in `Graph 1`
    r"(?i)graph|example|exercise|problem|instance|test|case|week|figure|table|sheet|graaf|opgave"
)
MAX_TITLES = 20


def has_header(rows: Sequence[TableRow]) -> bool:
    """Whether a header such as `source,target` shows that the table is no matrix."""
    if (at := _header_at(rows)) is None:
        return False
    names, is_long = rows[at].filled, len(rows) - at > 3
    return (len(names) == 2 and is_long) or not all(re.fullmatch(r".|.*\d", n) for n in names)


def read(builder: GraphBuilder, rows: Sequence[TableRow], counted: bool | None) -> Listing:
    """`counted` says whether the list begins with `n m`; None leaves that to the content."""
    source = builder.source
    builder.check_size(len(rows), limit=MAX_ARCS + MAX_TITLES)
    linked = {row.line for row in rows if set(row.filled[1:]) & set(LINKS)}
    if (header := _header_at(rows)) is not None:
        titles, body = rows[:header], _end_columns(builder, rows[header], rows[header + 1 :])
    else:
        rows = [_without_extras(builder, row) for row in rows]
        at = _titles_end(rows, linked, strict=counted is not None)
        titles, body = rows[:at], list(rows[at:])
    is_open = counted is None and header is None  # the first row may yet be no edge
    if not body:
        raise source.error("found no matrix and no edges; --format says what to expect")
    first, counts = body[0].line, list[int]()  # n, and perhaps m, on lines of their own
    while body and len(counts) < 2 and len(body[0].cells) == 1 and _is_count(body[0].cells[0]):
        counts.append(whole(body.pop(0).cells[0]) or 0)
    arcs = [_arc(builder, row) for row in body]
    if not counts and (counted or (is_open and _begins_with_counts(source, arcs, titles))):
        if not all(map(_is_count, body[0].cells)):
            raise source.error("expected the numbers of vertices and of edges", first)
        counts, arcs = [whole(cell) or 0 for cell in body[0].cells], arcs[1:]
    vertices = ends_of(arcs)
    builder.check_order(max([len(vertices), *counts[:1]]), first if counts else None)
    if counted is None:
        _check_names(builder, arcs)
    if is_open and not counts and first not in linked and _may_be_header(arcs):
        cause = "this is an edge or the column names; start it with #, or give --format edges"
        raise source.error(cause, first)
    if len(counts) == 2:
        builder.check_count(arcs, counts[1], first)
    if counts and len(vertices) != counts[0] and not (vertices := _numbered(vertices, counts[0])):
        raise source.error(f"the edges below do not fit a count of {counts[0]} vertices", first)
    pass_over(source, titles, vertices)
    return builder.from_arcs("counted edge list" if counts else "edge list", arcs, vertices)


def _is_count(cell: str) -> bool:
    return whole(cell) is not None


def _header_at(rows: Sequence[TableRow]) -> int | None:
    """The first row with two of the usual words that never recur, even with another number."""
    for at, row in enumerate(rows[:MAX_TITLES]):
        words = [cell for cell in row.cells if END.fullmatch(cell)]
        if len(words) >= 2 and (at == 0 or len(words[0]) > 1):
            later = {cell.rstrip("0123456789") for other in rows[at + 1 :] for cell in other.cells}
            if (later or len(words[0]) > 1) and later.isdisjoint(w.rstrip("12") for w in words):
                return at
        if _names_two_columns(row, rows[at + 1 :]):
            return at
        if all(map(is_number, row.filled)) or _recurs(row, rows[at + 1 :]):
            break
    return None


def _names_two_columns(row: TableRow, below: Sequence[TableRow]) -> bool:
    """As pandas and R write them: an empty cell and two names, above numbered rows."""
    is_pair = len(row.cells) == 3 and row.cells[1:] == row.filled
    return is_pair and len(below) > 2 and counts_up(other.cells[0] for other in below)


def _recurs(row: TableRow, below: Sequence[TableRow]) -> bool:
    names = {cell for cell in row.filled[:2] if not is_number(cell)}
    return len(row.filled) > 1 and any(names.intersection(other.cells) for other in below)


def _may_be_header(arcs: Sequence[Arc]) -> bool:
    """Whether the first row has two names that never recur, and that are unlike the rest."""
    top, rest = ends_of(arcs[:1]), ends_of(arcs[1:])
    is_unlike = top in ({"x", "y"}, {"i", "j"}) or not _is_series(top | rest)
    return bool(rest) and not any(map(is_number, top)) and top.isdisjoint(rest) and is_unlike


def _is_series(names: set[str]) -> bool:
    """Whether names differ only in a number, or are single letters."""
    stems = {re.sub(r"\d+", "0", name) for name in names}
    return len(stems) == 1 or all(len(name) == 1 for name in names)


def _end_columns(
    builder: GraphBuilder, header: TableRow, rows: Sequence[TableRow]
) -> list[TableRow]:
    """The two columns that the header names as the ends of an edge."""
    source, width = builder.source, len(header.cells)
    names = [cell.lower() for cell in header.cells]
    ends = [
        at
        for at, name in enumerate(names)
        if END.fullmatch(name) or (name and len(header.filled) == 2)
    ]
    ends = next(([*map(names.index, pair)] for pair in USUAL_ENDS if {*pair} <= {*names}), ends)
    if len(ends) > 2:
        cause = f"{len(ends)} columns may hold the ends of an edge; name two 'source' and 'target'"
        raise source.error(cause, header.line)
    others = {at: cell for at, cell in enumerate(header.cells) if cell and at not in ends}
    weights = [at for at, cell in others.items() if cell.lower() in ("weight", "count")]
    for line, cells in rows:
        if len(cells) <= max(ends + weights) or any(cells[width:]):
            advice = "; give a column of row numbers a name" * (len(cells) == width + 1)
            raise source.error(f"expected {width} cells, found {len(cells)}{advice}", line)
        for at in weights:
            builder.check_weight(cells[at], line)
    if ignored := [shown(cell) for at, cell in others.items() if at not in weights]:
        note(f"{source.name}: ignored the column {', '.join(ignored)}.")
    return [TableRow(line, [cells[at] for at in ends]) for line, cells in rows]


def _without_extras(builder: GraphBuilder, row: TableRow) -> TableRow:
    """Drop a dash between the ends, a weight of 1, and networkx's attributes."""
    match cells := row.filled:
        case [cell] if ends := re.fullmatch(r"(\d+)(?:--?|<?->|[–→])(\d+)", cell):
            cells = list(ends.groups())
        case [u, link, v] if link in LINKS:
            cells = [u, v]
        case [u, v, attributes] if attributes.startswith("{"):
            for weight in re.findall(r"""weight['"]: *([^,}]*)""", cells.pop()):
                builder.check_weight(weight, row.line)
        case [u, v, weight] if whole(weight) == 1 and is_number(u) == is_number(v):
            cells = [u, v]
        case [_] if any(row.cells[1:2]):
            cells = row.cells[:2]  # the first end is missing
    return TableRow(row.line, cells)


def _titles_end(rows: Sequence[TableRow], linked: set[int], strict: bool) -> int:
    """How many rows at the top are text that cannot belong to the list below them.

    The `linked` lines had a mark between their ends, as in `a -- b`.
    """
    numeric = all(map(is_number, rows[-1].cells))
    for at, (line, cells) in enumerate(rows[:MAX_TITLES]):
        later = {cell for row in rows[at + 1 :] for cell in row.cells}
        if all(map(is_number, cells)) or not all(cells) or any(map(MISSING.fullmatch, cells)):
            return at
        if len(cells) == 2 and len(linked) > 1 and rows[-1].line in linked:
            is_title = line not in linked and cells[0] not in later
        elif numeric and len(cells) == 2 and not is_number(cells[0]):
            is_heading = bool(HEADING.fullmatch(cells[0])) and cells[0] not in later and not strict
            is_title = is_heading or (later.isdisjoint(cells) and not _is_count(cells[1]))
        elif len(cells) == 2:  # a gap sets it apart, and there is no other gap
            is_apart = len(rows) > 2 and line + 1 < rows[1].line == rows[-1].line - len(rows) + 2
            is_unlike = _is_series(later) and not _is_series({*later, *cells}) and len(cells[1]) > 1
            is_title = later.isdisjoint(cells) and not strict and at == 0 and is_apart and is_unlike
        elif numeric or len(cells) == 1:
            is_title = not later.issuperset(cells[:2])
        else:  # prose, and not a vertex with its neighbours
            has_word = any(len(cell) > 2 and cell not in later for cell in cells)
            is_prose = has_word and {"--", "->"}.isdisjoint(cells)
            ends = cells[1:2] if cells[0] in ("A", "a") else cells[:2]  # as in `A small graph`
            is_title = is_prose and later.isdisjoint(ends) and usual_width(rows) <= 2
        if not is_title:
            return at
    return min(len(rows), MAX_TITLES)


def _arc(builder: GraphBuilder, row: TableRow) -> Arc:
    if (found := len(row.filled)) == 3 and is_number(row.filled[2]):
        builder.check_weight(row.filled[2], row.line)
    if found != 2:
        cause = f"expected the 2 ends of an edge, found {found}"
        raise builder.source.error(f"{cause}; adjacency lists need --format lists", row.line)
    return Arc(vertex_name(row.cells[0]), vertex_name(row.cells[1]), row.line)


def _numbered(names: set[str], order: int) -> set[str]:
    """All `order` vertices, counted from 1 or else from 0, if they include these."""
    numberings = (set(map(str, range(first, first + order))) for first in (1, 0))
    return next((vertices for vertices in numberings if names <= vertices), set())


def _begins_with_counts(source: Source, arcs: Sequence[Arc], titles: Sequence[TableRow]) -> bool:
    (u, v, line), *rest = arcs
    order, size, names = whole(u), whole(v), ends_of(rest)
    if order is None or size is None or not 0 < len(names) <= order:
        return False
    if any(map(is_number, names)) and not _numbered(names, min(order, MAX_ARCS)):
        return False
    if not has_size(rest, size):
        if v not in names or u == v or len(names) == order:
            cause = f"as counts, it would need {size:,} edges below it, not {len(rest):,}"
            note(f"{source.name}: line {line} was read as an edge; {cause}.")
        return False
    is_no_edge = u == v or any({u, v} == {tail, head} for tail, head, _ in rest)
    is_headed = any(len(row.cells) == 2 and row.line + 1 == line for row in titles[-1:])
    would_fit = (
        names >= {u, v} or {*names, u, v} == _numbered({u}, order) or (is_headed and v in names)
    )
    if is_no_edge or not would_fit:
        note(f"{source.name}: line {line} was read as the numbers of vertices and of edges.")
        return True
    cause = "is an edge or the numbers of vertices and edges"
    raise source.error(f"'{u} {v}' {cause}; give --format edges or --format counted-edges", line)


def _check_names(builder: GraphBuilder, arcs: Sequence[Arc]) -> None:
    """Refuse what is more likely a slip than a vertex, and point out what may be a title."""
    source = builder.source
    odd = {n: arc.line for arc in arcs[::-1] for n in arc[:2] if not n.lstrip("-").isdecimal()}
    is_stray = len(arcs) > 2 and len({a[:2] for a in arcs if a.tail in odd or a.head in odd}) == 1
    for name, line in sorted(odd.items(), key=lambda item: item[1] or 0):
        builder.check_name(name, line)
        if is_stray or MISSING.fullmatch(name) or name.lower() == "total":
            cause = "does not look like a vertex; if it is one, give --format edges"
            raise source.error(f"{shown(name)} {cause}", line)
    joined = [name for name in odd if re.fullmatch(r"(\d+|\w)[-–](\d+|\w)", name)]
    if len(joined) >= len(arcs) > 0 and len(ends_of(arcs)) == 2 * len(arcs):  # no name recurs
        cause = "looks like an edge; give each a line of its own, or give --format edges"
        raise source.error(f"{shown(joined[-1])} {cause}", odd[joined[-1]])
    spellings = map_reduce(sorted(odd), lambda n: normalize("NFKC", n).casefold().rstrip("."))
    for twins in (names for key, names in spellings.items() if names[1:] and key[1:]):
        cause = "may be one vertex; spell them alike, or give --format edges"
        raise source.error(f"{shown(twins[0])} and {shown(twins[1])} {cause}", odd[twins[0]])
    parts = [re.findall(r"\w+", arc.tail) for arc in arcs]
    if all(words[1:] for words in parts) and not ends_of(arcs).isdisjoint(flatten(parts)):
        cause = "looks like a vertex and a neighbour; write lists as in 'a: b, c', or give --format"
        raise source.error(f"{shown(arcs[0].tail)} {cause}", arcs[0].line)
