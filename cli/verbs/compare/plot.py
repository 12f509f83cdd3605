"""Timings as a picture, a row for each position. Importing this needs matplotlib."""

import warnings
from itertools import cycle
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cli.running.inputs import refuse_overwriting
from cli.verbs.compare.timing import Timing
from statespace.core.files import replacing
from statespace.core.messages.language import Translator

# The shapes and the shades differ too, for grey print.
LOOKS = [("o", "#12436d"), ("s", "#f08a24"), ("^", "#28a197"), ("D", "#801650")]
ROW_INCHES, MOST_INCHES = 0.3, 60
LONGEST_LABEL = 40


def save_plot(words: Translator, timings: list[Timing], path: Path) -> None:
    height = min(1.8 + ROW_INCHES * len(timings), MOST_INCHES)
    figure = Figure(figsize=(9, height), layout="constrained")
    absolute, relative = figure.subplots(1, 2, sharey=True)
    baseline = next(iter(timings[0].times))

    _draw(absolute, timings, [0.001] * len(timings))
    absolute.set(xscale="log", xlabel=words("time (ms)"))
    labels = [_shortened(timing.case.name(words)) for timing in timings]
    absolute.set_yticks(range(len(timings)), labels, parse_math=False)
    absolute.set_ylim(len(timings) - 0.5, -0.5)

    _draw(relative, timings, [timing.medians[baseline] for timing in timings])
    relative.axvline(1, color="0.5", linewidth=0.8, zorder=1.8)
    relative.set(xlabel=words("time relative to {form} (left is faster)", form=baseline))

    figure.suptitle(words("Brute force: median time, with the fastest and the slowest run"))
    handles, forms = absolute.get_legend_handles_labels()
    figure.legend(handles, forms, loc="outside lower center", ncols=len(forms), frameon=False)
    refuse_overwriting(path)
    with replacing(path) as file, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # a file's name may be in any script
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=150)


def _draw(axes: Axes, timings: list[Timing], units: list[float]) -> None:
    """Mark each form's median and spread, in a unit of time for each row."""
    forms = list(timings[0].times)
    for at, (form, (marker, colour)) in enumerate(zip(forms, cycle(LOOKS))):
        shift = 0.6 * ((at + 0.5) / len(forms) - 0.5)
        rows = [row + shift for row in range(len(timings))]
        scaled = list(zip(timings, units, strict=True))
        fastest = [min(timing.times[form]) / unit for timing, unit in scaled]
        slowest = [max(timing.times[form]) / unit for timing, unit in scaled]
        medians = [timing.medians[form] / unit for timing, unit in scaled]
        axes.hlines(rows, fastest, slowest, color=colour)
        axes.plot(medians, rows, marker, color=colour, markersize=5, label=form)
    for row in range(0, len(timings), 2):
        axes.axhspan(row - 0.5, row + 0.5, color="0.95", zorder=0)
    axes.grid(axis="x", color="0.87")
    axes.tick_params(axis="y", length=0)
    axes.spines[["top", "right", "left"]].set_visible(False)


def _shortened(name: str) -> str:
    return name if len(name) <= LONGEST_LABEL else f"…{name[1 - LONGEST_LABEL :]}"
