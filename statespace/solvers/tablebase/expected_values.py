"""Read expected values from the tablebase of a game or puzzle of chance.

Its columns are `lower`, `upper` and `decisive`; `numbers`, which tell the rows
apart; and `best`: twice the number of the state after the best move, plus 1 if the turn passes.
"""

from collections.abc import Callable
from math import isclose

from statespace.core.model import Model
from statespace.core.protocols import Move, S
from statespace.engines.support.expected_values import (
    Branch,
    ExpectedValue,
    StochasticSolver,
    branches,
    ending,
)
from statespace.engines.support.tablebase_entries import Fate
from statespace.engines.value_iteration import move_along
from statespace.solvers.tablebase.agreement import Agreement, Disagreement

Cells = Callable[..., list[float] | None]  # those of a state, in the columns that are named

SLACK = 1e-8  # between a stored value and the one that follows from its children's


class StoredExpectedValues(StochasticSolver[S], Agreement[S]):
    name = "tablebase"

    def __init__(self, model: Model[S], cells: Cells) -> None:
        self._model, self._cells = model, cells

    def prospect(self, state: S) -> ExpectedValue:
        lower, upper, is_decisive = self._read(state, "lower", "upper", "decisive")
        return ExpectedValue(lower, upper, bool(is_decisive))

    def choices(self, state: S) -> list[Move]:
        self.check(state)
        [link] = self._read(state, "best")
        return move_along(self._model, state, link, lambda child: self._read(child, "numbers")[0])

    def check(self, state: S) -> list[tuple[Fate, S]]:
        def worth(way: Branch[S]) -> float:
            return self.prospect(way.child).before(way.points, way.again).lower

        ways = sorted(branches(self._model, state), key=worth, reverse=True)
        if ways and ways[0].odds:
            due = sum(way.odds * worth(way) for way in ways)
        else:
            due = worth(ways[0]) if ways else ending(self._model, state)
        lower, upper, _ = self.prospect(state)
        if not (lower <= due <= upper or isclose(due, lower, rel_tol=SLACK, abs_tol=SLACK)):
            raise Disagreement(state, "what it stores does not follow from the rules")
        return [(Fate(worth(way), 0), way.child) for way in ways]

    def _read(self, state: S, *names: str) -> list[float]:
        if (cells := self._cells(state, *names)) is None:
            raise Disagreement(state, "the rules reach a position that it lacks")
        return cells
