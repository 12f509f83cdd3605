"""The shortest route by breadth-first search."""

from collections import deque
from itertools import count

from statespace.core.budget import Budget
from statespace.core.model import Model
from statespace.core.protocols import P
from statespace.core.trace import UNWATCHED, Trace
from statespace.engines.support.routes import RouteSearch, path_to


def breadth_first(model: Model[P], budget: Budget, trace: Trace = UNWATCHED) -> RouteSearch[P]:
    """Find a route with the fewest moves. It keeps every state that it reaches."""
    if (start := model.start).solved():
        return [start]
    parents: dict[P, P | None] = {start: None}
    frontier = deque([start])
    for distance in count():
        if not frontier:
            break
        yield distance + 1
        for _ in range(len(frontier)):
            state = frontier.popleft()
            budget.tick()
            trace.expanded(state, distance, 0, len(frontier), frontier.__iter__)
            for child in map(state.apply, state.moves()):
                if child not in parents:
                    parents[child] = state
                    if child.solved():
                        return path_to(parents, child)
                    frontier.append(child)
    return None
