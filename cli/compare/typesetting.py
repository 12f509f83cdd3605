"""Timings as a table: for the terminal, a spreadsheet, Markdown or LaTeX."""

import csv
import io
import re
from collections.abc import Callable
from typing import Literal

from cli.compare.report import verdict
from cli.compare.timing import Timing

Style = Literal["text", "csv", "markdown", "latex"]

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


def as_text(timings: list[Timing]) -> str:
    rows = _rows(timings)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    layout = "  ".join(
        f"{{:{'<' if side == 'l' else '>'}{width}}}"
        for side, width in zip(_sides(timings), widths, strict=True)
    )
    return "\n".join(layout.format(*row).rstrip() for row in rows)


def as_markdown(timings: list[Timing]) -> str:
    head, *body = [
        [re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", cell) for cell in row] for row in _rows(timings)
    ]
    rule = [":--" if side == "l" else "--:" for side in _sides(timings)]
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, rule, *body])


def as_latex(timings: list[Timing]) -> str:
    head, *body = [
        " & ".join(cell.translate(LATEX_ESCAPES) for cell in row) + r" \\" for row in _rows(timings)
    ]
    begin, rule = rf"\begin{{tabular}}{{{_sides(timings)}}}", r"\hline"
    return "\n".join([begin, rule, head, rule, *body, rule, r"\end{tabular}"])


def as_csv(timings: list[Timing]) -> str:
    """One number a cell, so that a spreadsheet can compute with them."""
    records = [_record(timing) for timing in timings]
    text = io.StringIO()
    # Quoted, a name stays one cell even where the separator is taken to be a semicolon.
    writer = csv.DictWriter(text, records[0], lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue().removesuffix("\n")


WRITERS: dict[Style, Callable[[list[Timing]], str]] = {
    "text": as_text,
    "csv": as_csv,
    "markdown": as_markdown,
    "latex": as_latex,
}


def _record(timing: Timing) -> dict[str, str | float]:
    record: dict[str, str | float] = {
        column: _no_formula(label) for column, label in timing.case.labels.items()
    }
    record["runs"] = timing.runs
    for form, times in timing.times.items():
        record[f"{form}_value"] = timing.values[form]
        for name, seconds in (
            ("median", timing.medians[form]),
            ("min", min(times)),
            ("max", max(times)),
        ):
            record[f"{form}_{name}_ms"] = round(1000 * seconds, 4)
    return record | {"faster": verdict(timing), "factor": round(timing.lead, 3)}


def _no_formula(label: str | int) -> str | int:
    is_formula = isinstance(label, str) and label.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{label}" if is_formula else label


def _rows(timings: list[Timing]) -> list[list[str]]:
    """The heading, and a row for each timing."""
    first = timings[0]
    heads = [head for form in first.times for head in (f"{form} (ms)", "spread")]
    return [[*first.case.labels, "value", "runs", *heads, "faster"], *map(_row, timings)]


def _row(timing: Timing) -> list[str]:
    value = " or ".join(map(str, dict.fromkeys(timing.values.values())))
    row = [*map(str, timing.case.labels.values()), value, str(timing.runs)]
    for form, times in timing.times.items():
        row += [_ms(timing.medians[form]), f"{_ms(min(times))}–{_ms(max(times))}"]
    return [*row, f"{timing.winner}, {timing.lead:.2f}x" if timing.winner else verdict(timing)]


def _sides(timings: list[Timing]) -> str:
    """Where each column is aligned: words left, numbers right."""
    first = timings[0]
    labels = "".join("l" if isinstance(label, str) else "r" for label in first.case.labels.values())
    return labels + "rr" + "rr" * len(first.times) + "l"


def _ms(seconds: float) -> str:
    """Milliseconds, to three figures or the nearest whole one."""
    return f"{1000 * seconds:.0f}" if seconds >= 0.0999 else f"{1000 * seconds:#.3g}"
