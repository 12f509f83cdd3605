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
from statespace.engines.value_iteration import move_along
from statespace.solvers.tablebase.agreement import Disagreement

ReadCells = Callable[..., list[float] | None]  # those of a state, in the columns that are named

SLACK = 1e-8  # between a stored value and the one that follows from its children's


class StoredExpectedValues(StochasticSolver[S]):
    name = "tablebase"

    def __init__(self, model: Model[S], cells: ReadCells) -> None:
        self._model, self._cells = model, cells

    def expected_value(self, state: S) -> ExpectedValue:
        lower, upper, is_decisive = self._read(state, "lower", "upper", "decisive")
        return ExpectedValue(lower, upper, bool(is_decisive))

    def choices(self, state: S) -> list[Move]:
        self.check(state)
        return move_along(self._model, state, self._best_link(state), self._number)

    def check(self, state: S) -> None:
        """Raise `Disagreement` unless a state's value and best move follow from its children."""

        def worth(way: Branch[S]) -> float:
            return self.expected_value(way.child).before(way.points, way.again).lower

        ways = sorted(branches(self._model, state), key=worth, reverse=True)
        if ways and ways[0].odds:
            due = sum(way.odds * worth(way) for way in ways)
        elif ways:
            due, link = worth(ways[0]), self._best_link(state)
            best = [way for way in ways if 2 * self._number(way.child) + bool(way.again) == link]
            if not (best and _is_close(worth(best[0]), due)):
                raise Disagreement(state, "the move that it stores is not the best")
        else:
            due = ending(self._model, state)
        lower, upper, _ = self.expected_value(state)
        if not (lower <= due <= upper or _is_close(due, lower)):
            raise Disagreement(state, "what it stores does not follow from the rules")

    def _number(self, state: S) -> int:
        return int(self._read(state, "numbers")[0])

    def _best_link(self, state: S) -> int:
        """In a `SparseGraph` the last bit says the opposite: that the mover goes again."""
        return int(self._read(state, "best")[0]) ^ 1

    def _read(self, state: S, *names: str) -> list[float]:
        if (cells := self._cells(state, *names)) is None:
            raise Disagreement(state, "the rules reach a position that it lacks")
        return cells


def _is_close(one: float, other: float) -> bool:
    return isclose(one, other, rel_tol=SLACK, abs_tol=SLACK)
