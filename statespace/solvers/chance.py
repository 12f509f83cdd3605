"""Expected values, best moves and least expected costs, where chance has a say."""

from collections.abc import Callable
from math import inf, isinf
from typing import Any, Generic, TypeVar

from statespace.core.errors import Cycle, InputError, Stopped
from statespace.core.model import state_in
from statespace.core.protocols import Move, S
from statespace.core.results import Route, Solution
from statespace.core.trace import UNWATCHED
from statespace.core.values import middle
from statespace.engines.prospects import Forecaster, Prospect, terms
from statespace.solvers.plan.chance import CYCLIC_EXPECTATIONS, EXPECTATIONS
from statespace.solvers.plan.rows import Task
from statespace.solvers.plan.runner import Runner
from statespace.solvers.tablebase import Tablebase

T = TypeVar("T")


class ChanceSolver(Generic[S]):
    """Answers for `GameSolver` and `PuzzleSolver`, if the states have `odds`."""

    def __init__(self, task: Task, engine: str, table: Tablebase | None = None) -> None:
        if task.trace is not UNWATCHED:
            raise InputError("a search with odds cannot be traced.")
        names = ["auto", "native", *(row.name for row in EXPECTATIONS.rows(task))]
        if engine not in names:
            choices = ", ".join(names + ["mcts"] * task.model.two_players)
            raise InputError(f"no engine {engine!r} for a search with odds; choose from {choices}.")
        EXPECTATIONS.check(task, engine)
        self._task, self._budget, self._engine = task, task.budget, engine
        self._stages = list(EXPECTATIONS.stages(task, engine))
        self._runner = Runner[Forecaster[S]](self._stages[0].row.name)
        self._table = table if table and table.suits(task.model) else None

    def value(self, state: S) -> float:
        with self._budget.question():
            return _value(self._prospect(state_in(state)))

    def best(self, state: S) -> Any:
        state = state_in(state)
        with self._budget.question():
            return next(iter(self._ask(state, lambda engine: engine.choices(state))), None)

    def solve(self, state: S, *, each_move: bool = False) -> Solution:
        """No one line is the best, since chance picks some of the moves."""
        state, budget, model = state_in(state), self._budget, self._task.model
        prospect, best_move, win_chance = Prospect(), None, None
        move_values: dict[Move, float | None] = dict.fromkeys(state.moves() if each_move else ())
        with budget.question(), budget.attempt():
            prospect = self._prospect(state)
            best_move, value = self.best(state), _value(prospect)
            win_chance = (1 + value) / 2 if prospect.is_decisive else None
            for move in move_values:
                rest = self._prospect(state.apply(move))
                move_values[move] = _value(rest.before(*terms(model, state, move)))
        return Solution(
            lower=None if isinf(prospect.lower) else prospect.lower + 0,
            upper=None if isinf(prospect.upper) else prospect.upper + 0,
            best_move=best_move,
            win_chance=win_chance,
            move_values=move_values if each_move else None,
            **budget.effort(self._runner.name),
        )

    def route(self, state: S, quick: bool = False) -> Route[Any]:
        """A puzzle's least expected cost, and the move to make."""
        if quick:
            raise InputError("there is no quick method for a puzzle with odds.")
        state, budget = state_in(state), self._budget
        prospect, best_move, cost = Prospect(-inf, 0), None, None
        with budget.question(), budget.attempt():
            prospect = self._prospect(state)
            if prospect.upper > -inf:
                best_move, cost = self.best(state), 0 - _value(prospect)
        effort = budget.effort(self._runner.name)
        if prospect.upper == -inf:
            return Route(
                solvable=False, reason="no way of playing is sure to reach a goal", **effort
            )
        return Route(
            solvable=None if isinf(prospect.lower) else True,
            cost=cost,
            lower=0 - prospect.upper,
            upper=None if isinf(prospect.lower) else 0 - prospect.lower,
            best_move=best_move,
            optimal=cost is not None,
            **effort,
        )

    def _prospect(self, state: S) -> Prospect:
        return self._ask(state, lambda engine: engine.prospect(state))

    def _ask(self, state: S, ask: Callable[[Forecaster[S]], T]) -> T:
        if self._table and self._table.cells(state) is not None:
            self._runner.name = "tablebase"
            return self._table.forecast(self._task.model, ask)
        try:
            return self._runner.run(self._task, self._stages, ask)
        except Cycle:
            engine = "value-iteration" if self._engine == "expectiminimax" else "auto"
            self._stages = list(CYCLIC_EXPECTATIONS.stages(self._task, engine))
        return self._runner.run(self._task, self._stages, ask)


def _value(prospect: Prospect) -> float:
    if (value := middle(prospect.lower, prospect.upper)) is None:
        gap = prospect.upper - prospect.lower
        raise Stopped("size", f"the rounding of floats keeps the bounds {gap:.1g} apart")
    return value
