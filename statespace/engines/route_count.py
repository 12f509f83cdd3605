"""How many cheapest routes there are: a state is reached in as many ways as its parents are."""

from collections import Counter, defaultdict

from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.model import Model
from statespace.core.protocols import P

SLACK = 1e-9  # costs that differ by less than this share are sums of the same fractions


def count_routes(model: Model[P], budget: Budget, cost: float) -> int:
    """The number of sequences of moves that reach a goal for `cost`, which is the least.

    Two moves to one state make two routes. An estimate that is too high may lose some.
    """
    waiting: defaultdict[float, Counter[P]] = defaultdict(Counter, {0: Counter([model.start])})
    reached: set[P] = set()
    routes, slack = 0, SLACK * cost if isinstance(cost, float) else 0
    while waiting:
        so_far, layer = min(waiting), Counter[P]()
        for alike in [spent for spent in waiting if spent <= so_far + slack]:
            layer.update(waiting.pop(alike))
        for state, ways in layer.items():
            if state in reached:
                continue
            reached.add(state)
            if state.solved():
                routes += ways
            elif so_far + model.least_cost(state) <= cost + slack:
                budget.tick()
                for move in state.moves():
                    if (price := model.price(state, move)) <= slack:
                        raise InputError(f"routes cannot be counted: the move {move} is free.")
                    if so_far + price <= cost + slack:
                        waiting[so_far + price][state.apply(move)] += ways
    return routes
