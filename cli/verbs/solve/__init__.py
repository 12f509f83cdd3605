"""`ss solve`: the value and best line of a game, or the shortest route in a puzzle."""

from typing import Annotated

from attrs import evolve

from cli.parsing.flags import Fastest, Json, Lang, Simulations, TablebaseFile
from cli.parsing.options import Flag
from cli.parsing.scopes import CERTAIN_PUZZLES, NO_CHANCE, ONE_LINE, ROUTES, TWO_PLAYERS
from cli.printing.output import form_of
from cli.running.job import Job
from cli.verbs.solve.answer import Request
from cli.verbs.solve.cases import cases_of
from cli.verbs.solve.reporting import Reporter
from cli.verbs.solve.session import Session
from statespace import InputError, Source, note

OWN_CLOCK = True


def run(
    job: Job,
    each_move: Annotated[bool, "Give the value, or the least cost, of every first move."] = False,
    no_line: Annotated[bool, "Leave out the moves."] = False,
    boards: Annotated[bool, "Show the board after each move.", ONE_LINE] = False,
    until: Annotated[
        str | None, "Find the nearest state for which this method is true.", Flag("METHOD")
    ] = None,
    quick: Annotated[bool, "Give some route at once, not the shortest.", CERTAIN_PUZZLES] = False,
    count_routes: Annotated[
        bool, "Also count the shortest routes: to a puzzle's goal, or with --until.", ROUTES
    ] = False,
    list_routes: Annotated[
        int | None, "List up to this many of those routes.", Flag(least=1), ROUTES
    ] = None,
    unique: Annotated[
        bool, "Say if there is just one, apart from the order of its moves.", ROUTES
    ] = False,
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
    if csv and (boards or list_routes):
        note("A row of CSV has no room for `boards` or `list_routes`; --json has.")
    if boards and no_line:
        raise InputError("give either --boards or --no-line, not both.")
    if job.engine.removeprefix("native-") != "mcts" and (seed is not None or simulations):
        note("`seed` and `simulations` change nothing here: they are for --engine mcts.")
    if until is not None:
        if tablebase or fastest or quick:
            raise InputError("`until` does not go with `tablebase`, `fastest` or `quick`.")
        scopes = {flag: scope for flag, scope in job.scopes.items() if not scope.with_until}
        job = evolve(job, scopes=scopes)
    job = evolve(
        job, trace=trace, fastest=fastest, tablebase=tablebase, seed=seed, simulations=simulations
    )
    cases, words = cases_of(job, batch, levels), job.game.wording(lang)
    request = Request(
        not no_line, each_move, quick, count_routes, list_routes, unique, until, boards
    )
    session = Session(job, request, words)
    reporter = Reporter(words, form)
    if len(cases) == 1 and not (cases[0].line or cases[0].ranged):
        return reporter.one(session, cases[0])
    return reporter.many(session, cases)
