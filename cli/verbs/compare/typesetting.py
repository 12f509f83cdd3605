"""A table for the terminal, a spreadsheet, Markdown or LaTeX."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from more_itertools import sliced

from cli.printing import output

Style = Literal["text", "csv", "markdown", "latex"]
Cell = str | float

SUFFIXES: dict[str, Style] = {".csv": "csv", ".md": "markdown", ".tex": "latex"}
LATEX_ESCAPES = str.maketrans(
    {letter: rf"\{letter}" for letter in "&%$#_{}"}
    | {letter: f"{{{letter}}}" for letter in "[]*"}  # or the row above would take it as an option
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",
        "-": "-{}",  # two would make a dash
        "–": "--",
    }
)
LATEX_MINUS = re.compile(r"(?<![\w}])-\{\}(?=\d)")
LONGEST_UNBROKEN = 12  # characters in a name; a longer one gets a column that wraps


class ResultTable(NamedTuple):
    """`align` has a `<` or a `>` for each column. `records` are for CSV, one number a cell."""

    heads: list[str]
    rows: list[list[Cell]]
    align: str
    records: list[dict[str, Cell]]


def milliseconds(seconds: float) -> str:
    """To three figures, or the nearest whole one."""
    return f"{1000 * seconds:.0f}" if seconds >= 0.0999 else f"{1000 * seconds:#.3g}"


def as_text(table: ResultTable) -> str:
    return output.table(table.rows, table.heads, table.align)


def as_markdown(table: ResultTable) -> str:
    rows: list[Sequence[Cell]] = [table.heads, *table.rows]
    head, *body = [
        [re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", str(cell)) for cell in row] for row in rows
    ]
    rule = [":--" if side == "<" else "--:" for side in table.align]
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, rule, *body])


def as_latex(table: ResultTable) -> str:
    """As wide as the text, for which the 345 pt of an A4 `article` will do. It needs no package."""
    columns = ["l" if side == "<" else "r" for side in table.align]
    rows = [[_latex(cell) for cell in row] for row in table.rows]
    if len(columns) > 5 and max(len(str(row[0])) for row in table.rows) > LONGEST_UNBROKEN:
        columns[0] = r"p{0.18\linewidth}"
        for row, (name, *_) in zip(rows, table.rows, strict=True):
            pieces = (piece.translate(LATEX_ESCAPES) for piece in sliced(str(name), 4))
            row[0] = r"\raggedright " + r"\hspace{0pt}".join(pieces)
    heads = [r"\shortstack{" + _latex(head).replace(" ", r"\\") + "}" for head in table.heads]
    head, *body = [" & ".join(row) + r" \\" for row in [heads, *rows]]
    return "\n".join(
        [
            r"{\footnotesize\setlength{\tabcolsep}{2pt}\noindent",
            r"\begin{tabular*}{\linewidth}{@{\extracolsep{\fill}}" + "".join(columns) + "@{}}",
            *(r"\hline", head, r"\hline", *body, r"\hline"),
            r"\end{tabular*}\par}",
        ]
    )


def _latex(cell: Cell) -> str:
    return LATEX_MINUS.sub("$-$", str(cell).translate(LATEX_ESCAPES))


def as_csv(table: ResultTable) -> str:
    text = io.StringIO()
    # Quoted, a name stays one cell even where the separator is taken to be a semicolon.
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(table.records[0])
    writer.writerows(map(output.no_formula, record.values()) for record in table.records)
    return text.getvalue().removesuffix("\n")


WRITERS: dict[Style, Callable[[ResultTable], str]] = {
    "text": as_text,
    "csv": as_csv,
    "markdown": as_markdown,
    "latex": as_latex,
}
