"""IDA*: depth-first search within a bound on the cost, which is raised until a goal is in reach."""

from collections.abc import Hashable
from math import inf

from statespace.core.budget import Budget
from statespace.core.model import Model
from statespace.core.protocols import P
from statespace.core.trace import UNWATCHED, Trace
from statespace.engines.support.recursion import Call, unwind
from statespace.engines.support.routes import RouteSearch


def idastar(model: Model[P], budget: Budget, trace: Trace = UNWATCHED) -> RouteSearch[P]:
    """Find a cheapest route, provided that the estimate is never too high.

    It keeps only the current path, and pays for that by visiting states again.
    """
    start, cost, estimate = model.start, model.price, model.least_cost
    identity = model.identity(up_to_symmetry=False)
    path: dict[Hashable, P] = {}

    def search(state: P, spent: float) -> Call[float | None]:
        """None if `path` now ends in a goal; else the least total that was past the bound."""
        if (total := spent + estimate(state)) > bound:
            return total
        budget.tick()
        trace.expanded(state, spent, total - spent, 0, tuple, bound=bound)
        path[identity(state)], least = state, inf
        if state.solved():
            return None
        for move in state.moves():
            if identity(child := state.apply(move)) not in path:
                if (past := (yield search(child, spent + cost(state, move)))) is None:
                    return None
                least = min(least, past)
        path.popitem()
        return least

    bound = estimate(start)
    while bound < inf:
        yield bound
        if (past := unwind(search(start, 0))) is None:
            return list(path.values())
        bound = past
    return None
