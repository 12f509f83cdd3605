"""Adjacency matrices, with or without a count, a header row and a column of names."""

import re
from collections.abc import Sequence

from more_itertools import duplicates_everseen

from games.formats.builder import MULTIGRAPH, GraphBuilder, Listing, Pair, vertex_name
from games.formats.cells import TableRow, shown, trimmed, usual_width
from games.formats.titles import note_titles
from games.formats.words import counts_up, is_number, whole
from statespace import Source, note

BOOLEANS = {"false": 0, "true": 1}


def fits(builder: GraphBuilder, rows: Sequence[TableRow]) -> bool:
    """Whether a table is meant as a matrix, sound or not, and not as a list of edges."""
    if _corner_at(rows) is not None:
        return True
    rows = _unpacked(rows)
    count, body = _counted(rows[_first_numbers(rows) :])
    if not body:
        return count is not None
    table, width = [row.filled for row in body], usual_width(body)
    is_linked = width > 1 and not any(_is_entry(cell) for cells in table for cell in cells[1:2])
    if is_linked or any(cells[-1].startswith("{") for cells in table):
        return False  # as in `0 -- 1` and `0 1 {}`
    binary = all(_entry(cell) in (0, 1) for cells in table for cell in cells)
    columns = len(trimmed(body)[-1].cells)
    if width == columns == 3 != len(body) and not binary:  # a third column may hold weights
        has_labels = len(body) == 2 and not _is_entry(table[0][0])
        is_small = count in (2, 3) or has_labels or (len(body) == 4 and counts_up(table[0]))
        return is_small and not all(len(cells) == 3 and whole(cells[2]) == 1 for cells in table)
    if width != 2 or columns > 2:
        return 2 * sum(_is_entry(cell) for cells in table for cell in cells) > sum(map(len, table))
    if count is not None:
        return binary or count == len(body) == 2
    if [len(cells) for cells in table] != [2, 2]:
        return False
    (a, b), (c, d) = (map(_entry, cells) for cells in table)
    if not binary and b == c and None not in (a, b, d) and (builder.multigraph or a == d == 0):
        cause = "this is a matrix or two edges; give --format matrix --multigraph or --format edges"
        raise builder.source.error(cause)
    return binary and all(len(row.filled) != 2 for row in rows[:-3])


def read(builder: GraphBuilder, rows: Sequence[TableRow]) -> Listing:
    source, rows = builder.source, _unpacked(rows)
    for row in rows:
        if "..." in row.cells:
            raise source.error("'...' stands for entries left out; save them all", row.line)
    if (at := _first_numbers(rows)) == len(rows):
        raise source.error("found no row of a matrix", rows[-1].line)
    titles, (count, body) = list(rows[:at]), _counted(rows[at:])
    if count is not None:
        builder.check_order(count, rows[at].line)
        while body and len(body[0].filled) < count and not any(map(_is_entry, body[0].cells)):
            titles.append(body.pop(0))
        body = _reflowed(body, count)
    header = None
    if len(body) > 1 and _is_header(body):
        header, *body = body
    elif count is None and titles and _names_columns(titles[-1], body):
        header = titles.pop()
    order = _order(count, header, body)
    builder.check_order(order)
    body = trimmed([header, *body])[1:] if header else trimmed(body)
    labels, body = _square(source, body, order, rows[-1].line)
    names, body = _named(source, header, labels, body)
    # Without a count or names, an empty cell could hide a row or a column.
    if (count is not None or header or labels) and not all(all(row.cells) for row in body):
        body = _with_zeros(body)
    edges = _edges(builder, names, body)
    note_titles(source, titles)
    if header and not labels:
        note(f"{source.name}: line {header.line} was read as the names of the vertices.")
    return builder.from_pairs("matrix", names, edges)


def _entry(cell: str) -> int | None:
    value = whole(cell)
    return BOOLEANS.get(cell.lower()) if value is None else value


def _is_entry(cell: str) -> bool:
    return is_number(cell) or cell.lower() in BOOLEANS


def _unpacked(rows: Sequence[TableRow]) -> list[TableRow]:
    """Give each digit of a row such as `0110` a cell, but leave a count such as `10` alone."""
    runs = [row for row in rows if re.fullmatch("[01]{2,}", row.filled[-1])]
    lone = [row for row in runs if len(row.filled) == 1]
    if lone and lone[0] is rows[_first_numbers(rows)] and (first := lone[0].filled[0])[0] == "1":
        is_row = len(lone) > 1 and len(lone[1].filled[0]) == len(first)
        lone = lone if is_row else lone[1:]
    labelled = [row for row in runs if len(row.filled) == 2]
    is_square = len(labelled) > 2 and all(len(r.filled[1]) == len(labelled) for r in labelled)
    packed = set(map(id, lone + labelled if is_square else lone))
    return [
        TableRow(r.line, [*r.filled[:-1], *r.filled[-1]]) if id(r) in packed else r for r in rows
    ]


def _first_numbers(rows: Sequence[TableRow]) -> int:
    """Where the titles and column names end."""
    width, corner = usual_width(rows), _corner_at(rows)
    for at, row in enumerate(rows):
        cells = row.filled
        numbers = sum(map(_is_entry, cells))
        if numbers == len(cells) or len(cells) == width < 2 * numbers or at - 1 == corner:
            return at
    return len(rows)


def _corner_at(rows: Sequence[TableRow]) -> int | None:
    """The row, near the top, that has a corner and then the names of the rows below."""
    for at, (_, cells) in enumerate(rows[:20]):
        names = {cell.casefold() for cell in cells[1:] if cell}
        below = [row.cells[0].casefold() for row in rows[at + 1 :]]
        is_word = not _is_entry(cells[0]) and len(cells) == len(rows[-1].cells) > len(below)
        if (is_word or not cells[0]) and len(set(cells[1:]) - {""}) > 1 and names == set(below):
            return at
    return None


def _counted(rows: Sequence[TableRow]) -> tuple[int | None, list[TableRow]]:
    """The count, if the rows begin with one, and the rest."""
    if not rows or (count := whole(rows[0].filled[0])) is None:
        return None, list(rows)
    first, rest = rows[0].filled, list(rows[1:])
    if len(first) == 1 or (first == first[:1] * 2 and len(rest) == count == usual_width(rows) > 2):
        return count, rest  # `n`, or `n n`
    if count > 1 and len(first) > 2 and sum(len(row.filled) for row in rows) == count**2 + 1:
        return count, [TableRow(rows[0].line, first[1:]), *rest]
    return None, list(rows)


def _reflowed(body: list[TableRow], order: int) -> list[TableRow]:
    """After a count, n² entries may come in any layout, and a triangle may have short rows."""
    lengths = [len(row.filled) for row in body]
    if sum(lengths) == order**2 > 0 and all(all(map(_is_entry, row.filled)) for row in body):
        cells = [(row.line, cell) for row in body for cell in row.filled]
        parts = (cells[at : at + order] for at in range(0, len(cells), order))
        return [TableRow(part[0][0], [cell for _, cell in part]) for part in parts]
    if order > 2 and lengths == list(range(1, order + 1)):
        return [TableRow(row.line, row.filled + [""] * (order - len(row.filled))) for row in body]
    if order > 2 and lengths == list(range(order, 0, -1)):
        return [TableRow(row.line, [""] * (order - len(row.filled)) + row.filled) for row in body]
    return body


def _is_header(body: Sequence[TableRow]) -> bool:
    """Whether the first row names the columns, though it follows a count or holds numbers."""
    first, *rest = trimmed(body)
    names = first.filled
    if not any(map(_is_entry, names)):
        return True
    if len(names) > 1 and first.cells == ["", *names] and len(set(names)) == len(names):
        return all(row.cells[0] for row in rest)
    names = names if _is_entry(names[0]) else names[1:]
    return len(names) == len(rest) > 2 and counts_up(names)


def _names_columns(title: TableRow, body: Sequence[TableRow]) -> bool:
    """Whether the text above a matrix is a header row, and not a title."""
    if not body:
        return False
    if not _is_entry(body[0].filled[0]) or len(trimmed(body)[0].cells) == len(body) + 1:
        return len(title.filled) >= min(len(body), usual_width(body) - 1)
    is_adjacent = title.line + 1 == body[0].line
    return len(title.filled) == len(body) and is_adjacent and not any(map(is_number, title.cells))


def _order(count: int | None, header: TableRow | None, body: Sequence[TableRow]) -> int:
    if count is not None:
        return count
    width = usual_width(body)
    if header and not header.cells[0]:
        return len(header.filled)
    firsts = [row.filled[0] for row in body]
    if not any(map(_is_entry, firsts)) or (width > len(body) > 2 and counts_up(firsts)):
        return len(body) if header and len(header.filled) == len(body) + 1 else width - 1
    return len(header.filled) if header else width


def _square(
    source: Source, body: list[TableRow], order: int, end: int
) -> tuple[list[str], list[TableRow]]:
    """The column of names, if there is one, and the entries, which must form a square."""
    labels, firsts = [], [row.cells[0] for row in body]
    is_wide = 2 * sum(len(row.cells) == order + 1 for row in body) > len(body)
    if not any(map(_is_entry, firsts)) or (is_wide and len(set(firsts)) == len(firsts)):
        labels, body = firsts, [TableRow(row.line, row.cells[1:]) for row in body]
    for line, cells in body:
        if len(cells) < order or any(cells[order:]):
            raise source.error(f"expected {order} entries, found {len(cells)}", line)
    if len(body) != order:
        line = body[order].line if len(body) > order else end
        raise source.error(f"expected {order} rows of a matrix, found {len(body)}", line)
    return labels, body


def _named(
    source: Source, header: TableRow | None, labels: list[str], body: list[TableRow]
) -> tuple[list[str], list[TableRow]]:
    """The names of the vertices, and the entries with the columns in the order of the rows."""
    order = len(body)
    if header and len(header.filled) not in (order, order + bool(labels)):
        raise source.error(f"expected {order} names, found {len(header.filled)}", header.line)
    columns = [vertex_name(cell) for cell in header.filled[-order:]] if header else []
    names = [vertex_name(cell) for cell in labels] or columns or list(map(str, range(order)))
    if (twice := next(duplicates_everseen(names), None)) is not None:
        raise source.error(f"two vertices are named {shown(twice)}")
    if not header or columns == names:
        return names, body
    for spell in str, str.casefold:
        place = {spell(name): at for at, name in enumerate(columns)}
        if len(place) == order and place.keys() == set(map(spell, names)):
            places = [place[spell(name)] for name in names]
            return names, [TableRow(line, [cells[at] for at in places]) for line, cells in body]
    if counts_up(columns) or (counts_up(names) and not any(map(is_number, columns))):
        return _named(source, None, names if counts_up(columns) else columns, body)
    odd = next((name for name in columns if name not in names), columns[0])
    raise source.error(f"the rows and the columns differ in name, as at {shown(odd)}", header.line)


def _with_zeros(body: list[TableRow]) -> list[TableRow]:
    """An empty cell is 0 on the diagonal, in an empty triangle, or if no 0 is written."""
    order = len(body)
    below = [cell for u, row in enumerate(body) for cell in row.cells[:u]]
    above = [cell for u, row in enumerate(body) for cell in row.cells[u + 1 : order]]
    sides = [side for side in (below, above) if any(side)]
    if all(map(all, sides)) or not any(_entry(cell) == 0 for cell in below + above):
        return [TableRow(line, [cell or "0" for cell in cells]) for line, cells in body]
    return body


def _edges(builder: GraphBuilder, names: Sequence[str], body: Sequence[TableRow]) -> list[Pair]:
    source, counts, order = builder.source, {}, len(body)

    def cell_name(u: int, v: int) -> str:
        return f"row {shown(names[u])}, column {shown(names[v])}"

    for u, (line, cells) in enumerate(body):
        for v, cell in enumerate(cells[:order]):
            if cell == "0" or (u == v and cell == "-") or (count := _entry(cell)) == 0:
                continue
            if count is None:
                found = shown(cell) if cell else "an empty cell"
                raise source.error(f"expected 0 or 1 at {cell_name(u, v)}, found {found}", line)
            if (count > 1 or u == v) and not builder.multigraph:
                cause = f"the matrix has {shown(cell)} at {cell_name(u, v)}; weights are not read"
                raise source.error(f"{cause}, and {MULTIGRAPH}", line)
            counts[u, v] = count
        builder.check_size(len(counts) // 2, line)
    if any(u < v for u, v in counts) and any(u > v for u, v in counts):
        for (u, v), count in counts.items():
            if (mirror := counts.get((v, u), 0)) != count:
                cause = f"{cell_name(u, v)} is {count}, but {cell_name(v, u)} is {mirror}"
                raise source.error(f"the matrix is not symmetric: {cause}", body[u].line)
        counts = {(u, v): count for (u, v), count in counts.items() if u <= v}
    builder.check_size(sum(counts.values()))
    return [pair for pair, count in counts.items() for _ in range(count)]
