"""Breadth-first search: all states one move away, then all two moves away, until a goal."""

from collections import deque
from collections.abc import Iterator

from statespace.core.budget import Budget
from statespace.core.model import Model
from statespace.core.protocols import P
from statespace.core.trace import UNWATCHED, Trace
from statespace.engines.support.routes import RouteSearch, SearchNode


def breadth_first(model: Model[P], budget: Budget, trace: Trace = UNWATCHED) -> RouteSearch[P]:
    """Find a route with the fewest moves. It keeps every state that it reaches.

    >>> from games import sliding
    >>> from statespace.engines.support.routes import finish
    >>> model = Model.of(sliding.start(start="1 2 5/3 4 0/6 7 8"))
    >>> len(finish(breadth_first(model, Budget()))) - 1
    3
    """
    if model.is_goal(start := model.start):
        return [start]
    identity = model.identity(up_to_symmetry=False)
    reached, frontier = {identity(start)}, deque([SearchNode(start)])

    def waiting() -> Iterator[P]:
        return (node.state for node in frontier)

    while frontier:
        yield (distance := frontier[0].cost + 1)
        for _ in range(len(frontier)):
            node = frontier.popleft()
            budget.tick()
            trace.expanded(node.state, node.cost, 0, len(frontier), waiting)
            for child in map(node.state.apply, node.state.moves()):
                if (key := identity(child)) not in reached:
                    reached.add(key)
                    frontier.append(SearchNode(child, node, distance))
                    trace.reached(child, distance, 0)
                    if model.is_goal(child):
                        return frontier[-1].path()
    return None
