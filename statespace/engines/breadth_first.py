"""The shortest route by breadth-first search."""

from itertools import count

from statespace.core.budget import Budget
from statespace.core.model import Model
from statespace.core.protocols import P
from statespace.engines.routes import RouteSearch, trace


def breadth_first(model: Model[P], budget: Budget) -> RouteSearch[P]:
    """Find a route with the fewest moves. It keeps every state that it reaches."""
    if (start := model.start).solved():
        return [start]
    parents: dict[P, P | None] = {start: None}
    frontier = [start]
    for distance in count(1):
        yield distance
        previous, frontier = frontier, []
        for state in previous:
            budget.tick()
            for child in map(state.apply, state.moves()):
                if child not in parents:
                    parents[child] = state
                    if child.solved():
                        return trace(parents, child)
                    frontier.append(child)
        if not frontier:
            break
    return None
