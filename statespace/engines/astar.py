"""A*: always extend the route whose cost so far, plus its estimate, is least."""

from functools import partial
from heapq import heappop, heappush
from itertools import count
from math import inf

from statespace.core.budget import Budget
from statespace.core.model import Model
from statespace.core.protocols import P
from statespace.core.trace import UNWATCHED, Trace
from statespace.engines.support.routes import RouteSearch, next_in, path_to


def astar(model: Model[P], budget: Budget, trace: Trace = UNWATCHED) -> RouteSearch[P]:
    """Find a cheapest route. An estimate that is too high may make it miss one.

    Without an estimate this is Dijkstra's algorithm. It keeps every state that it reaches.
    """
    start, cost, estimate, serial = model.start, model.price, model.least_cost, count(1)
    spent: dict[P, float] = {start: 0}
    parents: dict[P, P | None] = {start: None}
    # Of equal totals the farthest goes first, since it is the nearest to a goal.
    frontier: list[tuple[float, float, int, P]] = [(estimate(start), 0, 0, start)]
    waiting = partial(next_in, frontier)
    while frontier:
        total, negated, _, state = heappop(frontier)
        if -negated > spent[state]:
            continue  # a cheaper way here was found since
        yield total
        trace.expanded(state, -negated, total + negated, len(frontier), waiting)
        if state.solved():
            return path_to(parents, state)
        budget.tick()
        for move in state.moves():
            child, so_far = state.apply(move), spent[state] + cost(state, move)
            if so_far < spent.get(child, inf):
                spent[child], parents[child] = so_far, state
                if (rest := estimate(child)) < inf:
                    heappush(frontier, (so_far + rest, -so_far, next(serial), child))
    return None
