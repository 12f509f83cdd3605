"""The least cost from each position of a line to a goal, without a long search for each."""

from math import inf
from typing import cast

from statespace import Budget, Move, PuzzleSolver, Stopped, state_graph
from statespace.core.identity import Identity, identity
from statespace.core.position import Playable, Position

FEW_SEARCHES = 16
MOST_STATES = 300_000


class RemainingCosts:
    """Asks the solver, until that has taken as many visits as there are states in all.

    From then on, one backward search through the whole graph answers every question. So a line
    with many mistakes in a small space takes linear time.
    """

    def __init__(self, solver: PuzzleSolver[Playable], start: Position, budget: Budget) -> None:
        self._solver, self._start, self._budget = solver, start, budget
        self._searched: dict[Identity, float | None] = {}
        self._all: dict[Identity, float | None] = {}
        self._next_try: float = 0  # the count of visits at which to try the whole graph

    def cost(self, state: Playable) -> float:
        """Infinite if no goal can be reached."""
        if (key := identity(state)) not in self._all and key not in self._searched:
            self._try_whole_graph()
            if key not in self._all:
                self._searched[key] = self._solver.value(state)
        cost = (self._all if key in self._all else self._searched)[key]
        return inf if cost is None else cost

    def best(self, position: Position) -> Move:
        state, price = position.state, position.model.price
        if identity(state) not in self._all or state.solved():
            move: Move = self._solver.best(state)
            return move
        return min(state.moves(), key=lambda m: price(state, m) + self.cost(state.apply(m)))

    def _try_whole_graph(self) -> None:
        visits = self._budget.visited
        if len(self._searched) < FEW_SEARCHES or visits <= self._next_try:
            return
        try:
            graph = state_graph(
                self._start.state,
                budget=self._budget,
                max_states=min(visits, MOST_STATES),
                up_to_symmetry=False,
            )
        except Stopped as stop:
            if stop.reason != "size":
                raise
            self._next_try = 2 * self._budget.visited if visits < MOST_STATES else inf
        else:
            self._all = {
                identity(node.state): cast(float | None, node.value) for node in graph.nodes
            }
            self._next_try = inf
