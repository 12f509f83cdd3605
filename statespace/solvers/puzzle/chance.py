"""The least expected cost in a puzzle with chance, and the move to make."""

from math import inf, isinf
from typing import Generic

from statespace.core.errors import InputError
from statespace.core.protocols import P
from statespace.core.results import Route
from statespace.engines.support.expected_values import ExpectedValue
from statespace.solvers.expectations import Expectations, value_of
from statespace.solvers.plan.rows import Task
from statespace.solvers.tablebase import Tablebase

NO_SURE_WAY = "no way of playing is sure to reach a goal"


class ExpectedCostFinder(Generic[P]):
    """To the engines, a cost is a loss of points. `0 - loss` is never -0.0, as `-loss` can be."""

    def __init__(self, task: Task, engine: str, table: Tablebase | None) -> None:
        self._budget, self._expected = task.budget, Expectations[P](task, engine, table)

    def route(self, state: P, quick: bool, counts: bool) -> Route[P]:
        if counts:
            raise InputError("`count_routes` does not go with chance.")
        if quick:
            raise InputError("there is no quick method for a puzzle with odds.")
        expected, best_move, cost = ExpectedValue(), None, None
        with self._budget.attempt():
            expected = self._expected.expected_value(state)
            if expected.upper > -inf:
                best_move, cost = self._expected.best(state), 0 - value_of(expected)
        if expected == ExpectedValue():
            expected = self._expected.known(state)
        assumes, effort = self._expected.assumes, self._expected.effort()
        if expected.upper == -inf:
            return Route(solvable=False, reason=NO_SURE_WAY, assumes=assumes, **effort)
        return Route(
            solvable=None if isinf(expected.lower) else True,
            cost=cost,
            lower=max(0, 0 - expected.upper),
            upper=None if isinf(expected.lower) else 0 - expected.lower,
            best_move=best_move,
            optimal=cost is not None,
            assumes=assumes,
            **effort,
        )
