"""Iterative deepening, for games too big to solve: look ever further ahead, and guess there."""

from collections.abc import Iterator, Sequence
from itertools import count
from math import inf
from typing import Generic, NamedTuple

from statespace.core.budget import Budget
from statespace.core.identity import Identity, identity, is_same
from statespace.core.model import Model
from statespace.core.protocols import G, Move
from statespace.core.values import window_after, worth
from statespace.engines.support.recursion import Call, unwind


class Guess(NamedTuple):
    """The move that looks best `depth` moves ahead, and the value that it seems to have."""

    move: Move
    estimate: float
    depth: int


def deepen(model: Model[G], start: G, moves: Sequence[Move], budget: Budget) -> Iterator[Guess]:
    """Yield the best of `moves` at depth 1, 2, 3, ..., until a search needs no guess.

    Where it stops, it asks the state's `evaluate()`. The earlier choice wins a tie, which makes
    for the quickest win and the longest resistance.
    """
    search = _Lookahead(model, budget)
    for depth in count(1):
        search.guessed = False
        estimate = unwind(search.among(start, moves, depth, -inf, inf))
        yield Guess(search.favourites[identity(start)], estimate, depth)
        if not search.guessed:
            return


class _Lookahead(Generic[G]):
    """Alpha-beta to a fixed depth, trying first the move that was best the last time."""

    def __init__(self, model: Model[G], budget: Budget) -> None:
        self._model, self._budget = model, budget
        self.favourites: dict[Identity, Move] = {}
        self.guessed = False

    def value(self, state: G, depth: int, alpha: float, beta: float) -> Call[float]:
        self._budget.tick()
        if not (moves := list(state.moves())):
            return self._model.final_value(state)
        if depth == 0:
            self.guessed = True
            evaluate = self._model.like(state).evaluate
            return float(evaluate(state)) if evaluate else 0.0
        return (yield from self.among(state, moves, depth, alpha, beta))

    def among(
        self, state: G, moves: Sequence[Move], depth: int, alpha: float, beta: float
    ) -> Call[float]:
        favourite, best = self.favourites.get(identity(state)), -inf
        for move in sorted(moves, key=lambda move: not is_same(move, favourite)):
            points, again = state.score(move)
            window = window_after(max(alpha, best), beta, points, again)
            rest = yield self.value(state.apply(move), depth - 1, *window)
            if (value := worth(points, again, rest)) > best or best == -inf:
                best, choice = value, move
            if best >= beta:
                break
        self.favourites[identity(state)] = choice
        return best
