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
from statespace.core.values import exceeds

FREE_MOVE = "routes cannot be listed: the move {move} is free."


def shortest_path_dag(model: Model[P], budget: Budget, cost: float) -> dict[Hashable, float]:
    """The cost from the start of each such state, by its `identity`. `cost` is that of a route.

    The estimate must never be too high, or routes are lost.
    """
    serial, start = count(1), identity(model.start)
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
        elif not exceeds(so_far + model.least_cost(state), cost, cost):
            budget.tick()
            for move in state.moves():
                if not exceeds(price := model.price(state, move), 0, cost):
                    raise InputError(FREE_MOVE.format(move=move))
                if exceeds(total := so_far + price, cost, cost):
                    continue
                known = spent.get(reached := identity(child := state.apply(move)))
                if known is None or exceeds(known, total, cost):
                    spent[reached], parents[reached] = total, [key]
                    heappush(frontier, (total, next(serial), child))
                elif not exceeds(total, known, cost):
                    parents[reached].append(key)
    dag: dict[Hashable, float] = {}
    while goals:
        if (key := goals.pop()) not in dag:
            dag[key] = spent[key]
            goals += parents[key]
    return dag
