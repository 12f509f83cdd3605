"""`ss solve`: the value and best line of a game, or the shortest route in a puzzle."""

from typing import Annotated

from attrs import evolve

from cli.parsing.flags import Fastest, Json, Lang, Simulations, TablebaseFile
from cli.parsing.scopes import CERTAIN_PUZZLES, NO_CHANCE, QUICK, TWO_PLAYERS
from cli.printing.output import form_of
from cli.running.job import Job
from cli.verbs.solve.answer import Request
from cli.verbs.solve.cases import cases_of
from cli.verbs.solve.reporting import Reporter
from cli.verbs.solve.session import Session
from statespace import Source, note

OWN_CLOCK = True


def run(
    job: Job,
    each_move: Annotated[bool, "Give the value of every first move.", TWO_PLAYERS] = False,
    no_line: Annotated[bool, "Leave out the moves."] = False,
    quick: Annotated[bool, "Give some route at once, not the shortest.", QUICK] = False,
    count_routes: Annotated[bool, "Also count the shortest routes.", CERTAIN_PUZZLES] = False,
    fastest: Fastest = False,
    tablebase: TablebaseFile = None,
    seed: Annotated[int | None, "The same seed repeats a Monte Carlo search.", TWO_PLAYERS] = None,
    simulations: Simulations = None,
    trace: Annotated[
        bool, "List the states in the order that a plain engine searches them.", NO_CHANCE
    ] = False,
    batch: Annotated[Source | None, "Answer the position on each line of this file."] = None,
    levels: Annotated[
        Source | None, "Answer each level in this file; blank lines or titles set them apart."
    ] = None,
    lang: Lang = "en",
    csv: Annotated[bool, "Print a row of CSV per position, with its name and size."] = False,
    json: Json = False,
) -> int:
    form = form_of(csv, json)
    if csv and (each_move or trace):
        note("A row of CSV has no room for `each_move` or `trace`; --json has.")
    if job.engine.removeprefix("native-") != "mcts" and (seed is not None or simulations):
        note("`seed` and `simulations` change nothing here: they are for --engine mcts.")
    job = evolve(
        job, trace=trace, fastest=fastest, tablebase=tablebase, seed=seed, simulations=simulations
    )
    cases, words = cases_of(job, batch, levels), job.game.wording(lang)
    session = Session(job, Request(not no_line, each_move, quick, count_routes), words)
    reporter = Reporter(words, form)
    if len(cases) == 1 and not (cases[0].line or cases[0].ranged):
        return reporter.one(session, cases[0])
    return reporter.many(session, cases)
