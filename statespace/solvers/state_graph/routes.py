"""How far each state of a puzzle's graph is from a goal, and which moves lead there."""

from math import inf

from attrs import evolve

from statespace.core.budget import Budget
from statespace.core.promises import BrokenPromise
from statespace.core.protocols import P, S
from statespace.core.values import is_same_cost
from statespace.engines.dijkstra import costs_to_goals
from statespace.engines.support.expected_values import alike
from statespace.engines.support.graph import SparseGraph
from statespace.engines.support.tablebase_entries import NO_ROUTE, Fate
from statespace.solvers.puzzle import PuzzleSolver
from statespace.solvers.state_graph.records import Arrow, Exploration


def with_routes(drawn: Exploration[S], graph: SparseGraph, budget: Budget) -> Exploration[S]:
    """Values count only the routes within the graph. `lower` allows for those that leave it."""
    fates = costs_to_goals(graph, budget)

    def is_best(arrow: Arrow) -> bool:
        price, least = arrow.cost + fates[arrow.target].value, fates[arrow.source].value
        return price < inf and is_same_cost(price, least) and not drawn.nodes[arrow.source].goal

    if drawn.only:  # the line is a cheapest route
        lower, assumes = [0 if fate == NO_ROUTE else fate.value for fate in fates], drawn.assumes
    else:
        exits = _estimates(drawn, fates)
        lower = [fate.value for fate in (costs_to_goals(graph, budget, exits) if exits else fates)]
        assumes = drawn.assumes + ("estimate",) * any(exits.values())
    nodes = tuple(
        evolve(node, lower=least)
        if fate == NO_ROUTE
        else evolve(node, lower=least, value=fate.value, distance=fate.distance)
        for node, fate, least in zip(drawn.nodes, fates, lower, strict=True)
    )
    arrows = tuple(evolve(arrow, best=is_best(arrow)) for arrow in drawn.arrows)
    return evolve(drawn, nodes=nodes, arrows=arrows, assumes=assumes)


def _estimates(drawn: Exploration[S], fates: list[Fate]) -> dict[int, float]:
    """The least that a route can cost from each state with moves that leave the graph."""
    exits = [number for number, node in enumerate(drawn.nodes) if not node.whole]
    for node, (cost, _) in zip(drawn.nodes, fates, strict=True) if exits else ():
        if (guess := drawn.model.least_cost(node.state)) > cost and not alike(guess, cost):
            evidence = f"it is {guess} in the state {node.state}, where a goal is {cost} away"
            raise BrokenPromise("estimate", evidence)
    return {number: drawn.model.least_cost(drawn.nodes[number].state) for number in exits}


def with_true_costs(graph: Exploration[P], solver: PuzzleSolver[P]) -> Exploration[P]:
    """For a tablebase, which knows the states beyond the graph, and for expected costs."""
    nodes = []
    for node in graph.nodes:
        if stopped := (route := solver.solve(node.state)).stopped:
            raise stopped
        lower = inf if route.cost is None else route.cost
        nodes.append(evolve(node, value=route.cost, distance=route.length, lower=lower))

    def is_best(arrow: Arrow) -> bool:
        source, price = nodes[arrow.source], arrow.cost + nodes[arrow.target].lower
        return not (source.goal or source.chance) and price < inf and alike(price, source.lower)

    arrows = tuple(evolve(arrow, best=is_best(arrow)) for arrow in graph.arrows)
    return evolve(graph, nodes=tuple(nodes), arrows=arrows, true_costs=True)
