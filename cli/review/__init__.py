"""`ss review`: replay lines of play, and say what each move gave away."""

from typing import Annotated

from attrs import evolve

from cli.job import Job
from cli.lines import read_line
from cli.options import Flag
from cli.output import Json, say, say_csv, say_json, table
from cli.review import report
from cli.review.judging import review
from cli.solvers import TablebaseFile, solver_for
from cli.terminal import BAD_INPUT, INTERRUPTED, remark, status_of
from cli.wording import Language, Wording
from statespace import InputError, Source

OWN_CLOCK = True


def run(
    job: Job,
    line: Annotated[
        list[str], "The moves, as typed or as printed by ss; - for standard input.", Flag("FILE")
    ],
    tablebase: TablebaseFile = None,
    lang: Language = "en",
    csv: Annotated[bool, "Print a row of CSV per file."] = False,
    json: Json = False,
) -> int:
    if csv and json:
        raise InputError("give either --csv or --json, not both.")
    start, words = job.position(), Wording(job.game, lang)
    solver, worst = solver_for(evolve(job, tablebase=tablebase), start), 0
    rows: list[tuple[object, ...]] = []
    for file in line:
        try:
            played = read_line(Source.read(file), start, job.game, lang)
        except InputError as problem:
            remark(f"Error: {problem}")
            if json:
                say_json({"file": file, "error": str(problem)})
            worst = max(worst, BAD_INPUT)
            continue
        result = review(played, solver, job.budget)
        columns = {"file": file} | report.columns(result)
        if json:
            say_json({"file": file} | report.keys(result, words.players))
        elif csv:
            for row in [columns.keys()] * (not rows) + [columns.values()]:
                say_csv(row)
        elif len(line) == 1:
            say("\n".join(report.sentences(result, words)))
        loss = (
            "?"
            if columns["loss"] is None
            else words.number(sum(step.loss or 0 for step in result.steps))
        )
        rows.append(
            (file, columns["moves"], columns["mistakes"], loss, report.verdict(result, words))
        )
        if (worst := max(worst, status_of(result.effort.stopped))) == INTERRUPTED:
            break
    if rows and len(line) > 1 and not (json or csv):
        say(table(rows, words("file|moves|mistakes|loss|").split("|"), "<>>><"))
    return worst
