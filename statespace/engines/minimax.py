"""Minimax with alpha-beta pruning and a transposition table."""

from statespace.core.budget import Budget
from statespace.core.errors import Cycle
from statespace.core.model import Model
from statespace.core.oracle import Oracle
from statespace.core.protocols import G
from statespace.core.values import INFINITY, Bounds, window_after, worth
from statespace.engines.recursion import Call, unwind


class Minimax(Oracle[G]):
    """Alpha-beta search. Its table holds a lower and an upper bound for each state."""

    name = "minimax"

    def __init__(self, model: Model[G], budget: Budget) -> None:
        self._budget = budget
        self._payoff = model.final_value
        self._limits = model.limits
        self._table: dict[G, Bounds] = {}
        self._path: set[G] = set()

    def probe(self, state: G, target: int) -> Bounds:
        self._path.clear()
        unwind(self._search(state, target - 1, target))
        return self.known(state)

    def known(self, state: G) -> Bounds:
        return self._table.get(state) or self._limits(state)

    def _search(self, state: G, alpha: int, beta: int) -> Call[int]:
        """The value if it is between `alpha` and `beta`; else a bound at or beyond one of them."""
        self._budget.tick()
        lower, upper = self.known(state)
        if lower >= beta or lower == upper:
            return lower
        if upper <= alpha:
            return upper
        if state in self._path:
            raise Cycle
        self._path.add(state)

        best = -INFINITY
        for move in state.moves():
            points, again = state.score(move)
            window = window_after(max(alpha, best), beta, points, again)
            rest = yield self._search(state.apply(move), *window)
            best = max(best, worth(points, again, rest))
            if best >= beta:
                break  # the opponent has something better earlier on, so this is never reached

        self._path.remove(state)
        if best == -INFINITY:
            lower = upper = best = self._payoff(state)
        self._table[state] = Bounds(best if best > alpha else lower, best if best < beta else upper)
        return best
