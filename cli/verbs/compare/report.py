"""Say what the timings show: whether the values agree, where each form wins, and the table."""

from collections.abc import Iterator
from itertools import groupby

from more_itertools import map_reduce

from cli.verbs.compare.timing import RUNS_FOR_A_VERDICT, Timing
from cli.verbs.compare.typesetting import Cell, ResultTable, milliseconds
from statespace.core.messages.language import Translator

CLOSE, UNSURE = "within spread", "too few runs"


def verdict(timing: Timing) -> str:
    """The faster form, or why none is named."""
    return timing.winner or (UNSURE if timing.runs < RUNS_FOR_A_VERDICT else CLOSE)


def conclusions(words: Translator, timings: list[Timing]) -> Iterator[str]:
    faulty = [timing for timing in timings if not timing.agreed]
    for timing in faulty:
        values = (words("{form} gives {value}", form=f, value=v) for f, v in timing.values.items())
        fields = {"where": timing.case.name(words), "values": ", ".join(values)}
        yield words("The values DISAGREE on {where}: {values}.", **fields)
    if not faulty:
        many = words("The values agree ({count} positions).", count=words.number(len(timings)))
        yield many if timings[1:] else words("The values agree (1 position).")
    yield from (_crossovers if len(timings[0].case.labels) > 1 else _winners)(words, timings)


def _crossovers(words: Translator, timings: list[Timing]) -> Iterator[str]:
    """In a sweep the first label varies fastest. For each run of it, say where the lead changes."""
    axis, *others = timings[0].case.labels

    def sizes_of(timing: Timing) -> str:
        return ", ".join(f"{timing.case.labels[c]} {words.template(c)}" for c in others)

    def lead_in(won: list[Timing]) -> str:
        span = _span(words, *(str(won[at].case.labels[axis]) for at in (0, -1)))
        fields = {"form": won[0].winner, "lead": _leads(words, won), "where": f"{span} {unit}"}
        return words("the {form} form is {lead} times as fast on {where}", **fields)

    unit = words.template(axis)
    for sizes, run in groupby(timings, sizes_of):
        group = list(run)
        streaks = [list(won) for _, won in groupby(filter(_is_won, group), verdict)]
        if streaks:
            finding = "; ".join(map(lead_in, streaks))
        elif all(verdict(timing) == UNSURE for timing in group):
            finding = words("there was time for too few runs")
        else:
            finding = words("no form is clearly faster")
        yield words("With {sizes}, {finding}.", sizes=sizes, finding=finding)
        if len(streaks) == 2:
            low, high = streaks[0][-1].case.labels[axis], streaks[1][0].case.labels[axis]
            fields = {"low": low, "high": high, "unit": unit}
            yield "  " + words("The crossover lies between {low} and {high} {unit}.", **fields)


def _is_won(timing: Timing) -> bool:
    return timing.winner is not None


def _span(words: Translator, low: str, high: str) -> str:
    return low if low == high else words("{low} to {high}", low=low, high=high)


def _leads(words: Translator, timings: list[Timing]) -> str:
    leads = [timing.lead for timing in timings]
    return _span(words, *(words.digits(f"{lead:.2f}") for lead in (min(leads), max(leads))))


def _winners(words: Translator, timings: list[Timing]) -> Iterator[str]:
    def names(group: list[Timing]) -> str:
        if len(group) == len(timings) > 1:
            return words("every position")
        return ", ".join(timing.case.name(words) for timing in group)

    groups = map_reduce(timings, verdict)
    for form in timings[0].times:
        if won := groups.get(form):
            fields = {"form": form, "lead": _leads(words, won), "where": names(won)}
            yield words("The {form} form is {lead} times as fast on {where}.", **fields)
        else:
            yield words("The {form} form is nowhere clearly faster.", form=form)
    if close := groups.get(CLOSE):
        yield words("The difference is within the spread on {where}.", where=names(close))
    if unsure := groups.get(UNSURE):
        fields = {"count": str(RUNS_FOR_A_VERDICT), "where": names(unsure)}
        yield words("Fewer than {count} runs are too few to tell on {where}.", **fields)


def table_of(words: Translator, timings: list[Timing]) -> ResultTable:
    labels, forms = timings[0].case.labels, timings[0].times
    heads = [head for form in forms for head in (f"{form} (ms)", words("spread"))]
    sides = "".join("<" if isinstance(label, str) else ">" for label in labels.values())
    return ResultTable(
        heads=[
            *map(words.template, labels),
            words("value"),
            words("runs"),
            *heads,
            words("faster"),
        ],
        rows=[_row(words, timing) for timing in timings],
        align=sides + ">>" + ">>" * len(forms) + "<",
        records=list(map(_record, timings)),
    )


def _row(words: Translator, timing: Timing) -> list[Cell]:
    value = words(" or ").join(map(str, dict.fromkeys(timing.values.values())))
    row: list[Cell] = [*timing.case.labels.values(), value, timing.runs]
    for form, times in timing.times.items():
        middle, least, most = map(milliseconds, (timing.medians[form], min(times), max(times)))
        row += map(words.digits, [middle, f"{least}–{most}"])
    lead = words.digits(f"{timing.lead:.2f}x")
    return [*row, f"{timing.winner}, {lead}" if timing.winner else words.template(verdict(timing))]


def _record(timing: Timing) -> dict[str, Cell]:
    record: dict[str, Cell] = {**timing.case.labels, "runs": timing.runs}
    for form, times in timing.times.items():
        record[f"{form}_value"] = timing.values[form]
        summary = {"median": timing.medians[form], "min": min(times), "max": max(times)}
        record |= {f"{form}_{name}_ms": round(1000 * time, 4) for name, time in summary.items()}
    return record | {"faster": verdict(timing), "factor": round(timing.lead, 3)}
