"""Run brute force on each form in turn, inside one time budget."""

from collections.abc import Iterable, Sequence
from statistics import median
from time import perf_counter

from attrs import Factory, define
from more_itertools import ilen

from cli.compare.cases import Case
from cli.position import Playable
from statespace import Budget, GameSolver, Stopped

SHORTEST_RUN = 0.01  # seconds; a quicker search is repeated, and its mean time counts
RUNS_FOR_A_VERDICT = 3


@define
class Timing:
    """What was measured on one case: for each form, a time in seconds per run, and the value."""

    case: Case
    times: dict[str, list[float]] = Factory(dict)
    values: dict[str, int] = Factory(dict)
    stopped: Stopped | None = None

    @property
    def runs(self) -> int:
        return min(map(len, self.times.values()), default=0)

    @property
    def agreed(self) -> bool:
        return len(set(self.values.values())) <= 1

    @property
    def medians(self) -> dict[str, float]:
        return {form: median(times) for form, times in self.times.items()}

    @property
    def lead(self) -> float:
        """The second smallest median, as a multiple of the smallest."""
        best, second, *_ = sorted(self.medians.values())
        return second / best

    @property
    def winner(self) -> str | None:
        """The form whose slowest run beat every run of the others, given enough runs."""
        best, *others = sorted(self.times, key=self.medians.__getitem__)
        clear = all(max(self.times[best]) < min(self.times[other]) for other in others)
        return best if clear and self.runs >= RUNS_FOR_A_VERDICT else None


def time_each(cases: Sequence[Case], repeats: int, budget: Budget) -> list[Timing]:
    """Give each case an equal share of the time. Small ones go first, and pass on the rest."""
    timings = [Timing(case) for case in cases]
    with budget.question(), budget.attempt():
        for done, timing in enumerate(sorted(timings, key=_first_moves)):
            _measure(timing, repeats, budget, budget.seconds_left / (len(timings) - done))
    return timings


def time_sweep(cases: Iterable[Case], repeats: int, budget: Budget) -> list[Timing]:
    """Time ever larger cases, until one does not fit in the time that is left."""
    timings: list[Timing] = []
    with budget.question(), budget.attempt():
        for case in cases:
            timings.append(timing := Timing(case))
            _measure(timing, repeats, budget, budget.seconds_left)
            if timing.runs < repeats:
                break
    return [timing for timing in timings if timing.runs] or timings


def _first_moves(timing: Timing) -> int:
    return ilen(next(iter(timing.case.states.values())).moves())


def _measure(timing: Timing, repeats: int, budget: Budget, seconds: float) -> None:
    """Keep only whole rounds, so that every form has met the same changes in the machine's load."""
    states = timing.case.states
    forms = list(states)
    budget.report(str(timing.case))
    try:
        with budget.trial(seconds=seconds):
            for _ in range(repeats):
                results = {form: _run(states[form], budget) for form in forms}
                for form in states:
                    timing.values[form], taken = results[form]
                    timing.times.setdefault(form, []).append(taken)
                forms.reverse()  # no form always goes first
    except Stopped as stop:
        timing.stopped = None if stop.reason == "time" else stop


def _run(state: Playable, budget: Budget) -> tuple[int, float]:
    """The value, and the seconds that one search for it takes."""
    started, searches = perf_counter(), 0
    while True:
        value = GameSolver(state, engine="brute-force", budget=budget).value(state)
        searches += 1
        if (taken := perf_counter() - started) >= SHORTEST_RUN:
            return value, taken / searches
