"""Count shortest paths: a state is reached in as many ways as all its parents together."""

from collections import Counter, defaultdict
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
    """
    waiting = defaultdict[float, Counter[Identity]](Counter, {0: Counter([identity(model.start)])})
    reached: set[Identity] = set()
    routes = 0
    while waiting:
        so_far, layer = min(waiting), Counter[Identity]()
        for alike in [spent for spent in waiting if not exceeds(spent, so_far, cost)]:
            layer.update(waiting.pop(alike))
        for key, ways in layer.items():
            if key in reached:
                continue
            reached.add(key)
            state = cast(P, key[0])
            if state.solved():
                routes += ways
            elif not exceeds(so_far + model.least_cost(state), cost, cost):
                budget.tick()
                for move in state.moves():
                    if not exceeds(price := model.price(state, move), 0, cost):
                        raise InputError(f"routes cannot be counted: the move {move} is free.")
                    if not exceeds(so_far + price, cost, cost):
                        waiting[so_far + price][identity(state.apply(move))] += ways
    return routes
