"""Edge lists: two vertices a line, perhaps under a header or a line of counts."""

import re
from collections.abc import Sequence
from unicodedata import normalize

from games.formats.builder import (
    MAX_ARCS,
    Arc,
    Builder,
    Listing,
    ends_of,
    first_number,
    has_size,
    vertex_name,
)
from games.formats.cells import Row, is_missing, is_number, note_titles, shown, usual_width, whole
from statespace import Source, note

END = re.compile(
    r"(source|target|from|to|src|dst|dest|destination|origin|start|end|head|tail|node|vertex|u|v)"
    r"[ _]?([12ab]|id|node|vertex)?",
    re.IGNORECASE,
)
LINKS = ("-", "--", "->", "<->", "–", "→")
MAX_TITLES = 20


def has_header(rows: Sequence[Row]) -> bool:
    """Whether a header such as `source,target` shows that the table is no matrix."""
    at = _header_at(rows)
    return at is not None and not all(re.fullmatch(r".|.*\d", cell) for cell in rows[at].filled)


def read(builder: Builder, rows: Sequence[Row], counted: bool | None) -> Listing:
    """`counted` says whether the list begins with `n m`; None leaves that to the content."""
    source = builder.source
    builder.check_size(len(rows), limit=MAX_ARCS + MAX_TITLES)
    if (at := _header_at(rows)) is not None:
        titles, rows = rows[:at], _end_columns(source, rows[at], rows[at + 1 :])
    else:
        rows = [_without_extras(source, row) for row in rows]
        at = _titles_end(rows, strict=counted is not None)
        titles, rows = rows[:at], rows[at:]
    if not rows:
        raise source.error("found no matrix and no edges; --format says what to expect")

    counts = []  # n, and perhaps m, on lines of their own
    for row in rows[:2]:
        if len(row.cells) != 1 or (count := whole(row.cells[0])) is None:
            break
        counts.append(count)
    arcs = [_arc(source, row) for row in rows[len(counts) :]]
    if not counts and (counted or (counted is None and _begins_with_counts(source, arcs))):
        counts = [count for cell in arcs.pop(0)[:2] if (count := whole(str(cell))) is not None]
        if len(counts) != 2:
            raise source.error("expected the numbers of vertices and of edges", rows[0].line)
    if counted is None:
        _check_names(source, arcs)
    vertices = _counted_vertices(builder, counts, arcs, rows[0].line) if counts else []
    note_titles(source, titles)
    return builder.from_arcs("counted edge list" if counts else "edge list", arcs, vertices)


def _header_at(rows: Sequence[Row]) -> int | None:
    """The first row with two of the usual words that never recur, even with another number."""
    for at, row in enumerate(rows[:MAX_TITLES]):
        words = [cell for cell in row.cells if END.fullmatch(cell)]
        if len(words) >= 2 and (at == 0 or len(words[0]) > 1):
            stems = {word.rstrip("12") for word in words}
            later = {cell for other in rows[at + 1 :] for cell in other.cells}
            if (later or len(words[0]) > 1) and stems.isdisjoint(
                cell.rstrip("0123456789") for cell in later
            ):
                return at
        if all(map(is_number, row.filled)):
            break
    return None


def _end_columns(source: Source, header: Row, rows: Sequence[Row]) -> list[Row]:
    """The two columns that the header names as the ends of an edge."""
    ends = [at for at, cell in enumerate(header.cells) if END.fullmatch(cell)][:2]
    others = {at: cell for at, cell in enumerate(header.cells) if cell and at not in ends}
    weights = [at for at, cell in others.items() if cell.lower() in ("weight", "count")]
    for line, cells in rows:
        if len(cells) <= max(ends + weights) or any(cells[len(header.cells) :]):
            raise source.error(f"expected {len(header.cells)} cells, found {len(cells)}", line)
        for at in weights:
            _check_weight(source, cells[at], line)
    if ignored := [shown(cell) for at, cell in others.items() if at not in weights]:
        note(f"{source.name}: ignored the column {', '.join(ignored)}.")
    return [Row(line, [cells[at] for at in ends]) for line, cells in rows]


def _without_extras(source: Source, row: Row) -> Row:
    """Drop a dash between the ends, a weight of 1, and networkx's attributes."""
    cells = row.filled
    if len(cells) == 1 and (match := re.fullmatch(r"(\d+)(?:--?|->)(\d+)", cells[0])):
        cells = list(match.groups())
    elif len(cells) == 3 and cells[1] in LINKS:
        del cells[1]
    elif len(cells) == 3 and cells[2].startswith("{"):
        if weight := re.search(r"""weight['"]: *([^,}]*)""", cells.pop()):
            _check_weight(source, weight[1], row.line)
    elif len(cells) == 3 and whole(cells[2]) == 1 and is_number(cells[0]) == is_number(cells[1]):
        cells.pop()
    elif len(cells) == 1 and any(row.cells[1:2]):
        cells = row.cells[:2]  # the first end is missing
    return Row(row.line, cells)


def _check_weight(source: Source, cell: str, line: int) -> None:
    if whole(cell) != 1:
        cause = "edges have no weights; repeat a line and give --multigraph for parallel edges"
        raise source.error(f"found the weight {shown(cell)}, but {cause}", line)


def _titles_end(rows: Sequence[Row], strict: bool) -> int:
    """How many rows at the top are text that cannot be an edge of the list below them."""
    if usual_width(rows) > 2:
        return 0
    for at, (line, cells) in enumerate(rows[:MAX_TITLES]):
        if all(map(is_number, cells)) or not all(cells) or any(map(is_missing, cells)):
            return at
        below = [row.cells for row in rows[at + 1 :]]
        later = {cell for row in below for cell in row}
        is_new = later.isdisjoint(cells)
        if len(cells) != 2:
            is_title = not later.issuperset(cells[:2])
        elif below and all(map(is_number, below[-1])) and not is_number(cells[0]):
            is_heading = cells[0] not in later and not re.search(r"\d", cells[0]) and not strict
            is_title = is_new or (is_heading and len(cells[0]) > 3)  # as in "Graph 1"
        else:
            is_title = is_new and not strict and at == 0 and _stands_apart(rows, line)
        if not is_title:
            return at
    return min(len(rows), MAX_TITLES)


def _stands_apart(rows: Sequence[Row], line: int) -> bool:
    """Whether a gap follows this line, and no other."""
    return (
        len(rows) > 2 and rows[1].line > line + 1 and rows[-1].line - rows[1].line == len(rows) - 2
    )


def _arc(source: Source, row: Row) -> Arc:
    if (found := len(row.filled)) != 2:
        hint = "; --format says what else this is" if found > 2 else ""
        raise source.error(f"expected the 2 ends of an edge, found {found}{hint}", row.line)
    tail, head = map(vertex_name, row.cells)
    return Arc(tail, head, row.line)


def _begins_with_counts(source: Source, arcs: Sequence[Arc]) -> bool:
    (u, v, line), *rest = arcs
    order, size, names = whole(u), whole(v), ends_of(rest)
    if order is None or size is None or not rest:
        return False
    is_named = not any(map(is_number, names))
    if len(names) > order or not (is_named or first_number(names, order) is not None):
        return False
    if not has_size(rest, size):
        if v not in names or u == v or len(names) == order:
            cause = f"as counts, it would need {size:,} edges below it, not {len(rest):,}"
            note(f"{source.name}: line {line} was read as an edge; {cause}.")
        return False
    if u == v or not names >= {u, v} or any({u, v} == {tail, head} for tail, head, _ in rest):
        note(f"{source.name}: line {line} was read as the numbers of vertices and of edges.")
        return True
    cause = "is an edge or the numbers of vertices and edges"
    raise source.error(f"'{u} {v}' {cause}; give --format edges or --format counted-edges", line)


def _check_names(source: Source, arcs: Sequence[Arc]) -> None:
    """Refuse what is more likely a slip than a vertex, and point out what may be a title."""
    odd = {name for name in ends_of(arcs) if not name.removeprefix("-").isdecimal()}
    wordy = {arc[:2] for arc in arcs if not odd.isdisjoint(arc[:2])}
    is_stray = len(wordy) == 1 and len(arcs) > 2
    suspects = {name for name in odd if is_stray or is_missing(name) or name.lower() == "total"}
    for u, v, line in arcs if suspects else ():
        for name in u, v:
            if name in suspects:
                cause = "does not look like a vertex; if it is one, give --format edges"
                raise source.error(f"{shown(name)} {cause}", line)
    if (
        len(arcs) > 1
        and (odd & ends_of(arcs[:1]))
        and ends_of(arcs[:1]).isdisjoint(ends_of(arcs[1:]))
    ):
        note(f"{source.name}: line {arcs[0].line} was read as an edge; start a title with #.")
    spellings: dict[str, str] = {}
    for name in sorted(odd):
        twin = spellings.setdefault(normalize("NFKC", name).casefold().rstrip(".,;"), name)
        if twin != name:
            note(f"{source.name}: {shown(twin)} and {shown(name)} were read as two vertices.")
            return


def _counted_vertices(
    builder: Builder, counts: Sequence[int], arcs: Sequence[Arc], line: int
) -> list[str]:
    """All the vertices, isolated ones too, once the list is seen to match its counts."""
    (order, *sizes), names = counts, ends_of(arcs)
    builder.check_order(order, line)
    for size in sizes:
        if not has_size(arcs, size):
            raise builder.source.error(f"expected {size:,} edges, found {len(arcs):,}", line)
    if len(names) == order:
        return list(names)
    if (first := first_number(names, order)) is None:
        raise builder.source.error(f"the edges below do not fit a count of {order} vertices", line)
    return [str(vertex) for vertex in range(first, first + order)]
