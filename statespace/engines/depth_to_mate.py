"""Depth to mate: the fastest win and the slowest loss, in a game whose values can be had.

It is a mate search in which both players make only the moves that keep the value, so the loser
cannot gain time by losing more. That gives the distances of retrograde analysis without visiting
the whole game, and suits a short win in a large game.
"""

from collections.abc import Callable, Generator, Iterable

from statespace.core.budget import Budget
from statespace.core.errors import Cycle
from statespace.core.model import Model
from statespace.core.protocols import G, Move
from statespace.core.values import worth
from statespace.engines.mate_search import MOVER, OPPONENT, Claim, MateNode, MateSearch, Successor
from statespace.engines.support.recursion import Call, trampoline

SHALLOW = 5  # with fewer moves left, trying a move is cheaper than asking what it is worth


class DepthToMate(MateSearch[G]):
    """`secures(state, move, value)` must say whether a move is worth at least that much."""

    def __init__(
        self, model: Model[G], budget: Budget, secures: Callable[[G, Move, int], bool]
    ) -> None:
        super().__init__(model.without("bounds"), budget)
        self._secures = secures

    def has_met(self, state: G, value: int) -> bool:
        node = self._nodes.get(self._identity(state))
        return node is not None and _claim_of(value) in node.depths

    def distance(self, state: G, value: int) -> int:
        """The moves to the end from a state that has this value. `Cycle` if there is no end."""
        depth = 0
        while not self.proves(state, _claim_of(value), depth):
            if depth > self.size:  # a line that is longer than the table must go round
                raise Cycle
            depth += 1
        return depth

    def choices(self, state: G, value: int) -> list[Move]:
        """The first move that keeps both the value and the distance, or none at the end."""
        # After the move, `distance - 1` are left. For the loser, that means: not `distance - 2`.
        left = self.distance(state, value) - (1 if value >= 0 else 2)
        successors = self._successors(MateNode(state, self._model))  # in this state's own order
        return trampoline(self._decisive_move(state, successors, _claim_of(value), left))

    def _decisive_move(
        self, state: G, successors: Iterable[Successor[G]], claim: Claim, left: int
    ) -> Generator[Call[bool], bool, list[Move]]:
        value = claim.side * claim.margin
        for move, (points, again), child in successors:
            if left < SHALLOW or self._secures(state, move, value):
                rest = _claim_of(worth(0, again, value - points))
                ends = left >= 0 and (yield self._search(child, rest, left))
                if ends == (claim.side == MOVER) and self._secures(state, move, value):
                    return [move]
        return []


def _claim_of(value: int) -> Claim:
    """The side that stands to gain is the one that hurries. If neither does, the mover hurries."""
    return Claim(MOVER, value) if value >= 0 else Claim(OPPONENT, -value)
