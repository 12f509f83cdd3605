"""Say what the timings show: whether the values agree, where each form wins, and the table."""

from collections.abc import Iterator
from itertools import groupby

from more_itertools import map_reduce

from cli.printing.output import counted
from cli.verbs.compare.timing import RUNS_FOR_A_VERDICT, Timing
from cli.verbs.compare.typesetting import Cell, ResultTable, milliseconds

CLOSE, UNSURE = "within spread", "too few runs"


def verdict(timing: Timing) -> str:
    """The faster form, or why none is named."""
    return timing.winner or (UNSURE if timing.runs < RUNS_FOR_A_VERDICT else CLOSE)


def conclusions(timings: list[Timing]) -> Iterator[str]:
    faulty = [timing for timing in timings if not timing.agreed]
    for timing in faulty:
        values = ", ".join(f"{form} gives {value}" for form, value in timing.values.items())
        yield f"The values DISAGREE on {timing.case}: {values}."
    if not faulty:
        yield f"The values agree ({counted(len(timings), 'position')})."
    yield from _crossovers(timings) if len(timings[0].case.labels) > 1 else _winners(timings)


def _crossovers(timings: list[Timing]) -> Iterator[str]:
    """In a sweep the first label varies fastest. For each run of it, say where the lead changes."""
    axis, *others = timings[0].case.labels
    for sizes, run in groupby(timings, lambda t: [f"{t.case.labels[c]} {c}" for c in others]):
        group, where = list(run), f"With {', '.join(sizes)}"
        streaks = [list(won) for _, won in groupby(filter(_is_won, group), verdict)]
        parts = [
            f"the {won[0].winner} form is {_leads(won)} times as fast on {_span(won, axis)} {axis}"
            for won in streaks
        ]
        is_unsure = all(verdict(timing) == UNSURE for timing in group)
        neither = "there was time for too few runs" if is_unsure else "no form is clearly faster"
        yield f"{where}, {'; '.join(parts) or neither}."
        if len(streaks) == 2:
            low, high = streaks[0][-1].case.labels[axis], streaks[1][0].case.labels[axis]
            yield f"  The crossover lies between {low} and {high} {axis}."


def _is_won(timing: Timing) -> bool:
    return timing.winner is not None


def _span(timings: list[Timing], axis: str) -> str:
    return " to ".join(dict.fromkeys(str(timings[at].case.labels[axis]) for at in (0, -1)))


def _leads(timings: list[Timing]) -> str:
    leads = [timing.lead for timing in timings]
    return " to ".join(dict.fromkeys(f"{lead:.2f}" for lead in (min(leads), max(leads))))


def _winners(timings: list[Timing]) -> Iterator[str]:
    groups = map_reduce(timings, verdict)
    for form in timings[0].times:
        if won := groups.get(form):
            yield f"The {form} form is {_leads(won)} times as fast on {_names(won, timings)}."
        else:
            yield f"The {form} form is nowhere clearly faster."
    if close := groups.get(CLOSE):
        yield f"The difference is within the spread on {_names(close, timings)}."
    if unsure := groups.get(UNSURE):
        where = _names(unsure, timings)
        yield f"Fewer than {RUNS_FOR_A_VERDICT} runs are too few to tell on {where}."


def _names(timings: list[Timing], among: list[Timing]) -> str:
    if len(timings) == len(among) > 1:
        return "every position"
    return ", ".join(str(timing.case) for timing in timings)


def table_of(timings: list[Timing]) -> ResultTable:
    labels, forms = timings[0].case.labels, timings[0].times
    heads = [head for form in forms for head in (f"{form} (ms)", "spread")]
    sides = "".join("<" if isinstance(label, str) else ">" for label in labels.values())
    return ResultTable(
        heads=[*labels, "value", "runs", *heads, "faster"],
        rows=list(map(_row, timings)),
        align=sides + ">>" + ">>" * len(forms) + "<",
        records=list(map(_record, timings)),
    )


def _row(timing: Timing) -> list[Cell]:
    value = " or ".join(map(str, dict.fromkeys(timing.values.values())))
    row: list[Cell] = [*timing.case.labels.values(), value, timing.runs]
    for form, times in timing.times.items():
        middle, least, most = map(milliseconds, (timing.medians[form], min(times), max(times)))
        row += [middle, f"{least}–{most}"]
    return [*row, f"{timing.winner}, {timing.lead:.2f}x" if timing.winner else verdict(timing)]


def _record(timing: Timing) -> dict[str, Cell]:
    record: dict[str, Cell] = {**timing.case.labels, "runs": timing.runs}
    for form, times in timing.times.items():
        record[f"{form}_value"] = timing.values[form]
        summary = {"median": timing.medians[form], "min": min(times), "max": max(times)}
        record |= {f"{form}_{name}_ms": round(1000 * time, 4) for name, time in summary.items()}
    return record | {"faster": verdict(timing), "factor": round(timing.lead, 3)}
