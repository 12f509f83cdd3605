"""Read the labels of a board from a file or an option."""

import re
from collections.abc import Sequence
from math import isqrt
from typing import NamedTuple

from games.formats.builder import too_many
from games.formats.cells import (
    Line,
    Row,
    content_lines,
    counts_up,
    is_missing,
    is_number,
    note_titles,
    rows_of,
    shown,
    trimmed,
    usual_width,
    whole,
)
from games.sliding.frame import Labels, Shape
from statespace import Source, note

BLANKS = ("", "_", "__", "x", "X", ".", "-")


class Written(NamedTuple):
    """Labels in vertex order, and the rectangle that their rows form, if they say."""

    labels: Labels
    shape: Shape | None


def read_board(source: Source, *, on_graph: bool = False, max_vertices: int = 2500) -> Written:
    """The board in `source`. On a graph, rows are only spacing."""
    max_cells = 4 * max_vertices + 1000  # room for titles and margins
    lines = []
    for number, text in content_lines(source):
        parts = [text] if re.search("[A-Za-z]{2}|(?i:n/a)", text) else text.split("/", max_cells)
        lines += [Line(number, part) for part in parts]
        if len(lines) > max_cells:
            raise source.error(f"too many rows for {max_vertices:,} vertices; see --max-vertices")
    if not (rows := rows_of(source, lines, max_cells)):
        raise source.error("the board is empty")
    width = usual_width(rows)
    at = next((at for at, row in enumerate(rows) if not _is_title(row, width)), 0)
    shape, body = _sized(source, _unpacked(rows[at:]), on_graph)
    if len(body) > 1 and not on_graph and not (shape and usual_width(body) == 1):
        shape = _rectangle(source, body, shape)
    if (count := sum(len(row.cells) for row in body)) > max_vertices:
        raise source.error(too_many(count, max_vertices))
    labels = _labels(source, body, count)
    note_titles(source, rows[:at])
    return Written(labels, None if on_graph else shape)


def square(count: int) -> Shape | None:
    """The square with this many cells, if there is one."""
    return (isqrt(count),) * 2 if isqrt(count) ** 2 == count else None


def _is_title(row: Row, width: int) -> bool:
    """Whether a row is text, and not a row of the board with a slip in it."""
    words = [cell for cell in row.filled if re.search(r"[^\d\s_xX×.,+eE-]", cell)]
    if not words or any(map(is_missing, words)):
        return False
    is_slip = is_number(row.filled[0]) or 2 * len(words) < width
    return len(row.filled) != width or not is_slip


def _unpacked(rows: Sequence[Row]) -> list[Row]:
    """A board of up to ten cells needs no separators: `123/405/678`."""
    sized = len(rows) > 1 and len(rows[0].filled[0]) == 1
    texts = ["".join(row.cells) for row in rows[sized:]]
    is_packed = all(len(row.filled) == 1 for row in rows) and 3 < sum(map(len, texts)) <= 10
    if is_packed and all(re.fullmatch(r"[\d_xX.-]{2,}", text) for text in texts):
        return [Row(row.line, list(row.filled[0])) for row in rows]
    return list(rows)


def _sized(source: Source, rows: list[Row], on_graph: bool) -> tuple[Shape | None, list[Row]]:
    """The shape on a size line (`3`, `2 3` or `2x3`), if there is one, and the board's rows."""
    first, *rest = rows
    words = re.split(r"\s*[xX× ]\s*", " ".join(first.filled))
    sizes = [size for word in words if (size := whole(word))]
    if rest and len(sizes) == len(words) <= 2 and first.line != rest[0].line:
        body = _without_margins(rest)
        count, is_column = sum(len(row.cells) for row in body), usual_width(body) == 1
        # Numbers that the board uses again cannot be its first row.
        recur = any(whole(cell) in sizes for row in body for cell in row.cells)
        if sizes[0] * sizes[-1] == count > 2 and recur:
            return (sizes[0], sizes[-1]), body
        if sizes == [count] and not is_column:
            return None, body
        if len(first.filled) == 1 and not (is_column or on_graph or "" in first.cells[:2]):
            cause = f"the size on line {first.line} needs {sizes[0] * sizes[-1]:,} labels"
            raise source.error(f"{cause}, but there are {count}", rest[-1].line)
    return None, _without_margins(rows)


def _without_margins(rows: list[Row]) -> list[Row]:
    """Drop empty columns, and the row and column numbers that pandas writes."""
    if len(rows) == 1:  # an empty cell may be the blank, if nothing else is
        cells = rows[0].filled
        has_blank = square(len(cells)) or any(cell in BLANKS or whole(cell) == 0 for cell in cells)
        return trimmed(rows) if has_blank or rows[0].cells.count("") != 1 else rows
    top, *rest = rows = trimmed(rows)
    if top.cells[:2] == ["", *rest[0].cells[:1]] and counts_up(top.cells[1:]):
        numbered = counts_up("".join(row.cells[:1]) for row in rest)
        return [Row(line, cells[1:]) for line, cells in rest] if numbered else rows
    return rows


def _rectangle(source: Source, rows: Sequence[Row], size: Shape | None) -> Shape:
    width = size[1] if size else len(rows[0].cells)
    for line, cells in rows:
        if len(cells) != width:
            raise source.error(f"expected {width} labels in a row, found {len(cells)}", line)
    return len(rows), width


def _labels(source: Source, rows: Sequence[Row], count: int) -> Labels:
    cells = [(row.line, cell) for row in rows for cell in row.cells]
    labels = [0 if cell in BLANKS else whole(cell) for _, cell in cells]
    if count_is_blank := 0 not in labels and count in labels:
        labels[labels.index(count)] = 0
    missing = min(set(range(count)).difference(labels), default=None)
    lack = f"{f'label {missing}' if missing else 'the blank'} is missing"
    seen: dict[int, None] = {}
    for (line, cell), label in zip(cells, labels, strict=True):
        if label is None or label >= count:
            cause = f"expected a label from 0 to {count - 1}, not {shown(cell)}"
            raise source.error(f"{cause}; {lack}", line)
        if label in seen:
            which = f"label {label}" if label else "the blank"
            raise source.error(f"{which} appears twice, and {lack}", line)
        seen[label] = None
    if count_is_blank:
        note(f"{source.name}: {count} was read as the blank.")
    return tuple(seen)
