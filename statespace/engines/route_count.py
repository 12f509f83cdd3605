"""Count shortest paths: a state is reached in as many ways as all its parents together."""

from collections import Counter, defaultdict
from heapq import heappop, heappush
from typing import cast

from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.identity import Identity, identity
from statespace.core.model import Model
from statespace.core.protocols import P
from statespace.core.values import exceeds


def count_routes(model: Model[P], budget: Budget, cost: float) -> int:
    """The number of sequences of moves that reach a goal for `cost`, which is the least.

    Two moves to one state make two routes. The estimate must never be too high.

    >>> from games import sliding
    >>> count_routes(Model.of(sliding.start(start="3 2/1 0")), Budget(), cost=6)
    2
    """
    # For each cost so far: the states that wait at that cost, with the number of ways to each.
    frontier = defaultdict[float, Counter[Identity]](Counter, {0: Counter([identity(model.start)])})
    costs: list[float] = [0]  # the keys of the frontier, as a heap
    reached: set[Identity] = set()
    routes = 0
    while costs:
        so_far, layer = costs[0], Counter[Identity]()
        while costs and not exceeds(costs[0], so_far, cost):  # floats may differ by rounding
            layer.update(frontier.pop(heappop(costs)))
        for key, ways in layer.items():
            if key in reached:
                continue
            reached.add(key)
            if model.is_goal(state := cast(P, key[0])):
                routes += ways
            elif not exceeds(so_far + model.least_cost(state), cost, cost):
                budget.tick()
                for move in state.moves():
                    if not exceeds(price := model.price(state, move), 0, cost):
                        raise InputError(f"routes cannot be counted: the move {move} is free.")
                    if not exceeds(total := so_far + price, cost, cost):
                        if total not in frontier:
                            heappush(costs, total)
                        frontier[total][identity(state.apply(move))] += ways
    return routes
