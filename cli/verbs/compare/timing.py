"""Run brute force on each form in turn, inside one time budget."""

from collections.abc import Iterable, Sequence
from statistics import mean, median
from time import perf_counter

from attrs import Factory, define
from more_itertools import ilen

from cli.verbs.compare.cases import Instance
from statespace import Budget, GameSolver, InputError, Stopped, note
from statespace.core.messages.language import Translator
from statespace.core.model import Model
from statespace.core.position import Playable

SHORTEST_RUN = 0.01  # seconds; a quicker search is repeated, and its mean time counts
RUNS_FOR_A_VERDICT = 3
PLAIN, COMPILED = "brute-force", "native-brute-force"


@define
class Timing:
    """What was measured on one case: for each form, a time in seconds per run, and the value."""

    case: Instance
    times: dict[str, list[float]] = Factory(dict)
    values: dict[str, float] = Factory(dict)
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


@define
class Stopwatch:
    repeats: int
    in_python: bool
    budget: Budget

    def time_each(self, cases: Sequence[Instance]) -> list[Timing]:
        """Give each case an equal share of the time. Small ones go first, and pass on the rest."""
        timings, budget = [Timing(case) for case in cases], self.budget
        with budget.question(), budget.attempt():
            for done, timing in enumerate(sorted(timings, key=_first_moves)):
                self._measure(timing, budget.seconds_left / (len(timings) - done))
        return timings

    def sweep(self, cases: Iterable[Instance]) -> list[Timing]:
        """Time ever larger cases, until one does not fit in the time that is left.

        The smallest sizes are left out if there are others: their times are mostly overhead.
        """
        timings: list[Timing] = []
        with self.budget.question(), self.budget.attempt():
            for case in cases:
                timings.append(timing := Timing(case))
                self._measure(timing, self.budget.seconds_left)
                if timing.runs < self.repeats:
                    break
        timed = [timing for timing in timings if timing.runs]
        brief = [_size(timing) for timing in timed if min(timing.medians.values()) < SHORTEST_RUN]
        return [timing for timing in timed if _size(timing) not in brief] or timed or timings

    def _measure(self, timing: Timing, seconds: float) -> None:
        """Keep only whole rounds, so that every form has met the same changes in the load."""
        set_ups = timing.case.forms
        forms = list(set_ups)
        self.budget.report(timing.case.name(Translator()))
        try:
            with self.budget.trial(seconds=seconds):
                for _ in range(self.repeats):
                    results = {form: self._run(set_ups[form]().start) for form in forms}
                    for form in set_ups:
                        timing.values[form], taken = results[form]
                        timing.times.setdefault(form, []).append(taken)
                    forms.reverse()  # no form always goes first
        except Stopped as stop:
            timing.stopped = None if stop.reason == "time" else stop

    def _run(self, state: Playable) -> tuple[float, float]:
        """The value, and the seconds that one search for it takes."""
        times: list[float] = []
        began = perf_counter()
        while not times or perf_counter() - began < SHORTEST_RUN:
            solver = self._solver(state)
            started = perf_counter()
            value = solver.value(state)
            times.append(perf_counter() - started)
        return value, mean(times)

    def _solver(self, state: Playable) -> GameSolver[Playable]:
        """One whose engine is ready to run, but knows nothing of `state`."""
        own = Model.of(state).engines
        if not self.in_python and own and COMPILED in own(state):
            end = state
            while moves := list(end.moves()):
                self.budget.tick(0)
                end = end.apply(moves[0])
            try:
                solver = GameSolver(state, engine=COMPILED, budget=self.budget)
                solver.value(end)
                return solver
            except InputError as refusal:
                note(f"Timing Python, since {refusal}")
                self.in_python = True
        return GameSolver(state, engine=PLAIN, budget=self.budget)


def _first_moves(timing: Timing) -> int:
    return ilen(next(iter(timing.case.forms.values()))().start.moves())


def _size(timing: Timing) -> list[str | int]:
    """In a sweep the first label varies fastest, and the others say how hard a case is."""
    labels = list(timing.case.labels.values())
    return labels[1:] or labels
