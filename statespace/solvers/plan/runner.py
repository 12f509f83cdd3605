"""Give each stage of a plan its allowance, and hand over when that is spent or it cannot go on."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from itertools import takewhile
from math import inf
from time import monotonic
from typing import Generic, TypeVar

from statespace.core.budget import abandoned_threads
from statespace.core.errors import Declined, LayoutOverflow, Stopped
from statespace.core.repeatability import check_repeatable
from statespace.solvers.plan.background_compilation import Overtime
from statespace.solvers.plan.rows import Stage, Task
from statespace.solvers.plan.translation import load_numba

E = TypeVar("E")
T = TypeVar("T")


class Runner(Generic[E]):
    """`engine` is the one at work, and `name` that of its row. It is kept between questions."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.engine: E | None = None
        self._built_for: Hashable = None
        self._overtimes: dict[str, Overtime] = {}  # of each plain engine
        self._visits, self._seconds = Counter[Hashable](), defaultdict[Hashable, float](float)

    def run(self, task: Task, stages: Iterable[Stage[E]], ask: Callable[[E], T]) -> T:
        """The answer of the first engine that finds one within its allowance.

        `ask` may also be called in a background process, where it must have no outside effect.
        """
        check_repeatable(task.model)
        stages = iter(stages)
        while_compiling = takewhile(lambda _: not task.translation.failure, stages)
        later_stages = partial(self.run, task, while_compiling, ask)
        for stage in stages:
            if stage.row.is_native and task.translation.failure:
                continue
            with (
                self._overtime(stage, task, later_stages) as overtime,
                self._turn(stage, task, overtime) as has_allowance,
                task.translation.attempt(task.model),
            ):
                if has_allowance:
                    return task.translation.retrying(partial(self._ask, stage, task, ask))
        raise AssertionError("the last stage of a plan has no allowance to run out of")

    def _overtime(
        self, stage: Stage[E], task: Task, later_stages: Callable[[], object]
    ) -> AbstractContextManager[Callable[[], bool]]:
        """Yields a function that says whether the stage may go on beyond its allowance."""
        if not stage.until_compiled:
            return nullcontext(stage.goes_on)
        overtime = self._overtimes.setdefault(stage.row.name, Overtime(stage.row))
        return overtime.turn(task, later_stages)

    def _ask(self, stage: Stage[E], task: Task, ask: Callable[[E], T]) -> T:
        try:
            return ask(self._engine_for(stage, task))
        except LayoutOverflow:
            self.engine = None  # it holds states in the old layout
            raise

    @contextmanager
    def _turn(self, stage: Stage[E], task: Task, overtime: Callable[[], bool]) -> Iterator[bool]:
        """Leave the block once the stage's allowance is spent. Yields whether it has any left."""
        budget, account = task.budget, (stage.row.name, stage.account)
        visits = max(stage.visits - self._visits.get(account, 0), stage.least_visits)
        seconds = stage.seconds - self._seconds.get(account, 0)
        visited, started = budget.visited, monotonic()
        try:
            with budget.trial(visits=visits, seconds=seconds, overtime=overtime):
                yield (visits > 0 and seconds > 0) or overtime()
        except Declined:
            pass
        except Stopped as stop:
            if not (stop.reason == "memory" and stage.next_needs_less_memory):
                raise
        finally:
            if min(stage.visits, stage.seconds) < inf:
                self._visits[account] += budget.visited - visited
                self._seconds[account] += monotonic() - started

    def _engine_for(self, stage: Stage[E], task: Task) -> E:
        self.name = stage.row.name
        basis = stage.row.built_from and stage.row.built_from(task)
        # An abandoned thread may still use the engine's memory.
        purpose = self.name, stage.account, basis, len(abandoned_threads)
        if self.engine is None or self._built_for != purpose:
            self.engine = None  # two engines may not fit at once
            if stage.row.is_native:
                load_numba(task.budget)
            self.engine, self._built_for = stage.row.build(task), purpose
        return self.engine
