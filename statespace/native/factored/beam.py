"""The states of a puzzle in factored form, for beam search, with a derived estimate."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from statespace.compiler.analysis.factored import BLOCKED, FactoredPuzzle, Facts
from statespace.core.arrays import WordArray
from statespace.core.budget import Budget
from statespace.engines.beam_search import WEIGHT, BeamSpace, Child
from statespace.engines.support.routes import SearchNode
from statespace.native.factored.databases import NO_WAY, GrowingDatabases
from statespace.native.factored.tokens import Tokens

FACTS_AT_ONCE = 1 << 20  # in the children of the parents that are expanded together
WORK_FOR_A_CHILD = 200  # in the time that building a table takes to follow one operator
LEAST_WORK = 20_000_000


class FactoredBeam:
    """A state is the bytes of its facts, in order. NumPy estimates a whole layer's children.

    Until a goal is met, the pattern databases grow whenever the search has cost more than they.
    """

    def __init__(self, puzzle: FactoredPuzzle, budget: Budget) -> None:
        self.puzzle, self._budget = puzzle, budget
        self._tokens, self._work, self._has_met_goal = Tokens(puzzle), 0, False
        self._databases = GrowingDatabases(self._tokens, budget)
        self._price: float = LEAST_WORK  # the work at which it is next asked to grow
        self._allows = np.ascontiguousarray(puzzle.step.T != BLOCKED)
        self._costs = np.array([operator.cost for operator in puzzle.operators])

    def space(self, start: Facts) -> BeamSpace[bytes]:
        return BeamSpace(start.tobytes(), self._children, self._is_goal, bytes)

    def least_cost(self, start: Facts) -> int | None:
        """None if no goal can be reached."""
        least = int(self._estimate(start[None])[0])
        return least if least < NO_WAY else None

    def state(self, facts: bytes) -> Any:
        return self.puzzle.codec.decode(self.puzzle.values_of(np.frombuffer(facts, np.int32)))

    def _estimate(self, facts: Facts) -> WordArray:
        self._work += WORK_FOR_A_CHILD * len(facts)
        if self._work > self._price and not self._has_met_goal:
            self._databases.grow(self._work)
            self._price = self._databases.next_price
        return self._databases.best.estimate(self._tokens.of_facts(facts)) * self._tokens.unit

    def _is_goal(self, facts: bytes) -> bool:
        is_goal = bool(self.puzzle.in_goal[:, np.frombuffer(facts, np.int32)].all(axis=1).any())
        self._has_met_goal |= is_goal
        return is_goal

    def _children(self, layer: Sequence[SearchNode[bytes]]) -> Iterator[Child[bytes]]:
        step, found = self.puzzle.step, []
        rows = np.frombuffer(b"".join(node.state for node in layer), np.int32)
        rows = rows.reshape(len(layer), -1)
        size = max(1, FACTS_AT_ONCE // (len(step) * rows.shape[1]))
        for first in range(0, len(rows), size):
            self._budget.tick(0)
            parents, operators = np.nonzero(self._allows[rows[first : first + size]].all(axis=1))
            children = step[operators[:, None], rows[parents + first]]
            found.append(np.stack([parents + first, operators, self._estimate(children)]))
        table = np.hstack(found)
        parents, operators, estimates = table[:, table[2] < NO_WAY]
        costs = np.array([node.cost for node in layer])[parents] + self._costs[operators]
        for at in np.argsort(costs + WEIGHT * estimates, kind="stable"):
            facts = np.sort(step[operators[at], rows[parents[at]]]).tobytes()
            yield SearchNode(facts, layer[parents[at]], int(costs[at])), int(estimates[at])
