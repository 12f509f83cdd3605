"""Depth-to-mate search: the fastest win and the slowest loss.

It searches ever deeper among the moves that keep the value. That gives the distances of
retrograde analysis without visiting the whole game, so it suits a short win in a large game.
"""

from collections.abc import Callable, Hashable
from itertools import count
from math import inf
from typing import Generic

from statespace.core.budget import Budget
from statespace.core.errors import Cycle
from statespace.core.model import Model
from statespace.core.protocols import G, Move
from statespace.core.values import worth
from statespace.engines.support.recursion import Call, trampoline

SHALLOW = 5  # with no more moves left, trying a move is cheaper than asking what it is worth


class DepthToMate(Generic[G]):
    """`secures(state, move, value)` must say whether a move is worth at least that much."""

    def __init__(
        self, model: Model[G], budget: Budget, secures: Callable[[G, Move, int], bool]
    ) -> None:
        self._model, self._budget, self._secures = model, budget, secures
        self._identity = model.identity(up_to_symmetry=False)
        # For a state and its value: the least and the most that its distance can be.
        self._table: dict[tuple[Hashable, int], tuple[int, float]] = {}
        self._path: set[Hashable] = set()

    def has_met(self, state: G, value: int) -> bool:
        return (self._identity(state), value) in self._table

    def distance(self, state: G, value: int) -> int:
        """The moves to the end from a state that has this value."""
        return next(moves for moves in count() if self._ends_within(state, value, moves))

    def choices(self, state: G, value: int) -> list[Move]:
        """The first move that keeps both the value and the distance, or none at the end."""
        distance, is_winner = self.distance(state, value), value >= 0
        # After the move, `distance - 1` are left. For the loser, that means: not `distance - 2`.
        left = distance - 1 if is_winner else distance - 2
        self._path.clear()
        return trampoline(self._find(state, value, left)) if distance else []

    def _ends_within(self, state: G, value: int, moves: int) -> bool:
        self._path.clear()
        return trampoline(self._search(state, value, moves))

    def _search(self, state: G, value: int, moves: int) -> Call[bool]:
        """Whether the game ends within so many moves. It means nothing if the value is wrong."""
        self._budget.tick()
        key = self._identity(state)
        least, most = self._table.get((key, value), (0, inf))
        if not least <= moves < most:
            return moves >= least
        if key in self._path:
            raise Cycle
        if not any(True for _ in state.moves()):
            ends, moves = True, 0
        else:
            self._path.add(key)
            ends = moves > 0 and bool((yield self._find(state, value, moves - 1))) == (value >= 0)
            self._path.remove(key)
        self._table[key, value] = (least, moves) if ends else (moves + 1, most)
        return ends

    def _find(self, state: G, value: int, left: int) -> Call[list[Move]]:
        """A best move, if any, after which the game ends within `left` moves.

        For the loser it is the other way round: a move after which the game lasts longer.
        """
        for move in state.moves():
            if left < SHALLOW or self._secures(state, move, value):
                points, again = self._model.outcome(state, move)
                rest = worth(0, again, value - points)
                ends = bool((yield self._search(state.apply(move), rest, left)))
                if ends == (value >= 0) and self._secures(state, move, value):
                    return [move]
        return []
