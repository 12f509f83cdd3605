"""Mate search: can a player force the game to end, well enough, within so many moves?

The answer depends on the state, the claim and the depth, and not on the way to the state. So a
repetition is just another move, and cannot spoil the table. Endless play proves nothing here.
"""

from collections.abc import Hashable, Iterator
from math import inf
from typing import Generic, NamedTuple, Protocol, TypeVar

from statespace.core.budget import Budget
from statespace.core.model import Model
from statespace.core.promises import Contradiction
from statespace.core.protocols import G
from statespace.core.values import INFINITY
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


class _Vertex(Generic[G]):
    """A state, the children met so far, and for each claim the least and most depth it may need."""

    __slots__ = ("children", "depths", "limits", "moves", "state")

    def __init__(self, state: G, model: Model[G]) -> None:
        self.state, self.moves, self.limits = state, list(state.moves()), model.limits(state)
        self.children: list[tuple[_Vertex[G], tuple[int, bool]]] = []  # each with its score
        self.depths: dict[Claim, tuple[int, float]] = {}
        if not self.moves:
            self.limits = self.limits.meet((payoff := model.final_value(state), payoff))
            if self.limits.lower > self.limits.upper:
                raise Contradiction(state)


class MateSearch(Generic[G]):
    """It uses the game's `bounds` only to give up a claim, so its proofs do not rest on them."""

    def __init__(self, model: Model[G], budget: Budget) -> None:
        self._model, self._budget = model, budget
        self._identity = model.identity(up_to_symmetry=False)
        self._vertices: dict[Hashable, _Vertex[G]] = {}
        self.size = self.max_gain = 0

    def proves(self, state: G, claim: Claim, depth: int) -> bool:
        return trampoline(self._search(self._vertex(state), claim, depth))

    def _search(self, vertex: _Vertex[G], claim: Claim, depth: int) -> Call[bool]:
        self._budget.tick()
        is_attacker = claim.side == MOVER
        if claim.margin > (vertex.limits.upper if is_attacker else -vertex.limits.lower):
            return False
        if not (vertex.moves and depth):
            return not vertex.moves
        self.size += claim not in vertex.depths
        least, most = vertex.depths.setdefault(claim, (1, inf))
        if not least <= depth < most:
            return depth >= most

        children = self._children(vertex)
        if depth >= SORTING_DEPTH:  # a move that leaves few replies, such as a check, goes first
            children = iter(sorted(children, key=lambda child: len(child[0].moves)))
        holds = not is_attacker
        for child, score in children:
            if (yield self._search(child, claim.after(*score), depth - 1)) == is_attacker:
                holds = is_attacker  # one good attack is enough, and so is one good defence
                break
        least, most = vertex.depths[claim]  # a cycle may have led back here
        vertex.depths[claim] = (least, min(most, depth)) if holds else (max(least, depth + 1), most)
        return holds

    def _children(self, vertex: _Vertex[G]) -> Iterator[tuple[_Vertex[G], tuple[int, bool]]]:
        for at, move in enumerate(vertex.moves):
            if at == len(vertex.children):
                score = self._model.outcome(vertex.state, move)
                self.max_gain = INFINITY if score[0] else self.max_gain
                vertex.children.append((self._vertex(vertex.state.apply(move)), score))
            yield vertex.children[at]

    def _vertex(self, state: G) -> _Vertex[G]:
        if not (vertex := self._vertices.get(key := self._identity(state))):
            vertex = self._vertices[key] = _Vertex(state, self._model)
            self.max_gain = max(self.max_gain, -vertex.limits.lower, vertex.limits.upper)
        return vertex
