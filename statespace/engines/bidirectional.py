"""Bidirectional search: from the start and from the goals, until the two meet."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import Generic

from statespace.core.budget import Budget
from statespace.core.model import Model
from statespace.core.protocols import P
from statespace.core.trace import UNWATCHED, Trace
from statespace.engines.support.routes import RouteSearch, next_in, path_to


class _Side(Generic[P]):
    """Dijkstra's algorithm, a state at a time."""

    def __init__(self, roots: Iterable[P], steps: Callable[[P], Iterable[tuple[P, float]]]) -> None:
        self.parents: dict[P, P | None] = dict.fromkeys(roots)
        self.spent: dict[P, float] = dict.fromkeys(self.parents, 0)
        self._steps, self._serial = steps, count()
        self.frontier: list[tuple[float, int, P]] = [
            (0, next(self._serial), root) for root in self.parents
        ]

    @property
    def radius(self) -> float:
        """All states nearer than this have been expanded."""
        return self.frontier[0][0] if self.frontier else inf

    def advance(self, trace: Trace) -> Iterator[P]:
        """Expand the nearest state, and yield those to which it gives a cheaper way."""
        so_far, _, state = heappop(self.frontier)
        if so_far == self.spent[state]:
            trace.expanded(state, so_far, 0, len(self.frontier), partial(next_in, self.frontier))
            for other, cost in self._steps(state):
                if so_far + cost < self.spent.get(other, inf):
                    self.spent[other], self.parents[other] = so_far + cost, state
                    heappush(self.frontier, (so_far + cost, next(self._serial), other))
                    yield other


def bidirectional(model: Model[P], budget: Budget, trace: Trace = UNWATCHED) -> RouteSearch[P]:
    """Find a cheapest route. It needs `goals()`, and `predecessors()` or reversible moves."""
    assert model.goals
    start, cost = model.start, model.price

    def before(state: P) -> Iterable[P]:
        listed = model.like(state).predecessors or model.predecessors
        return listed(state) if listed else map(state.apply, state.moves())

    def forwards(state: P) -> Iterator[tuple[P, float]]:
        return ((state.apply(move), cost(state, move)) for move in state.moves())

    def backwards(state: P) -> Iterator[tuple[P, float]]:
        for parent in before(state):  # the way there need not cost what the way back does
            yield from ((parent, price) for child, price in forwards(parent) if child == state)

    ahead, behind = _Side([start], forwards), _Side(model.goals(start), backwards)
    best, meeting = (0.0, start) if start in behind.spent else (inf, None)
    # Any route not seen yet must cross both frontiers.
    while (lower := ahead.radius + behind.radius) < best:
        yield lower
        budget.tick()
        for state in min(ahead, behind, key=lambda side: len(side.frontier)).advance(trace):
            if (total := ahead.spent.get(state, inf) + behind.spent.get(state, inf)) < best:
                best, meeting = total, state
    if meeting is None:
        return None
    return path_to(ahead.parents, meeting) + path_to(behind.parents, meeting)[-2::-1]
