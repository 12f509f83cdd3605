"""`ss compare`: time brute force on each way to hold a state, or several engines on one."""

from collections.abc import Callable, Iterator
from math import inf
from pathlib import Path
from typing import Annotated

from cli.loading.catalogue import GameModule
from cli.parsing.flags import Lang
from cli.parsing.options import Flag, Given, Option, options_of
from cli.printing.output import say
from cli.printing.terminal import FAULT_FOUND, OUT_OF_LIMITS, bar, remark, status_of
from cli.running.inputs import refuse_overwriting
from cli.running.watchdog import watching_rules
from cli.verbs.compare import cases, report, trials, typesetting
from cli.verbs.compare.timing import Stopwatch, Timing
from cli.verbs.compare.typesetting import ResultTable, Style
from statespace import Budget, InputError, Source
from statespace.core.files import check_writable, replacing
from statespace.core.messages.language import Translator


def game_options(game: GameModule) -> list[Option]:
    return [option for option in options_of(game.start) if option.name != game.file_parameter]


def hidden_options(game: GameModule, _: object) -> Iterator[str]:
    has_forms = len(game.choices(cases.FORM)) > 1
    yield from () if has_forms else ("python", "plot")
    yield from () if has_forms and game.function("sweep") else ("seed",)
    yield from () if any(game.choices(o.name) for o in game_options(game)) else ("vary",)


def run(
    game: GameModule,
    given: Given,
    files: Annotated[tuple[Source, ...], "Positions to time. With none, sweep random ones."] = (),
    /,
    seconds: Annotated[float, "The time budget for all runs together.", Flag("SECONDS")] = 30,
    repeats: Annotated[int, "Runs of each form or engine on each position.", Flag(least=1)] = 5,
    seed: Annotated[int, "The same seed gives the same sweep."] = 1,
    python: Annotated[bool, "Time brute force in Python, not compiled."] = False,
    engines: Annotated[tuple[str, ...], "Compare these engines instead.", Flag("NAME")] = (),
    vary: Annotated[
        str | None, "Run the engines with each choice of this option.", Flag("OPTION")
    ] = None,
    table: Annotated[Style | None, "By default text, or what suits the -o file."] = None,
    output: Annotated[Path | None, "Write the table to this file.", Flag("FILE", "-o")] = None,
    plot: Annotated[Path | None, "Draw the times in a .png, .svg or .pdf.", Flag("FILE")] = None,
    lang: Lang = "en",
) -> int:
    if not 0 < seconds < inf:
        raise InputError(f"--seconds takes a number of seconds above 0, not {seconds:g}.")
    if engines and (python or plot):
        raise InputError("--python and --plot are for representations; leave out --engines.")
    if vary and not engines:
        raise InputError("--vary needs --engines.")
    for path in filter(None, [output, plot]):
        check_writable(path)  # a slip in a file's name should not cost a long measurement
    budget = Budget(seconds=seconds, progress=bar.show, catch_interrupt=True)
    words = game.wording(lang)

    if engines:
        names = [name for word in engines for name in word.split(",") if name]
        with watching_rules(game, budget):
            entries = trials.planned(names, cases.variants(game, given, files, vary), budget)
            trials.run(entries, repeats, budget)
        _write([trials.conclusion(words, entries)], trials.table_of(words, entries), table, output)
        return _status(budget, trials.agree(entries), all(entry.times for entry in entries))

    draw = _plotter(words, plot) if plot else None
    with watching_rules(game, budget):
        chosen, timer = cases.chosen(game, given, files), Stopwatch(repeats, python, budget)
        timings = timer.time_each(chosen) if chosen else timer.sweep(cases.swept(game, seed))
    if measured := [timing for timing in timings if timing.runs]:
        summary = list(report.conclusions(words, measured))
        _write(summary, report.table_of(words, measured), table, output)
        if draw:
            draw(measured)
    for timing in timings:
        if not timing.runs and not (budget.stopped and budget.stopped.reason == "interrupt"):
            slow = words("too large for brute force within --seconds {limit}", limit=f"{seconds:g}")
            name, cause = timing.case.name(words), words.cause(timing.stopped or slow)
            remark(words("Not timed: {name}: {cause}.", name=name, cause=cause))
    return _status(budget, all(timing.agreed for timing in timings), measured == timings)


def _plotter(words: Translator, path: Path) -> Callable[[list[Timing]], None]:
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"{path}: --plot writes .png, .svg or .pdf.")
    try:
        from cli.verbs.compare.plot import save_plot
    except ImportError:
        advice = "install the `plots` extra, or run `pip install matplotlib`"
        raise InputError(f"--plot needs matplotlib; {advice}.") from None
    return lambda timings: save_plot(words, timings, path)


def _write(
    summary: list[str], table: ResultTable, style: Style | None, output: Path | None
) -> None:
    if output:
        refuse_overwriting(output)
        style = style or typesetting.SUFFIXES.get(output.suffix.lower(), "text")
        with replacing(output) as file:
            file.write(f"{typesetting.WRITERS[style](table)}\n".encode())
    if output or style is None or style == "text":
        say("\n".join([*summary, "", typesetting.as_text(table)]))
    else:
        bar.close()
        remark("\n".join(summary))
        say(typesetting.WRITERS[style](table))


def _status(budget: Budget, is_agreed: bool, is_complete: bool) -> int:
    if budget.stopped and budget.stopped.reason == "interrupt":
        return status_of(budget.stopped)
    return FAULT_FOUND if not is_agreed else 0 if is_complete else OUT_OF_LIMITS
