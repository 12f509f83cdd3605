"""Iterative deepening, for games too big to solve: look ever further ahead, and guess there."""

from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from itertools import count
from math import inf
from operator import ne
from typing import Generic, NamedTuple

from statespace.core.budget import Budget
from statespace.core.model import Model
from statespace.core.protocols import G, Move
from statespace.core.values import window_after, worth
from statespace.engines.support.recursion import Call, trampoline


class Guess(NamedTuple):
    """The move that looks best `depth` moves ahead, and the value that it seems to have."""

    move: Move
    estimate: float
    depth: int


def deepen(model: Model[G], start: G, moves: Sequence[Move], budget: Budget) -> Iterator[Guess]:
    """Yield the best of `moves` at depth 1, 2, 3, ..., until a search needs no guess.

    At the depth limit it asks the state's `evaluate()`. In a tie, the move that was best at the
    depth before is kept, which leads to the quickest win and the slowest loss.
    """
    search = _Lookahead(model, budget)
    for depth in count(1):
        search.guessed = False
        estimate = trampoline(search.best_of(start, moves, depth, -inf, inf))
        yield Guess(search.best_moves[search.identity(start)], estimate, depth)
        if not search.guessed:
            return


class _Lookahead(Generic[G]):
    """Alpha-beta to a fixed depth, trying first the move that was best the last time."""

    def __init__(self, model: Model[G], budget: Budget) -> None:
        self._model, self._budget = model, budget
        self.identity = model.identity(up_to_symmetry=False)
        self.best_moves: dict[Hashable, Move] = {}
        self.guessed = False

    def value(self, state: G, depth: int, alpha: float, beta: float) -> Call[float]:
        self._budget.tick()
        if not (moves := list(state.moves())):
            return self._model.final_value(state)
        if depth == 0:
            self.guessed = True
            evaluate = self._model.like(state).evaluate
            return float(evaluate(state)) if evaluate else 0.0
        return (yield from self.best_of(state, moves, depth, alpha, beta))

    def best_of(
        self, state: G, moves: Sequence[Move], depth: int, alpha: float, beta: float
    ) -> Call[float]:
        """The value of the best of these moves, which is noted in `best_moves`."""
        key, best = self.identity(state), -inf
        for move in sorted(moves, key=partial(ne, self.best_moves.get(key))):
            points, again = self._model.outcome(state, move)
            window = window_after(max(alpha, best), beta, points, again)
            rest = yield self.value(state.apply(move), depth - 1, *window)
            if (value := worth(points, again, rest)) > best or best == -inf:
                best, choice = value, move
            if best >= beta:
                break
        self.best_moves[key] = choice
        return best
