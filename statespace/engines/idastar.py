"""IDA*: depth-first search within a bound on the cost, which is raised until a goal is in reach."""

from collections.abc import Hashable
from math import inf

from statespace.core.budget import Budget
from statespace.core.model import Model
from statespace.core.protocols import P
from statespace.core.trace import UNWATCHED, Trace
from statespace.engines.support.recursion import Call, trampoline
from statespace.engines.support.routes import RouteSearch


def idastar(model: Model[P], budget: Budget, trace: Trace = UNWATCHED) -> RouteSearch[P]:
    """Find a cheapest route, provided that the estimate is never too high.

    It keeps only the current path, and pays for that by visiting states again.

    >>> from games import sliding
    >>> from statespace.engines.support.routes import finish
    >>> model = Model.of(sliding.start(start="1 2 5/3 4 0/6 7 8"))
    >>> len(finish(idastar(model, Budget()))) - 1
    3
    """
    start, cost, estimate = model.start, model.price, model.least_cost
    identity = model.identity(up_to_symmetry=False)
    path: dict[Hashable, P] = {}

    def search(state: P, spent: float) -> Call[float | None]:
        """None if `path` now ends in a goal; else the least total that was beyond the bound."""
        if (total := spent + estimate(state)) > bound:
            return total
        budget.tick()
        trace.expanded(state, spent, total - spent, 0, tuple, bound=bound)
        path[identity(state)], least = state, inf
        if model.is_goal(state):
            return None
        for move in state.moves():
            if identity(child := state.apply(move)) not in path:
                if (beyond := (yield search(child, spent + cost(state, move)))) is None:
                    return None
                least = min(least, beyond)
        path.popitem()
        return least

    bound = estimate(start)
    while bound < inf:
        yield bound
        if (beyond := trampoline(search(start, 0))) is None:
            return list(path.values())
        bound = beyond
    return None
