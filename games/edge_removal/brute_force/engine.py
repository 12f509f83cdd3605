"""Brute force as an engine: Python makes the first few moves, and compiled code all the rest."""

from math import factorial
from typing import NamedTuple

import numpy as np
from more_itertools import nth

from games.edge_removal.brute_force.search import CHOICES, Representation, search_in
from games.edge_removal.edge import OnGraph
from statespace import Budget, Move, Stopped
from statespace.native import Bounds, Oracle, compiled, target_after

MOST_EDGES = 9  # in one compiled search, which cannot be stopped
MOST_STEPS = 10**9  # in one, if each order of the edges read a whole matrix
LONGEST_GAME = 500  # edges; Python's stack is no deeper


class Finding(NamedTuple):
    """A value, and the best line as `search_in` writes it."""

    value: int
    line: int


class CompiledBruteForce(Oracle[OnGraph]):
    """It runs on one thread, and visits exactly the states that the plain brute force does.

    The search never consults earlier results. They are kept only so that the line and the values
    of the first moves can be reported without walking the tree again.
    """

    name = "native-brute-force"

    def __init__(self, start: OnGraph, form: Representation, budget: Budget) -> None:
        self._budget, self._order = budget, start.board.order
        self._zeros = np.zeros(form.words(self._order), np.int64)
        example = self._zeros, self._order, np.zeros((0, 2), np.int64)
        self._kernel = compiled(search_in(form), example, budget)
        brief = (m for m in range(MOST_EDGES + 1) if factorial(m) * self._order**2 <= MOST_STEPS)
        self._compiled_edges = max(brief, default=0)
        self._found: dict[OnGraph, Finding] = {}

    def probe(self, state: OnGraph, target: int) -> Bounds:
        if state not in self._found:
            self._found[state] = self._search(state, first=True)
        return self.known(state)

    def known(self, state: OnGraph) -> Bounds:
        outcome = self._found.get(state)
        return Bounds(outcome.value, outcome.value) if outcome else Bounds()

    def choices(self, state: OnGraph) -> list[Move]:
        value, line = self._found[state]
        line, choice = divmod(line, CHOICES)
        if (move := nth(state.moves(), choice)) is None:
            return []
        points, again = state.score(move)
        rest = target_after(value + (not again), points, again)
        self._found[state.apply(move)] = Finding(rest, line)
        return [move]

    def _search(self, state: OnGraph, first: bool = False) -> Finding:
        edges = np.array(list(state.edges()), np.int64)
        if len(edges) > LONGEST_GAME:
            raise Stopped("size", "the game is too long for brute force; use minimax")
        if 0 < len(edges) <= self._compiled_edges and not first:
            value, visits, line = self._kernel(self._zeros, self._order, edges)
            self._budget.tick(visits)
            return Finding(value, line)
        self._budget.tick()
        best = None
        for choice, move in enumerate(state.moves()):
            rest = self._search(child := state.apply(move))
            value = Bounds(rest.value, rest.value).before(*state.score(move)).lower
            if best is None or value > best.value:
                best = Finding(value, rest.line * CHOICES + choice)
            if first:
                self._found[child] = rest
        return best or Finding(0, 0)
