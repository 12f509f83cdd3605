"""Bidirectional search: from the start and from the goals, until the two meet."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import Generic

from statespace.core.budget import Budget
from statespace.core.model import Model
from statespace.core.protocols import P
from statespace.core.trace import UNWATCHED, Trace
from statespace.engines.support.routes import RouteSearch, SearchNode, next_in


def bidirectional(model: Model[P], budget: Budget, trace: Trace = UNWATCHED) -> RouteSearch[P]:
    """Find a cheapest route, provided that `goals()` lists every goal.

    The search from the goals needs `predecessors()`, or else moves that can all be taken back.

    >>> from games import sliding
    >>> from statespace.engines.support.routes import finish
    >>> model = Model.of(sliding.start(start="1 2 5/3 4 0/6 7 8"))
    >>> len(finish(bidirectional(model, Budget()))) - 1
    3
    """
    assert model.goals
    identity = model.identity(up_to_symmetry=False)

    def parents_of(state: P) -> Iterable[P]:
        listed = model.like(state).predecessors or model.predecessors
        return listed(state) if listed else map(state.apply, state.moves())

    def forwards(state: P) -> Iterator[tuple[P, float]]:
        return ((state.apply(move), model.price(state, move)) for move in state.moves())

    def backwards(state: P) -> Iterator[tuple[P, float]]:
        for parent in parents_of(state):  # a move and its reverse may differ in cost
            for move in parent.moves():
                if (child := parent.apply(move)) == state and identity(child) == identity(state):
                    yield parent, model.price(parent, move)

    ahead = _HalfSearch([model.start], forwards, identity, is_backward=False)
    behind = _HalfSearch(model.goals(model.start), backwards, identity, is_backward=True)
    if identity(model.start) in behind.reached:
        return [model.start]
    best, meeting = inf, None
    # Any route not seen yet must cross both frontiers.
    while (lower := ahead.radius + behind.radius) < best:
        yield lower
        budget.tick()
        is_ahead = len(ahead.frontier) <= len(behind.frontier)
        side, other = (ahead, behind) if is_ahead else (behind, ahead)
        for node in side.advance(trace):
            if (met := other.reached.get(identity(node.state))) and node.cost + met.cost < best:
                best, meeting = node.cost + met.cost, identity(node.state)
    if meeting is None:
        return None
    return ahead.reached[meeting].path() + behind.reached[meeting].path()[-2::-1]


class _HalfSearch(Generic[P]):
    """Dijkstra's algorithm from one end, a state at a time."""

    def __init__(
        self,
        roots: Iterable[P],
        steps: Callable[[P], Iterable[tuple[P, float]]],
        identity: Callable[[P], Hashable],
        is_backward: bool,
    ) -> None:
        self._steps, self._is_backward, self._serial = steps, is_backward, count()
        self._identity = identity
        self.reached = {identity(root): SearchNode(root) for root in roots}
        self.frontier = [(node.cost, next(self._serial), node) for node in self.reached.values()]

    @property
    def radius(self) -> float:
        """All states nearer than this have been expanded."""
        return self.frontier[0][0] if self.frontier else inf

    def advance(self, trace: Trace) -> Iterator[SearchNode[P]]:
        """Expand the nearest state, and yield those to which it gives a cheaper way."""
        reached, frontier, identity = self.reached, self.frontier, self._identity
        _, _, node = heappop(frontier)
        if reached[identity(node.state)] is not node:
            return  # a cheaper way here was found since
        waiting = partial(next_in, frontier)
        trace.expanded(node.state, node.cost, 0, len(frontier), waiting, backward=self._is_backward)
        for state, step in self._steps(node.state):
            known, cost = reached.get(key := identity(state)), node.cost + step
            if cost < (known.cost if known else inf):
                reached[key] = successor = SearchNode(state, node, cost)
                heappush(frontier, (cost, next(self._serial), successor))
                trace.reached(state, cost, 0)
                yield successor
