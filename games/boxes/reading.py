"""Read a board as people draw it. `docs/boxes.md` describes that."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from games.boxes.board import TAKEN, Board
from games.boxes.grid import MOST_BOXES, Dot, Grid
from statespace import Source, note

DOTS, ACROSS, DOWN = "+.o•·", "-–—−─━_=", "|│┃¦"
MOST_LINES, LONGEST_LINE = 2000, 2000

_DOT = re.compile(f"[{DOTS}]")
_ROW_OF_DOTS = re.compile(rf" *(?:\d+ +)?[{DOTS}](?:[{ACROSS} ]+[{DOTS}])+ *")
_COLUMN_NAMES = re.compile(r" *[a-z](?: +[a-z])+ *", re.IGNORECASE)
_STROKE = re.compile(rf"[{DOWN}]|[{DOTS}][{ACROSS}]|[{ACROSS}][{DOTS}]|^[ \d]*[{DOTS}]( |$)")
_INVISIBLE = str.maketrans("\xa0\u202f", "  ", "\ufeff\u200b")


class Row(NamedTuple):
    line: int
    text: str


def read_board(source: Source) -> Board:
    """The board in `source`. Raises `InputError` with the line and the cause."""
    rows = list(_rows(source))
    dotted = [at for at, row in enumerate(rows) if _ROW_OF_DOTS.fullmatch(row.text)]
    if not dotted:
        raise source.error('found no row of dots, such as "+-+ +"')
    for row in *rows[: dotted[0]], *rows[dotted[-1] + 1 :]:
        _pass_over(row, source)
    if len(dotted) < 2:
        raise source.error("a board needs at least two rows of dots", rows[dotted[0]].line)
    places = _places(rows[dotted[0]])
    if max(len(dotted), len(places)) > MOST_BOXES + 1:
        raise source.error(f"more than the limit of {MOST_BOXES} boxes along a side")

    sketch = _Sketch(source, Grid(len(dotted) - 1, len(places) - 1), places)
    for r, at in enumerate(dotted):
        sketch.read_dots(r, rows[at])
    for r, (above, below) in enumerate(pairwise(dotted)):
        for row in rows[above + 1 : below]:
            sketch.read_boxes(r, row)
    return sketch.board()


class _Sketch:
    """What has been read so far. `places` says where in a row of text the dots stand."""

    def __init__(self, source: Source, grid: Grid, places: list[int]) -> None:
        self._source, self._grid, self._places = source, grid, places
        self._undrawn = (1 << len(grid.lines)) - 1
        self._marks: dict[int, tuple[str, int]] = {}  # for a box, its letter and the line of that

    def read_dots(self, r: int, row: Row) -> None:
        if (places := _places(row)) != self._places:
            cause = f"expected {len(self._places)} dots, found {len(places)}"
            if len(places) == len(self._places):
                cause = "these dots are not straight below those of the first row"
            raise self._source.error(cause, row.line)
        for c, (left, right) in enumerate(pairwise(places)):
            if row.text[left + 1 : right].strip():
                self._draw((r, c), (r, c + 1))

    def read_boxes(self, r: int, row: Row) -> None:
        for mark in re.finditer(rf"[{DOWN}]|[^ {DOWN}]+", row.text):
            text, at = mark[0], mark.start()
            c = sum(place <= at for place in self._places) - 1
            is_inside = 0 <= c < self._grid.columns and at not in self._places
            if text in DOWN and at in self._places:
                self._draw((r, c), (r + 1, c))
            elif is_inside and (text.isalnum() or text == TAKEN):
                self._marks[r * self._grid.columns + c] = text[0], row.line
            elif text in DOWN:
                raise self._source.error(f"the line in column {at + 1} is below no dot", row.line)
            else:
                cause = f"{text[:20]!r} in column {at + 1} is neither a line nor a letter in a box"
                raise self._source.error(cause, row.line)

    def board(self) -> Board:
        for box, (mark, line) in self._marks.items():
            if self._grid.sides[box] & self._undrawn:
                raise self._source.error(f"a box is marked {mark}, but lacks a side", line)
        owners = {box: mark for box, (mark, _) in self._marks.items() if mark != TAKEN}
        return Board(self._grid, self._undrawn, owners)

    def _draw(self, one: Dot, other: Dot) -> None:
        self._undrawn &= ~self._grid.bit(one, other)


def _rows(source: Source) -> Iterator[Row]:
    for count, (line, text) in enumerate(source.lines()):
        if count >= MOST_LINES or len(text) > LONGEST_LINE:
            raise source.error("too large for a board", line)
        if not text.lstrip().startswith("```"):
            yield Row(line, text.translate(_INVISIBLE).expandtabs().partition("#")[0])


def _places(row: Row) -> list[int]:
    return [dot.start() for dot in _DOT.finditer(row.text)]


def _pass_over(row: Row, source: Source) -> None:
    """Text around the board may be a title, but a part of a drawing must not get lost."""
    if _STROKE.search(row.text) and not re.search(r"[^\W\d_]{3}", row.text):
        raise source.error("this looks like a part of the board, but is no row of dots", row.line)
    if row.text.strip() and not _COLUMN_NAMES.fullmatch(row.text):
        note(f"{source.name}, line {row.line}: passed over {row.text.strip()[:40]!r}.")
