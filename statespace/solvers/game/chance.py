"""Expected values in a game with chance. No one line is the best, since chance picks some moves."""

from math import isinf

from statespace.core.move_mapping import by_move
from statespace.core.protocols import G, Move
from statespace.core.results import Solution
from statespace.engines.support.expected_values import ExpectedValue
from statespace.solvers.expectations import Expectations, value_of
from statespace.solvers.game.search import GameSearch
from statespace.solvers.plan.rows import Task
from statespace.solvers.tablebase import Tablebase


class ExpectedValueSearch(GameSearch[G]):
    def __init__(self, task: Task, engine: str, table: Tablebase | None) -> None:
        self._task, self._expected = task, Expectations[G](task, engine, table)
        self.assumes = self._expected.assumes

    def value(self, state: G) -> float:
        return value_of(self._expected.expected_value(state))

    def best(self, state: G) -> Move | None:
        return self._expected.best(state)

    def solve(self, state: G, line: bool, each_move: bool) -> Solution:
        expected, best_move, win_chance = ExpectedValue(), None, None
        moves, move_values = list(state.moves() if each_move else ()), list[float]()
        with self._task.budget.attempt():
            expected = self._expected.expected_value(state)
            best_move, value = self.best(state), value_of(expected)
            win_chance = (1 + value) / 2 if expected.is_decisive else None
            for move in moves:
                rest = self._expected.expected_value(state.apply(move))
                move_values.append(value_of(rest.before(*self._task.model.outcome(state, move))))
        if expected == ExpectedValue():
            expected = self._expected.known(state)
        return Solution(
            lower=None if isinf(expected.lower) else expected.lower + 0,  # never -0.0
            upper=None if isinf(expected.upper) else expected.upper + 0,
            best_move=best_move,
            win_chance=win_chance,
            move_values=by_move(moves, move_values) if each_move else None,
            assumes=self.assumes,
            **self._expected.effort(),
        )
