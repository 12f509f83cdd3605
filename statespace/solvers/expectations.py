"""Expected values and best moves where chance has a say, in games and puzzles alike."""

from collections.abc import Callable
from typing import Generic, TypeVar

from statespace.core.errors import Cycle, InputError, Stopped
from statespace.core.protocols import Move, S
from statespace.core.results import Effort
from statespace.core.trace import UNWATCHED
from statespace.core.values import middle
from statespace.engines.support.expected_values import ExpectedValue, StochasticSolver
from statespace.solvers.plan.chance import CYCLIC_EXPECTATIONS, EXPECTATIONS, SAMPLERS
from statespace.solvers.plan.rows import Task
from statespace.solvers.plan.runner import Runner
from statespace.solvers.tablebase import Tablebase

T = TypeVar("T")


class Expectations(Generic[S]):
    """Asks a tablebase first. Once a state returns, only value iteration can answer."""

    def __init__(self, task: Task, engine: str, table: Tablebase | None) -> None:
        if task.trace is not UNWATCHED:
            raise InputError("a search with odds cannot be traced.")
        EXPECTATIONS.check(task, engine, SAMPLERS if task.model.two_players else ())
        self._task, self._engine = task, engine
        self._stages = list(EXPECTATIONS.stages(task, engine))
        self._runner = Runner[StochasticSolver[S]](self._stages[0].row.name)
        self._table = table.suiting(task.model) if table else None
        self.assumes: set[str] = set()  # no engine here uses a promise, but a tablebase may have

    def expected_value(self, state: S) -> ExpectedValue:
        return self._ask(state, lambda engine: engine.expected_value(state))

    def known(self, state: S) -> ExpectedValue:
        """What a search that was stopped has proved."""
        return self._runner.engine.known(state) if self._runner.engine else ExpectedValue()

    def best(self, state: S) -> Move | None:
        return next(iter(self._ask(state, lambda engine: engine.choices(state))), None)

    def effort(self) -> Effort:
        return self._task.budget.effort(self._runner.name)

    def _ask(self, state: S, ask: Callable[[StochasticSolver[S]], T]) -> T:
        if self._table and self._table.cells(state) is not None:
            self._runner.name = "tablebase"
            self.assumes.update(self._table.assumes)
            return self._table.ask_expected(self._task.model, ask)
        if self._table:
            self._table.note_miss()
        try:
            return self._runner.run(self._task, self._stages, ask)
        except Cycle:
            self._stages = list(CYCLIC_EXPECTATIONS.stages_like(self._task, self._engine))
        return self._runner.run(self._task, self._stages, ask)


def value_of(expected: ExpectedValue) -> float:
    """Raises `Stopped` if the bounds have not met."""
    if (value := middle(expected.lower, expected.upper)) is None:
        gap = expected.upper - expected.lower
        raise Stopped("size", f"the rounding of floats keeps the bounds {gap:.1g} apart")
    return value
