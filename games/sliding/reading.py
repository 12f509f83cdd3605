"""Read the labels of a board from a file or an option."""

import re
from collections.abc import Sequence
from math import isqrt
from typing import NamedTuple

from attrs import evolve

from games.formats.builder import too_many
from games.formats.cells import (
    TableRow,
    TextLine,
    content_lines,
    rows_of,
    shown,
    trimmed,
    usual_width,
)
from games.formats.titles import Title, note_titles, text_of
from games.formats.words import MISSING, counts_up, is_number, whole
from games.sliding.frame import Labels, Shape
from statespace import Source, note

BLANKS = ("", "_", "__", "x", "X", "b", "B", "None", ".", "-", "*", "#")
LABELS, WORD = r"[][\d\s,;|│/]*", r"(?<![A-Za-z])(?!None)[A-Za-z]{2}"
MOVE_COUNT = re.compile(r"(Moves|Zetten): \d+\.?\s*")  # which `play` shows below the board


class Written(NamedTuple):
    """Labels in vertex order, and the rectangle that their rows form, if they say."""

    labels: Labels
    shape: Shape | None


def read_board(
    source: Source, *, on_graph: bool = False, max_vertices: int = 2500, grid: Shape | None = None
) -> Written:
    """The board in `source`, meant for `grid` if that is known. On a graph, rows only space it."""
    max_cells = 4 * max_vertices + 1000  # room for titles and margins
    lines = []
    drawn = re.sub(r"(?<=│) +(?=│)", "_", source.text)  # as `play` shows it
    for number, text in content_lines(_hash_as_blank(evolve(source, text=drawn))):
        is_prose = re.search(f"{WORD}|(?i:n/a)", text)
        if not MOVE_COUNT.fullmatch(text):
            lines += [
                TextLine(number, part) for part in text.split("/", 0 if is_prose else max_cells)
            ]
        if len(lines) > max_cells:
            raise source.error(f"too many rows for {max_vertices:,} vertices; see --max-vertices")
    if not (rows := rows_of(source, lines, max_cells)):
        raise source.error("the board is empty")
    if not on_graph and len({len(row.cells) for row in rows}) > 1:
        rows = rows_of(source, _gap_filled(lines), max_cells + 1)
    width = usual_width(rows)
    at = next((at for at, row in enumerate(rows) if not _is_title(row, width)), 0)
    shape, body = _sized(source, _unpacked(rows[at:]), on_graph)
    if len(body) > 1 and not on_graph and not (shape and usual_width(body) == 1):
        shape = len(body), shape[1] if shape else len(body[0].cells)
        for line, cells in body:
            if len(cells) != shape[1]:
                raise source.error(f"expected {shape[1]} labels in a row, found {len(cells)}", line)
    elif len(body) == 1 and not (on_graph or shape) and _is_numbered(body[0].cells, grid):
        note(f"{source.name}: {body[0].cells.pop(0)} was read as the number of the board.")
    if (count := sum(len(row.cells) for row in body)) > max_vertices:
        raise source.error(too_many(count, max_vertices))
    labels = _labels(source, body, count)
    _check_whole(source, rows[:at], body)
    note_titles(source, rows[:at])
    return Written(labels, None if on_graph else shape)


def square(count: int) -> Shape | None:
    """The square with this many cells, if there is one."""
    return (isqrt(count),) * 2 if isqrt(count) ** 2 == count else None


def _hash_as_blank(source: Source) -> Source:
    """A `#` among labels starts no comment if the board has no other blank."""
    if "#" not in source.text:
        return source
    for _, text in content_lines(source):
        if re.search(r"(?<![\w.])(?:0|[_xXbB.*-]+|None)(?!\w)", text) and not re.search(WORD, text):
            return source
    lines = []
    for number, text in source.lines():
        if re.fullmatch(rf"{LABELS}#{LABELS}", text) and re.search(r"\d", text):
            note(f"{source.name}: the # on line {number} was read as the blank.")
            text = text.replace("#", "_")
        lines.append(text)
    return evolve(source, text="\n".join(lines))


def _check_whole(source: Source, titles: Sequence[Title], body: Sequence[TableRow]) -> None:
    """Refuse a board if the labels of one more row stand in text that was passed over."""
    cells, width = [cell for row in body for cell in row.cells], len(body[0].cells)
    next_row = {str(len(cells) + at) for at in range(width)}
    if len(cells) in map(whole, cells):  # the blank may be in that row, and look like a comment
        next_row.remove(str(len(cells)))
        titles = [TextLine(*line) for line in source.lines()]
    for title in titles:
        if next_row and next_row <= set(re.findall(r"\d+", text_of(title))):
            cause = (
                "this holds the labels of a row, but is none; give just labels, and 0 as the blank"
            )
            raise source.error(cause, title[0])


def _gap_filled(lines: list[TextLine]) -> list[TextLine]:
    """Mark a blank that is written as spaces, where labels from 1 up stand in straight columns."""
    rows = [text for _, text in lines if re.fullmatch(r"[\d ]+", text)]
    width = max((len(text.split()) for text in rows), default=0)
    rows = [text for text in rows if len(text.split()) >= width - 1]
    for edge in r"\b\d", r"\d\b":
        columns = {digit.start() for text in rows for digit in re.finditer(edge, text)}
        gaps = [(text, at) for text in rows for at in columns if text[at : at + 1] == " "]
        if len(columns) == width and len(gaps) == 1 and "0" not in " ".join(rows).split():
            [(row, at)] = gaps
            return [
                TextLine(n, f"{row[:at]}_{row[at:]}" if text == row else text) for n, text in lines
            ]
    return lines


def _is_numbered(cells: Sequence[str], grid: Shape | None) -> bool:
    """Whether a line is a number and then a whole board, as in Korf's list."""
    count = len(cells) - 1
    fits = count == grid[0] * grid[1] if grid else count >= 9 and square(count) is not None
    return fits and cells[0].isdecimal() and set(map(whole, cells[1:])) == set(range(count))


def _is_title(row: TableRow, width: int) -> bool:
    """Whether a row is text, and not a row of the board with a slip in it."""
    words = [cell for cell in row.filled if re.search(r"[^\d\s_xX×.,+eE-]", cell)]
    is_slip = is_number(row.filled[0]) or 2 * len(words) < width or set(words) <= set(BLANKS)
    is_row = len(row.filled) == width and is_slip
    return bool(words) and not is_row and not any(map(MISSING.fullmatch, words))


def _unpacked(rows: Sequence[TableRow]) -> list[TableRow]:
    """A board of up to ten cells needs no separators: `123/405/678`."""
    sized = len(rows) > 1 and len(rows[0].filled[0]) == 1
    texts = ["".join(row.cells) for row in rows[sized:]]
    is_packed = all(len(row.filled) == 1 for row in rows) and 3 < sum(map(len, texts)) <= 10
    if is_packed and all(re.fullmatch(r"[\d_xXbB.-]{2,}", text) for text in texts):
        return [TableRow(row.line, list(row.filled[0])) for row in rows]
    return list(rows)


def _sized(
    source: Source, rows: list[TableRow], on_graph: bool
) -> tuple[Shape | None, list[TableRow]]:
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


def _without_margins(rows: list[TableRow]) -> list[TableRow]:
    """Drop empty columns, and the row and column numbers that pandas writes."""
    if len(rows) == 1:  # an empty cell may be the blank, if nothing else is
        cells = rows[0].filled
        has_blank = square(len(cells)) or any(cell in BLANKS or whole(cell) == 0 for cell in cells)
        return trimmed(rows) if has_blank or rows[0].cells.count("") != 1 else rows
    top, *rest = rows = trimmed(rows)
    if top.cells[:2] == ["", *rest[0].cells[:1]] and counts_up(top.cells[1:]):
        numbered = counts_up("".join(row.cells[:1]) for row in rest)
        return [TableRow(line, cells[1:]) for line, cells in rest] if numbered else rows
    return rows


def _labels(source: Source, rows: Sequence[TableRow], count: int) -> Labels:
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
