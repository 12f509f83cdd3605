"""Standard output: the answer, as text, a table, CSV or JSON."""

import csv
import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from io import StringIO
from typing import Literal, TypeVar

from cli.printing.terminal import bar, printable
from statespace import InputError
from statespace.core.messages.language import Translator
from statespace.core.notes import number_text
from statespace.core.results import Result

T = TypeVar("T")
Form = Literal["text", "csv", "json"]


def form_of(csv: bool, json: bool) -> Form:
    if csv and json:
        raise InputError("give either --csv or --json, not both.")
    return "json" if json else "csv" if csv else "text"


def counted(number: int, noun: str) -> str:
    """A number with its noun: `1 move`, `1,024 moves`."""
    return f"{number_text(number)} {noun}{'s' * (number != 1)}"


def line_label(words: Translator, number: int | None) -> str:
    return words("Line {number}.", number=number).removesuffix(".")


def say(text: str = "") -> None:
    """Print part of the answer."""
    bar.close()
    print(printable(text))


def table(rows: Iterable[Sequence[object]], heads: Sequence[str] = (), align: str = "") -> str:
    """Text in columns. `align` has a `<` or a `>` for each."""
    from tabulate import tabulate

    cells = [[printable(str(cell)) for cell in row] for row in rows]
    sides = ["right" if mark == ">" else "left" for mark in align] if cells else None
    text = tabulate(cells, heads, "plain", colalign=sides, disable_numparse=True)
    return "\n".join(line.rstrip() for line in text.split("\n"))


def no_formula(cell: T) -> T | str:
    """Text that a spreadsheet would take for a formula gets a leading quote."""
    is_formula = isinstance(cell, str) and cell.lstrip(" ").startswith(tuple("=+-@\t\r"))
    return f"'{cell}" if is_formula else cell


def say_csv(row: Iterable[object]) -> None:
    cells = [float(cell) if isinstance(cell, Fraction) else no_formula(cell) for cell in row]
    csv.writer(line := StringIO()).writerow(cells)  # its own line end makes it quote CR and LF
    bar.close()
    print(printable(line.getvalue()[:-2], keep="" if sys.stdout.isatty() else "\r"))


def say_json(answer: Mapping[str, object], result: Result | None = None) -> None:
    say(json.dumps({**answer, **(effort_of(result) if result else {})}, default=float))


def effort_of(result: Result) -> dict[str, object]:
    """The JSON keys that every search has."""
    return effort_columns(result) | {"assumes": list(result.assumes)}


def effort_columns(result: Result) -> dict[str, object]:
    return {
        "engine": result.engine,
        "visited": result.visited,
        "seconds": round(result.seconds, 6),
        "stopped": result.stopped and result.stopped.reason,
    }
