"""Iterative deepening, for games too big to solve: look ever further ahead, and guess there."""

from collections.abc import Iterator, Sequence
from itertools import count
from math import inf
from typing import Any, Generic, NamedTuple

from statespace.core.budget import Budget
from statespace.core.protocols import G, payoff_of
from statespace.engines.minimax import Call, unwind


class Guess(NamedTuple):
    """The move that looks best `depth` moves ahead, and the value that it seems to have."""

    move: Any
    estimate: float
    depth: int


def deepen(start: G, moves: Sequence[Any], budget: Budget) -> Iterator[Guess]:
    """Yield the best of `moves` at depth 1, 2, 3, ..., until a search needs no guess.

    Where it stops, it asks the state's `evaluate()`. The earlier choice wins a tie, which makes
    for the quickest win and the longest resistance.
    """
    search = _Lookahead(start, budget)
    for depth in count(1):
        search.guessed = False
        estimate = unwind(search.among(start, moves, depth, -inf, inf))
        yield Guess(search.favourites[start], estimate, depth)
        if not search.guessed:
            return


class _Lookahead(Generic[G]):
    """Alpha-beta to a fixed depth, trying first the move that was best the last time."""

    def __init__(self, start: G, budget: Budget) -> None:
        self._budget, self._payoff = budget, payoff_of(start)
        self.favourites: dict[G, Any] = {}
        self.guessed = False

    def value(self, state: Any, depth: int, alpha: float, beta: float) -> Call[float]:
        self._budget.tick()
        if not (moves := list(state.moves())):
            return self._payoff(state)
        if depth == 0:
            self.guessed = True
            return float(state.evaluate())
        return (yield from self.among(state, moves, depth, alpha, beta))

    def among(
        self, state: G, moves: Sequence[Any], depth: int, alpha: float, beta: float
    ) -> Call[float]:
        favourite, best = self.favourites.get(state), -inf
        for move in sorted(moves, key=lambda move: move != favourite):
            points, again = state.score(move)
            child, floor = state.apply(move), max(alpha, best)
            window = (floor - points, beta - points) if again else (points - beta, points - floor)
            rest = yield self.value(child, depth - 1, *window)
            if (value := points + rest if again else points - rest) > best or best == -inf:
                best, choice = value, move
            if best >= beta:
                break
        self.favourites[state] = choice
        return best
