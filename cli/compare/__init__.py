"""`ss compare`: time brute force on each of the ways in which a game can hold a state."""

from collections.abc import Callable
from math import inf
from pathlib import Path
from typing import Annotated

from cli.catalogue import GameModule
from cli.compare import cases, typesetting
from cli.compare.report import conclusions
from cli.compare.timing import Timing, time_each, time_sweep
from cli.options import Flag, Given, Option
from cli.terminal import FAULT_FOUND, OUT_OF_LIMITS, bar, remark, status_of
from statespace import Budget, InputError, Source
from statespace.core.files import replacing


def game_options(game: GameModule) -> list[Option]:
    return cases.other_options(game)


def run(
    game: GameModule,
    given: Given,
    files: Annotated[tuple[Source, ...], "Positions to time. With none, sweep random ones."] = (),
    /,
    seconds: Annotated[float, "The time budget for all runs together.", Flag("SECONDS")] = 10,
    repeats: Annotated[int, "Runs of each form on each position.", Flag(least=1)] = 5,
    seed: Annotated[int, "The same seed gives the same sweep."] = 1,
    table: Annotated[
        typesetting.Style | None, "By default text, or what suits the -o file."
    ] = None,
    output: Annotated[Path | None, "Write the table to this file.", Flag("FILE", "-o")] = None,
    plot: Annotated[Path | None, "Draw the times in a .png, .svg or .pdf.", Flag("FILE")] = None,
) -> int:
    if not 0 < seconds < inf:
        raise InputError(f"--seconds takes a number above 0, not {seconds:g}.")
    for path in filter(None, [output, plot]):
        _check_place(path)
    draw = _plotter(plot) if plot else None
    chosen = cases.chosen(game, given, files)

    budget = Budget(seconds=seconds, progress=bar.show, catch_interrupt=True)
    if chosen:
        timings = time_each(chosen, repeats, budget)
    else:
        timings = time_sweep(cases.swept(game, seed), repeats, budget)
    bar.close()

    if measured := [timing for timing in timings if timing.runs]:
        _write(measured, table, output)
        if draw:
            draw(measured)
    return _status(timings, budget)


def _check_place(path: Path) -> None:
    """A slip in a file's name should not cost a long measurement."""
    if path.is_dir():
        raise InputError(f"{path}: is a folder; name a file.")
    if not path.parent.is_dir():
        raise InputError(f"{path}: there is no folder {path.parent}.")


def _plotter(path: Path) -> Callable[[list[Timing]], None]:
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"{path}: --plot writes .png, .svg or .pdf.")
    try:
        from cli.compare.plot import save_plot
    except ImportError:
        advice = "install the `plots` extra, or run `pip install matplotlib`"
        raise InputError(f"--plot needs matplotlib; {advice}.") from None
    return lambda timings: save_plot(timings, path)


def _write(timings: list[Timing], style: typesetting.Style | None, output: Path | None) -> None:
    if output:
        style = style or typesetting.SUFFIXES.get(output.suffix.lower(), "text")
        with replacing(output) as file:
            file.write(f"{typesetting.WRITERS[style](timings)}\n".encode())
    summary = "\n".join(conclusions(timings))
    if output or style in (None, "text"):
        print(summary, typesetting.as_text(timings), sep="\n\n")
    else:
        remark(summary)
        print(typesetting.WRITERS[style or "text"](timings))


def _status(timings: list[Timing], budget: Budget) -> int:
    if budget.stopped and budget.stopped.reason == "interrupt":
        return status_of(budget.stopped)
    missed = [timing for timing in timings if not timing.runs]
    for timing in missed:
        cause = timing.stopped or f"too large for brute force within --seconds {budget.seconds:g}"
        remark(f"Not timed: {timing.case}: {cause}.")
    if not all(timing.agreed for timing in timings):
        return FAULT_FOUND
    return OUT_OF_LIMITS if missed else 0
