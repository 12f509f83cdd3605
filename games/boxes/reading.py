"""Read a board as people draw it. `docs/edge-removal.md` describes that."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from games.boxes.board import TAKEN, Board
from games.boxes.grid import MOST_BOXES, Dot, Grid
from games.formats.cells import CORNERS, TextLine, shown
from statespace import Source, note

DOTS, ACROSS, DOWN, FILLS = "+.oO*•·∙●○", "-–—−─━═_=", "|│┃║¦", f"{TAKEN}#*█▓▒░■"
STUBS = "╴╶╵╷"  # what is left beside a corner where no line is drawn
MOST_LINES, LONGEST_LINE = 2000, 2000

_PLAIN = str.maketrans(
    dict.fromkeys(CORNERS, "+")
    | dict.fromkeys(f"{STUBS}\xa0\u202f", " ")
    | dict.fromkeys("\ufeff\u200b", "")
)
_WORD = r"[^\W\d_]{2}"
_ROW_OF_DOTS = re.compile(
    rf" *(?:(?P<name>\d+|[a-np-zA-NP-Z])[.:)]? +)??(?P<dots>[{DOTS}](?:[{ACROSS} ]+[{DOTS}])+)"
    rf"(?: *#.*| +(?P<aside>\d+|.*{_WORD}.*?))? *"
)
_COLUMN_NAMES = re.compile(r" *(\w)(?: +(?!\1)\w)+ *")
_STROKE = re.compile(rf"[{DOWN}]|[{DOTS}][{ACROSS}]|[{ACROSS}][{DOTS}]|^[ \d]*[{DOTS}]( |$)")
_REPEATED_MARK = re.compile(rf"(?<!\S)([^{ACROSS}\s\d])(?:[{ACROSS} ]+\1)+(?!\w)")


def read_board(source: Source) -> Board:
    """The board in `source`. Raises `InputError` with the line and the cause."""
    lines = list(_lines(source))
    dotted = {at: row for at, line in enumerate(lines) if (row := _ROW_OF_DOTS.fullmatch(line[1]))}
    if not dotted:
        raise source.error('found no row of dots, such as "+-+ +"')
    first, last = min(dotted), max(dotted)
    places = _places(dotted[first])
    for line in *lines[:first], *lines[last + 1 :]:
        _pass_over(source, line, places)
    if len(dotted) < 2:
        raise source.error("a board needs at least two rows of dots", lines[first].number)
    if max(len(dotted), len(places)) > MOST_BOXES + 1:
        raise source.error(f"more than the limit of {MOST_BOXES} boxes along a side")

    drawing = _Drawing(source, Grid(len(dotted) - 1, len(places) - 1), dotted[first])
    for r, (at, row) in enumerate(dotted.items()):
        drawing.read_dots(r, row, lines[at].number)
    for r, (above, below) in enumerate(pairwise(dotted)):
        for line in lines[above + 1 : below]:
            drawing.read_boxes(r, line)
    return drawing.board()


class _Drawing:
    """What has been read so far. The first row of dots says what a dot is, and where dots stand."""

    def __init__(self, source: Source, grid: Grid, top: re.Match[str]) -> None:
        self._source, self._grid, self._top, self._places = source, grid, top, _places(top)
        self._undrawn = (1 << len(grid.lines)) - 1
        self._marks: dict[int, tuple[str, int]] = {}  # for a box, its letter and the line of that

    def read_dots(self, r: int, row: re.Match[str], number: int) -> None:
        dot, places = self._top["dots"][0], _places(row)
        if other := next((row.string[at] for at in places if row.string[at] != dot), None):
            cause = f"two kinds of dots, {dot!r} and {other!r}; leave an undrawn line blank"
            raise self._source.error(cause, number)
        if r and row["name"] and row["name"] == self._top["name"]:
            raise self._source.error("a second board begins; give each a file of its own", number)
        if places != self._places:
            cause = f"expected {len(self._places)} dots, found {len(places)}"
            if len(places) == len(self._places):
                cause = "these dots are not straight below those of the first row"
            raise self._source.error(cause, number)
        for c, (left, right) in enumerate(pairwise(places)):
            if len(strokes := row.string[left + 1 : right].split()) > 1:
                cause = f"the line from column {left + 1} has a gap; close it, or leave it blank"
                raise self._source.error(cause, number)
            if strokes:
                self._draw((r, c), (r, c + 1))
        _pass_over(self._source, TextLine(number, row["aside"] or ""))

    def read_boxes(self, r: int, line: TextLine) -> None:
        number, text = line
        if re.fullmatch(rf" *#[^{DOWN}]*{_WORD}[^{DOWN}]*", text):
            return
        if aside := re.compile(rf"(?<![^ {DOWN}])[^ {DOWN}].*").search(text, self._places[-1] + 1):
            _pass_over(self._source, TextLine(number, aside[0]))
            text = text[: aside.start()]
        for mark in re.finditer(rf"[{DOWN}]|[^ {DOWN}]+", text):
            word, at = mark[0], mark.start()
            c = sum(place <= at for place in self._places) - 1
            is_inside = 0 <= c < self._grid.columns and at not in self._places
            if word in DOWN and at in self._places:
                self._draw((r, c), (r + 1, c))
            elif is_inside and (word.isalnum() or not word.strip(FILLS)):
                self._marks[r * self._grid.columns + c] = word[0], number
            elif word in DOWN:
                raise self._source.error(f"the line in column {at + 1} is below no dot", number)
            elif not (word.isdecimal() and mark.end() <= self._places[0]):  # a row's number
                cause = f"{shown(word)} in column {at + 1} is neither a line nor a letter in a box"
                raise self._source.error(cause, number)

    def board(self) -> Board:
        for box, (mark, number) in self._marks.items():
            if self._grid.sides[box] & self._undrawn:
                raise self._source.error(f"a box is marked {mark}, but lacks a side", number)
        owners = {box: mark for box, (mark, _) in self._marks.items() if mark not in FILLS}
        return Board(self._grid, self._undrawn, owners)

    def _draw(self, one: Dot, other: Dot) -> None:
        self._undrawn &= ~self._grid.bit(one, other)


def _lines(source: Source) -> Iterator[TextLine]:
    for count, (number, text) in enumerate(source.lines()):
        if count >= MOST_LINES or len(text) > LONGEST_LINE:
            raise source.error("too large for a board", number)
        if not text.lstrip().startswith("```"):
            yield TextLine(number, text.translate(_PLAIN).expandtabs())


def _places(row: re.Match[str]) -> list[int]:
    return [at for at in range(*row.span("dots")) if row.string[at] in DOTS]


def _pass_over(source: Source, line: TextLine, places: Sequence[int] = ()) -> None:
    """Text around the board may be a title, but a part of a drawing must not get lost."""
    text = re.sub(r"(?<!\S)#.*", "", line.text)
    if not text.strip() or text.strip().isdecimal():
        return
    is_below_dot = any(text[at] in DOWN for at in places if at < len(text))
    is_wordless = not re.search(r"[^\W\d_]{3}", text)
    if is_below_dot or _REPEATED_MARK.search(text) or (is_wordless and _STROKE.search(text)):
        cause = "this looks like a part of the board, but is no row of dots"
        raise source.error(cause, line.number)
    if not _COLUMN_NAMES.fullmatch(text):
        note(f"{source.name}, line {line.number}: passed over {shown(text.strip())}.")
