"""`ss review`: replay lines of play, and say what each move gave away."""

from typing import Annotated

from attrs import evolve

from cli.notation.lines import read_line
from cli.parsing.flags import Json, Lang, TablebaseFile
from cli.parsing.options import Flag
from cli.printing.output import form_of, say, say_csv, say_json, table
from cli.printing.terminal import BAD_INPUT, INTERRUPTED, remark, status_of
from cli.running.job import Job
from cli.running.solvers import solver_for
from cli.running.watchdog import watching_rules
from cli.verbs.review import report
from cli.verbs.review.judging import review
from statespace import InputError, Source

OWN_CLOCK = True


def run(
    job: Job,
    line: Annotated[
        list[str], "The moves, as typed or as printed by ss; - for standard input.", Flag("FILE")
    ],
    tablebase: TablebaseFile = None,
    lang: Lang = "en",
    csv: Annotated[bool, "Print a row of CSV per file."] = False,
    json: Json = False,
) -> int:
    form, start, words = form_of(csv, json), job.position(), job.game.wording(lang)
    solver, worst = solver_for(evolve(job, tablebase=tablebase), start), 0
    rows: list[list[object]] = []
    for name in line:
        try:
            played = read_line(Source.read(name), start, job.game, lang)
        except InputError as problem:
            remark(f"Error: {problem}")
            if form == "json":
                say_json({"name": name, "error": str(problem)})
            worst = max(worst, BAD_INPUT)
            continue
        with watching_rules(job.game, job.budget):
            result = review(played, solver, job.budget)
        if form == "json":
            say_json({"name": name} | report.keys(result, words.players))
        elif form == "csv":
            columns = {"name": name} | report.columns(result)
            for row in [columns.keys()] * (not rows) + [columns.values()]:
                say_csv(row)
        elif len(line) == 1:
            assumption = job.game.assumption(result.effort.assumes, lang)
            say("\n".join(report.sentences(result, words) + assumption))
        rows.append([name, *report.summary(result, words)])
        if (worst := max(worst, status_of(result.effort.stopped))) == INTERRUPTED:
            break
    if rows and len(line) > 1 and form == "text":
        heads = [words("file"), words("moves"), words("mistakes"), words("loss"), ""]
        say(table(rows, heads, "<>>><"))
    return worst
