"""A*: always extend the route whose cost so far, plus its estimate, is least."""

from functools import partial
from heapq import heappop, heappush
from itertools import count
from math import inf

from statespace.core.budget import Budget
from statespace.core.model import Model
from statespace.core.protocols import P
from statespace.core.trace import UNWATCHED, Trace
from statespace.engines.support.routes import RouteSearch, SearchNode, next_in


def astar(model: Model[P], budget: Budget, trace: Trace = UNWATCHED) -> RouteSearch[P]:
    """Find a cheapest route, provided that the estimate is never too high.

    Without an estimate this is Dijkstra's algorithm. It keeps every state that it reaches.

    >>> from games import sliding
    >>> from statespace.engines.support.routes import finish
    >>> model = Model.of(sliding.start(start="1 2 5/3 4 0/6 7 8"))
    >>> len(finish(astar(model, Budget()))) - 1
    3
    """
    identity = model.identity(up_to_symmetry=False)
    root, estimate, serial = SearchNode(model.start), model.least_cost, count(1)
    reached = {identity(root.state): root}
    # Of two equal totals, the one with the greater cost so far goes first: it is nearer to a goal.
    frontier: list[tuple[float, float, int, SearchNode[P]]] = [(estimate(root.state), 0, 0, root)]
    waiting = partial(next_in, frontier)
    while frontier:
        total, _, _, node = heappop(frontier)
        if reached[identity(state := node.state)] is not node:
            continue  # a cheaper way here was found since
        yield total
        trace.expanded(state, node.cost, total - node.cost, len(frontier), waiting)
        if model.is_goal(state):
            return node.path()
        budget.tick()
        for move in state.moves():
            child, cost = state.apply(move), node.cost + model.price(state, move)
            known = reached.get(key := identity(child))
            if cost < (known.cost if known else inf):
                reached[key] = successor = SearchNode(child, node, cost)
                if (rest := estimate(child)) < inf:
                    heappush(frontier, (cost + rest, -cost, next(serial), successor))
                    trace.reached(child, cost, rest)
    return None
