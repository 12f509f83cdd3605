"""Several engines on one position: what each answers, how many states it visits, and its time."""

from collections.abc import Sequence
from math import inf
from statistics import median

from attrs import Factory, define

from cli.running.solvers import Solver
from cli.verbs.compare.cases import SetUp
from cli.verbs.compare.typesetting import Cell, ResultTable, milliseconds
from statespace import Budget, GameSolver, PuzzleSolver, Stopped
from statespace.core.messages.language import Translator
from statespace.core.messages.wording import cost_text, excess
from statespace.core.model import Model
from statespace.core.position import Playable


@define
class Trial:
    """`labels` are the columns that name it. `times` is empty unless it found the answer.

    The answer is None in a puzzle without a route.
    """

    labels: dict[str, str]
    set_up: SetUp
    answer: float | None = None
    visited: int = 0
    times: list[float] = Factory(list)
    stopped: Stopped | None = None


def planned(
    engines: Sequence[str], variants: list[tuple[dict[str, str], SetUp]], budget: Budget
) -> list[Trial]:
    """A trial for each engine on each variant. One that cannot run is refused before any does."""
    trials = [
        Trial({"engine": engine, **labels}, set_up)
        for engine in engines
        for labels, set_up in variants
    ]
    for trial in trials:
        _solver(trial, trial.set_up(), budget)
    return trials


def _solver(trial: Trial, model: Model[Playable], budget: Budget) -> Solver:
    solver = GameSolver if model.two_players else PuzzleSolver
    return solver(model.start, engine=trial.labels["engine"], budget=budget)


def run(trials: list[Trial], repeats: int, budget: Budget) -> None:
    """Give each trial an equal share of the time that is left."""
    with budget.question(), budget.attempt():
        for done, trial in enumerate(trials):
            budget.report(", ".join(trial.labels.values()))
            try:
                with budget.trial(seconds=budget.seconds_left / (len(trials) - done)):
                    for _ in range(repeats):
                        _run_once(trial, budget)
            except Stopped as stop:
                trial.stopped = stop.with_traceback(None)


def _run_once(trial: Trial, budget: Budget) -> None:
    """The budget's clock stands still while an engine is compiled or loaded."""
    model = trial.set_up()
    visited, seconds = budget.visited, budget.seconds_left
    try:
        trial.answer = _solver(trial, model, budget).value(model.start)
        trial.times.append(seconds - budget.seconds_left)
    finally:
        trial.visited = trial.visited or budget.visited - visited


def agree(trials: list[Trial]) -> bool:
    answers = {inf if trial.answer is None else trial.answer for trial in trials if trial.times}
    return len(answers) <= 1 or not excess(max(answers), min(answers))


def conclusion(words: Translator, trials: list[Trial]) -> str:
    if not (done := [trial for trial in trials if trial.times]):
        return words("No engine found the answer in time.")
    if not agree(trials):
        return words("The answers DISAGREE.")
    fewest, quickest = (
        words(" with ").join(min(done, key=key).labels.values())
        for key in (lambda trial: trial.visited, lambda trial: median(trial.times))
    )
    fields = {"sparing": fewest, "quickest": quickest}
    return words("The answers agree. Fewest visits: {sparing}. Least time: {quickest}.", **fields)


def table_of(words: Translator, trials: list[Trial]) -> ResultTable:
    answer = "value" if trials[0].set_up().two_players else "cost"
    rows: list[list[Cell]] = []
    records: list[dict[str, Cell]] = []
    for trial in trials:
        visits, time = words.number(trial.visited), median(trial.times) if trial.times else None
        limit = trial.stopped.reason if trial.stopped else "time"
        found = _rounded(trial.answer)
        if time is None:
            stop = words("stopped ({limit})", limit=words.template(limit))
            cells = ["?", words("over {count}", count=visits), stop]
        else:
            shown = words("none") if trial.answer is None else words.digits(str(found))
            cells = [shown, visits, words.digits(milliseconds(time))]
        rows.append([*trial.labels.values(), *cells])
        records.append(
            {
                **trial.labels,
                answer: "" if time is None else found,
                "visited": trial.visited,
                "runs": len(trial.times),
                "median_ms": "" if time is None else round(1000 * time, 4),
                "stopped": limit if time is None else "",
            }
        )
    heads = [*map(words.template, [*trials[0].labels, answer]), words("visits"), words("time (ms)")]
    return ResultTable(heads, rows, "<" * len(trials[0].labels) + ">>>", records)


def _rounded(answer: float | None) -> Cell:
    if answer is None:
        return "none"
    return answer if isinstance(answer, int) else float(cost_text(answer))
