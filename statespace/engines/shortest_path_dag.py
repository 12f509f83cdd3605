"""The shortest-path DAG: the states that lie on some cheapest route to a goal.

Dijkstra's algorithm keeps all the parents that reach a state most cheaply. Following those back
from the goals gives the DAG.
"""

from collections.abc import Hashable
from heapq import heappop, heappush
from itertools import count

from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.identity import identity
from statespace.core.model import Model
from statespace.core.protocols import P
from statespace.engines.route_count import SLACK


def slack_for(cost: float) -> float:
    """Costs that differ by no more than this are sums of the same fractions."""
    return SLACK * cost if isinstance(cost, float) else 0


def shortest_path_dag(model: Model[P], budget: Budget, cost: float) -> dict[Hashable, float]:
    """The cost from the start of each such state, by its `identity`. `cost` is that of a route.

    The estimate must never be too high, or routes are lost.
    """
    slack, serial, start = slack_for(cost), count(1), identity(model.start)
    spent: dict[Hashable, float] = {start: 0}
    parents: dict[Hashable, list[Hashable]] = {start: []}
    frontier: list[tuple[float, int, P]] = [(0, 0, model.start)]
    goals: list[Hashable] = []
    while frontier:
        so_far, _, state = heappop(frontier)
        key: Hashable = identity(state)
        if so_far > spent[key]:
            continue  # a cheaper way here was found since
        if model.is_goal(state):
            goals.append(key)
        elif so_far + model.least_cost(state) <= cost + slack:
            budget.tick()
            for move in state.moves():
                if (price := model.price(state, move)) <= slack:
                    raise InputError(f"routes cannot be listed: the move {move} is free.")
                if (total := so_far + price) > cost + slack:
                    continue
                known = spent.get(reached := identity(child := state.apply(move)))
                if known is None or total < known - slack:
                    spent[reached], parents[reached] = total, [key]
                    heappush(frontier, (total, next(serial), child))
                elif total <= known + slack:
                    parents[reached].append(key)
    dag: dict[Hashable, float] = {}
    while goals:
        if (key := goals.pop()) not in dag:
            dag[key] = spent[key]
            goals += parents[key]
    return dag
