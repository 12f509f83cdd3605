"""Standard output: the answer, as text, a table, CSV or JSON."""

import csv
import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated

from cli.terminal import bar
from statespace.core.results import Result

Json = Annotated[bool, "Print one JSON object per position."]


def say(text: str = "") -> None:
    """Print part of the answer."""
    bar.close()
    print(text)


def table(rows: Iterable[Sequence[object]], heads: Sequence[str] = (), align: str = "") -> str:
    """Text in columns. `align` has a `<` or a `>` for each."""
    from tabulate import tabulate

    rows, sides = list(rows), ["right" if mark == ">" else "left" for mark in align]
    return tabulate(rows, heads, "plain", colalign=sides if rows else None, disable_numparse=True)


def say_csv(row: Iterable[object]) -> None:
    """Text that a spreadsheet would take for a formula gets a leading quote."""
    bar.close()
    cells = [f"'{c}" if isinstance(c, str) and c.startswith(tuple("=+-@\t\r")) else c for c in row]
    csv.writer(sys.stdout, lineterminator="\n").writerow(cells)


def say_json(answer: Mapping[str, object], result: Result) -> None:
    say(json.dumps({**answer, **effort_of(result)}))


def effort_of(result: Result) -> dict[str, object]:
    """The JSON keys that every search has."""
    return {
        "engine": result.engine,
        "visited": result.visited,
        "seconds": round(result.seconds, 6),
        "stopped": result.stopped and result.stopped.reason,
    }
