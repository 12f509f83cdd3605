"""Split text into rows of cells, however a person, a program or a spreadsheet wrote it."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple
from unicodedata import normalize

from games.formats.words import NO_VALUE, is_number, words_of
from statespace import Source

MAX_LINES = 500_000
MAX_LINE_LENGTH = 2_000_000

_QUOTED = r'"[^"]*"'
_COMMENT = re.compile(rf"{_QUOTED}|((?<!\S)(?!{NO_VALUE})#.*|(?<=\d)#(?!\d).*)")
_RULE = r"[\s|:+]*(?:[-=]{3}|[-=]{2}\||(?<=\+)[-=]+\+)[-=\s|:+]*$"
_IGNORED = re.compile(rf"""[\s,;|]*$|\s*(?:%|//|```|"#\s|"?sep=.\W*$)|{_RULE}""")
_LITERAL = re.compile(r"\s*(?:\w+\s*:?=\s*)?(?:[\w.]+(?=\(\s*[\[(]))?(?=[\[{(])")
CORNERS = "┌┬┐├┼┤└┴┘┏┳┓┣╋┫┗┻┛╔╦╗╠╬╣╚╩╝╭╮╰╯"
_PLAIN = str.maketrans(
    f"\xa0\u202f│┃║─━═{CORNERS}", "  |||---" + "+" * len(CORNERS), "\ufeff\u200b\x1a"
)


class TextLine(NamedTuple):
    number: int
    text: str


class TableRow(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def content_lines(source: Source) -> list[TextLine]:
    """The lines that hold more than padding, rules and comments, without their comments."""
    if max(map(source.text.count, "\r\n")) > MAX_LINES:
        raise source.error(f"longer than the limit of {MAX_LINES:,} lines")
    lines = []
    for number, text in source.lines():
        if len(text) > MAX_LINE_LENGTH:
            raise source.error(f"longer than the limit of {MAX_LINE_LENGTH:,} characters", number)
        if not (text.isascii() and text.isprintable()):
            text = normalize("NFC", text.translate(_PLAIN))
        if "#" in text:
            text = _COMMENT.sub(lambda match: "" if match[1] else match[0], text)
        if not _IGNORED.match(text):
            lines.append(TextLine(number, text))
    return lines


def rows_of(source: Source, lines: Sequence[TextLine], max_cells: int) -> list[TableRow]:
    """The cells of delimited text, or of a bracketed literal. Empty cells keep their places."""
    rows, count, at = [], 0, len(lines)
    if lines and lines[-1].text.rstrip(" \t;,").endswith(("]", "}", ")")):
        at = next((at for at, line in enumerate(lines) if _LITERAL.match(line.text)), at)
    for row in chain(_delimited(source, lines[:at]), _literal(source, lines[at:])):
        if (count := count + len(row.cells)) > max_cells:
            cause = f"more than the limit of {max_cells:,} entries; see --max-vertices"
            raise source.error(cause, row.line)
        if any(row.cells):
            rows.append(row)
    return rows


def trimmed(rows: Sequence[TableRow]) -> list[TableRow]:
    """The rows without the columns that are empty in all of them."""
    used = {at for row in rows for at, cell in enumerate(row.cells) if cell}
    return [TableRow(line, [c for at, c in enumerate(cells) if at in used]) for line, cells in rows]


def usual_width(rows: Sequence[TableRow]) -> int:
    """The commonest number of filled cells. Later rows win a tie, since titles come first."""
    return Counter(len(row.filled) for row in reversed(rows)).most_common(1)[0][0]


def shown(text: str) -> str:
    """A cell in quotes, short enough for a message."""
    return repr(text if len(text) <= 30 else f"{text[:27]}…")


def _delimited(source: Source, lines: Sequence[TextLine]) -> Iterator[TableRow]:
    delimiter = _delimiter(lines[-200:])
    for number, text in lines:
        # As in MATLAB, a semicolon ends a row whose numbers are already kept apart.
        has_rows = ";" in text and re.fullmatch(r"\s*\d+(?:(?:, ?\d+){2}| +\d)[\d\s,;]*", text)
        try:
            for part in text.split(";") if has_rows else [text]:
                yield TableRow(number, words_of(part) if has_rows else _cells(part, delimiter))
        except csv.Error:
            raise source.error("a cell is too long", number) from None


def _delimiter(lines: Sequence[TextLine]) -> str | None:
    """The mark that most lines use. A tab beside another mark, or at an end, is only padding."""
    bare = [re.sub(rf"{_QUOTED}|\{{[^{{}}]*\}}", "q", text).strip() for _, text in lines]
    bare = [re.sub(r"[,;|]\t", lambda match: match[0][0], text) for text in bare]
    counts = {mark: sum(mark in text for text in bare) for mark in "\t;,|"}
    mark = max(counts, key=counts.__getitem__)
    with_numbers = sum(bool(re.search(r"\d\s+\d", text)) and mark not in text for text in bare)
    with_words = sum(len(text.split()) == 2 and mark not in text for text in bare)
    return mark if counts[mark] and counts[mark] >= max(with_numbers, with_words) else None


def _cells(text: str, delimiter: str | None) -> list[str]:
    if text.rstrip().endswith("}") and (at := text.find("{")) > 0:  # networkx's attributes
        return [*filter(None, _cells(text[:at], delimiter)), text[at:].strip()]
    if delimiter is None:
        return words_of(text.replace(";", " "))
    reader = csv.reader([text], delimiter=delimiter, skipinitialspace=True)
    cells = [cell.strip() for cell in next(reader)]
    if len(cells) == 1 or any(" " in cell for cell in cells):
        words = re.sub(f"[{delimiter}]" if delimiter in text else "[,;]", " ", text).split()
        if all(is_number(word) or word in "_xX.-" for word in words):  # mixed separators
            return words
    return cells


def _literal(source: Source, lines: Sequence[TextLine]) -> Iterator[TableRow]:
    """Each innermost pair of brackets is a row. In a lone pair, `;` and line ends make rows."""
    if not lines:
        return
    text = _LITERAL.sub("", lines[0].text, 1) + "".join(f"\n{line.text}" for line in lines[1:])
    text = re.sub(r"dtype=[\w.]+", "", text)
    openings, closings = (sum(map(text.count, marks)) for marks in ("[{(", "]})"))
    if openings != closings:
        raise source.error("the brackets do not match", lines[-1].number)
    if openings > MAX_LINES:
        raise source.error(f"longer than the limit of {MAX_LINES:,} rows")
    at = 0
    for match in re.finditer(r"[\[{(]([^][{}()]*)[]})]|\n|([^][{}()\s,;]+)", text):
        inside, stray = match.groups()
        if stray:
            raise source.error(f"unexpected {shown(stray)} between the rows", lines[at].number)
        if inside and openings == 1:
            for offset, part in enumerate(inside.split("\n")):
                yield from (
                    TableRow(lines[at + offset].number, words_of(r)) for r in part.split(";")
                )
        elif inside:
            yield TableRow(lines[at].number, words_of(inside))
        at += match[0].count("\n")
