"""Mate search: can a player force the game to end, well enough, within so many moves?

The answer depends on the state, the claim and the depth, and not on the way to the state. So a
repetition is just another move, and cannot spoil the table. Endless play proves nothing here.
"""

from collections.abc import Generator, Hashable, Iterable, Iterator
from math import inf
from typing import Generic, NamedTuple, Protocol, TypeVar

from statespace.core.budget import Budget
from statespace.core.model import Model
from statespace.core.promises import false_bounds
from statespace.core.protocols import G, Move
from statespace.core.values import INFINITY, Bounds
from statespace.engines.support.recursion import Call, trampoline

S_contra = TypeVar("S_contra", contravariant=True)

MOVER, OPPONENT = 1, -1  # sides, as the signs by which they see a value
SORTING_DEPTH = 3  # with fewer moves left, sorting the children costs more than it saves


class Claim(NamedTuple):
    """That a side can force an end at which it is ahead by `margin` or more."""

    side: int
    margin: int

    def after(self, points: int, again: bool) -> "Claim":
        """The same claim in the state after a move with this score."""
        return Claim(self.side if again else -self.side, self.margin - self.side * points)


class MateProver(Protocol[S_contra]):
    @property
    def size(self) -> int:
        """The entries in its table."""

    @property
    def max_gain(self) -> int:
        """The most that anyone can win in a state that it has met; infinite once a move scores."""

    def proves(self, state: S_contra, claim: Claim, depth: int) -> bool: ...


class MateNode(Generic[G]):
    """A state, the children met so far, and for each claim the least and most depth it may need."""

    __slots__ = ("depths", "limits", "moves", "state", "successors")

    def __init__(self, state: G, model: Model[G]) -> None:
        self.state, self.moves, self.limits = state, list(state.moves()), model.limits(state)
        self.successors: list[Successor[G]] = []
        self.depths: dict[Claim, tuple[int, float]] = {}
        if not self.moves:
            if not self.limits.lower <= (payoff := model.final_value(state)) <= self.limits.upper:
                raise false_bounds(state, *self.limits, payoff)
            self.limits = Bounds(payoff, payoff)


Successor = tuple[Move, tuple[int, bool], MateNode[G]]  # a move, its score and its child


class MateSearch(Generic[G]):
    """It uses the game's `bounds` only to give up a claim, so its proofs do not rest on them."""

    def __init__(self, model: Model[G], budget: Budget) -> None:
        self._model, self._budget = model, budget
        self._identity = model.identity(up_to_symmetry=False)
        self._nodes: dict[Hashable, MateNode[G]] = {}
        self.size = self.max_gain = 0

    def proves(self, state: G, claim: Claim, depth: int) -> bool:
        return trampoline(self._search(self._node(state), claim, depth))

    def _search(self, node: MateNode[G], claim: Claim, depth: int) -> Call[bool]:
        self._budget.tick()
        is_attacker = claim.side == MOVER
        if claim.margin > (node.limits.upper if is_attacker else -node.limits.lower):
            return False
        if not (node.moves and depth):
            return not node.moves
        self.size += claim not in node.depths
        least, most = node.depths.setdefault(claim, (1, inf))
        if not least <= depth < most:
            return depth >= most

        successors: Iterable[Successor[G]] = self._successors(node)
        if depth >= SORTING_DEPTH:  # a move that leaves few replies, such as a check, goes first
            successors = sorted(successors, key=lambda successor: len(successor[2].moves))
        decisive = yield from self._decisive_move(node.state, successors, claim, depth - 1)
        holds = bool(decisive) == is_attacker
        least, most = node.depths[claim]  # a cycle may have led back here
        node.depths[claim] = (least, min(most, depth)) if holds else (max(least, depth + 1), most)
        return holds

    def _decisive_move(
        self, state: G, successors: Iterable[Successor[G]], claim: Claim, left: int
    ) -> Generator[Call[bool], bool, list[Move]]:
        """An attack that works within `left` more moves, or a defence that outlasts them."""
        for move, score, child in successors:
            if (yield self._search(child, claim.after(*score), left)) == (claim.side == MOVER):
                return [move]
        return []

    def _successors(self, node: MateNode[G]) -> Iterator[Successor[G]]:
        for at, move in enumerate(node.moves):
            if at == len(node.successors):
                score = self._model.outcome(node.state, move)
                self.max_gain = INFINITY if score[0] else self.max_gain
                node.successors.append((move, score, self._node(node.state.apply(move))))
            yield node.successors[at]

    def _node(self, state: G) -> MateNode[G]:
        if not (node := self._nodes.get(key := self._identity(state))):
            node = self._nodes[key] = MateNode(state, self._model)
            self.max_gain = max(self.max_gain, -node.limits.lower, node.limits.upper)
        return node
