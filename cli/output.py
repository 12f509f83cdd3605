"""Standard output: the answer, as text, a table, CSV or JSON."""

import csv
import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from io import StringIO
from typing import Annotated

from cli.terminal import bar, printable
from statespace.core.results import Result

Json = Annotated[bool, "Print one JSON object per position."]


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


def say_csv(row: Iterable[object]) -> None:
    """Text that a spreadsheet would take for a formula gets a leading quote."""
    cells = [f"'{c}" if isinstance(c, str) and c.startswith(tuple("=+-@\t\r")) else c for c in row]
    cells = [float(cell) if isinstance(cell, Fraction) else cell for cell in cells]
    csv.writer(line := StringIO()).writerow(cells)  # its own line end makes it quote CR and LF
    bar.close()
    print(printable(line.getvalue()[:-2], keep="" if sys.stdout.isatty() else "\r"))


def say_json(answer: Mapping[str, object], result: Result | None = None) -> None:
    say(json.dumps({**answer, **(effort_of(result) if result else {})}, default=float))


def effort_of(result: Result) -> dict[str, object]:
    """The JSON keys that every search has."""
    return {
        "engine": result.engine,
        "visited": result.visited,
        "seconds": round(result.seconds, 6),
        "stopped": result.stopped and result.stopped.reason,
    }
