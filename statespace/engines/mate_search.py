"""Mate search: iterative deepening for a forced win, as solvers of chess problems do it.

It is for games in which the players alternate, no move scores, and the end is worth 1, 0 or -1.
Cycles do it no harm, but it cannot prove a draw.
"""

from collections.abc import Iterator
from math import inf
from typing import Generic

from statespace.core.budget import Budget
from statespace.core.errors import Cycle
from statespace.core.model import Model
from statespace.core.protocols import G, Move
from statespace.engines.support.tablebase_entries import Fate, FateOracle

LEAST_DEPTH = 6  # before which slow growth means little
LEAST_GROWTH = 1.5  # of the states met, in two more moves; with less, it only goes round


class _Vertex(Generic[G]):
    """A state, the children met so far, and for a win and a loss the bounds on its distance."""

    __slots__ = ("children", "distances", "moves", "state")

    def __init__(self, state: G, model: Model[G]) -> None:
        self.state, self.moves = state, list(state.moves())
        self.children: list[_Vertex[G]] = []
        end = None if self.moves else model.final_value(state)
        self.distances = {
            value: (1, inf) if end is None else (0, 0) if end == value else (inf, inf)
            for value in (1, -1)
        }


class MateSearch(FateOracle[G]):
    """Raises `Cycle` once it meets few new states, since retrograde analysis is then the faster."""

    name = "mate-search"

    def __init__(self, model: Model[G], budget: Budget) -> None:
        super().__init__(model)
        self._budget, self._identity = budget, model.identity(up_to_symmetry=False)
        self._vertices: dict[object, _Vertex[G]] = {}
        self._deepest = LEAST_DEPTH

    def look_up(self, state: G) -> Fate | None:
        if not (vertex := self._vertices.get(self._identity(state))):
            return None
        if not vertex.moves:
            return Fate(self._model.final_value(state), 0)
        for value, (least, most) in vertex.distances.items():
            if least == most:
                return Fate(value, int(most))
        return None

    def decide(self, state: G) -> Fate:
        root, sizes = self._vertex(state), list[int]()
        while not (fate := self.look_up(state)):
            depth = len(sizes) + 1
            self._budget.report(f"Looking for a mate within {depth} half-moves")
            for value in 1, -1:
                self._ends_within(root, value, depth)
            sizes.append(len(self._vertices))
            is_past_known = (
                depth > self._deepest + 2
            )  # earlier questions have met the nearer states
            if is_past_known and sizes[-1] < LEAST_GROWTH * sizes[-3] and not self.look_up(state):
                raise Cycle
        self._deepest = max(self._deepest, len(sizes))
        return fate

    def choices(self, state: G) -> list[Move]:
        value, distance = self.look_up(state) or self.decide(state)
        vertex = self._vertex(state)
        for move, child in zip(vertex.moves, self._children(vertex), strict=True):
            if value > 0 and self._ends_within(child, -1, distance - 1):
                return [move]
            if value < 0 and not self._ends_within(child, 1, distance - 2):
                return [move]
        return []

    def _ends_within(self, vertex: _Vertex[G], value: int, depth: int) -> bool:
        """Whether the mover can force a win (1), or cannot escape a loss (-1), in so many moves."""
        least, most = vertex.distances[value]
        if not least <= depth < most:
            return depth >= most
        self._budget.tick()
        rest = (self._ends_within(child, -value, depth - 1) for child in self._children(vertex))
        ends = any(rest) if value > 0 else all(rest)
        least, most = vertex.distances[value]  # a cycle may have led back here
        vertex.distances[value] = (
            (least, min(most, depth)) if ends else (max(least, depth + 1), most)
        )
        return ends

    def _children(self, vertex: _Vertex[G]) -> Iterator[_Vertex[G]]:
        for at, move in enumerate(vertex.moves):
            if at == len(vertex.children):
                vertex.children.append(self._vertex(vertex.state.apply(move)))
            yield vertex.children[at]

    def _vertex(self, state: G) -> _Vertex[G]:
        if (key := self._identity(state)) not in self._vertices:
            self._vertices[key] = _Vertex(state, self._model)
        return self._vertices[key]
