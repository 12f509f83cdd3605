"""Give each stage of a plan its allowance, and hand over when that is spent or it cannot go on."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from math import inf
from typing import Generic, TypeVar

from statespace.core.errors import NotCompiled, Stopped
from statespace.core.notes import note
from statespace.solvers.plan.rows import Stage, Task, load_numba

E = TypeVar("E")
T = TypeVar("T")


class Runner(Generic[E]):
    """`engine` is the one at work, and `name` that of its row. It is kept between questions."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.engine: E | None = None
        self._built_for: Hashable = None
        self._spent: Counter[Hashable] = Counter()
        self._compiles = True

    def run(self, task: Task, stages: Iterable[Stage[E]], ask: Callable[[E], T]) -> T:
        """The answer of the first engine that finds one within its allowance."""
        budget = task.budget
        for stage in stages:
            account, before = (stage.row.name, stage.account), budget.visited
            allowance = max(stage.visits - self._spent[account], stage.least_visits)
            if allowance <= 0 or (stage.row.is_native and not self._compiles):
                continue
            try:
                with budget.trial(visits=allowance):
                    return ask(self._engine_for(stage, task))
            except NotCompiled as problem:
                note(f"The packed rules do not compile, in {problem}. Carrying on in Python.")
                self._compiles = False
            except Stopped as stop:
                if not (stop.reason == "memory" and stage.has_frugal_heir):
                    raise
            finally:
                if stage.visits < inf:
                    self._spent[account] += budget.visited - before
        raise AssertionError("the last stage of a plan has no allowance to run out of")

    def _engine_for(self, stage: Stage[E], task: Task) -> E:
        self.name = stage.row.name
        if self.engine is None or self._built_for != (self.name, stage.account):
            self.engine = None  # two engines may not fit at once
            if stage.row.is_native:
                load_numba(task.budget)
            self.engine, self._built_for = stage.row.build(task), (self.name, stage.account)
        return self.engine
