"""Minimax with alpha-beta pruning and a transposition table."""

from collections.abc import Generator
from typing import Any, Generic, TypeVar

from statespace.core.budget import Budget
from statespace.core.protocols import G, ability, payoff_of
from statespace.engines.oracle import INFINITY, Bounds, Cycle, Oracle

T = TypeVar("T")
Call = Generator[Any, T, T]


def unwind(call: Call[T]) -> T:
    """Run a recursion written with `yield` before each inner call, free of the recursion limit."""
    stack = [call]
    result: Any = None
    while stack:
        try:
            stack.append(stack[-1].send(result))
            result = None
        except StopIteration as end:
            stack.pop()
            result = end.value
    return result  # type: ignore[no-any-return]


class Minimax(Oracle[G], Generic[G]):
    """Alpha-beta search. Its table holds a lower and an upper bound for each state."""

    name = "minimax"

    def __init__(self, start: G, budget: Budget) -> None:
        self._budget = budget
        self._payoff = payoff_of(start)
        self._bounds = ability(start, "bounds")
        self._table: dict[G, Bounds] = {}
        self._path: set[G] = set()

    def probe(self, state: G, target: int) -> Bounds:
        self._path.clear()
        unwind(self._search(state, target - 1, target))
        return self.known(state)

    def known(self, state: G) -> Bounds:
        return self._table.get(state) or Bounds(*self._bounds(state) if self._bounds else ())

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
            child, floor = state.apply(move), max(alpha, best)
            if again:
                value = points + (yield self._search(child, floor - points, beta - points))
            else:
                value = points - (yield self._search(child, points - beta, points - floor))
            best = max(best, value)
            if best >= beta:
                break  # the opponent has something better earlier on, so this is never reached

        self._path.remove(state)
        if best == -INFINITY:
            lower = upper = best = self._payoff(state)
        self._table[state] = Bounds(best if best > alpha else lower, best if best < beta else upper)
        return best
