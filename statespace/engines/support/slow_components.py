"""Hand a component in which sweeps make little progress to policy iteration.

Each bound of `interval_iteration` is a node of one stochastic game. The side whose bound it is
maximises, its opponent minimises, and a move out of the component earns the bound that it leads to.
"""

from decimal import MAX_PREC, Context, Decimal
from math import inf, isfinite, nextafter

from statespace.core.budget import Budget
from statespace.engines.policy_iteration import Action, NotSolved, StochasticGame, policy_iteration
from statespace.engines.state_elimination import EXIT
from statespace.engines.support.graph import edges, is_chance
from statespace.engines.support.intervals import FLOOR, MOVER, OTHER, Intervals

EXACT = Context(prec=MAX_PREC)
BYTES_AN_EDGE = 4000


def solve_directly(game: Intervals, begin: int, end: int, work: float, budget: Budget) -> bool:
    """Raise the component's bounds. Say whether that could be done within so many operations."""
    graph, bounds, is_puzzle = game.graph, game.bounds, game.endless < 0
    states = [int(game.components.order[place]) for place in range(begin, end)]
    if BYTES_AN_EDGE * sum(len(edges(graph, state)) for state in states) > budget.room():
        return False
    nodes = [2 * s + side for s in states for side in (MOVER, OTHER) if isfinite(bounds[2 * s])]
    if not nodes or not all(isfinite(graph.points[e]) for s in states for e in edges(graph, s)):
        return False
    inside, options = set(nodes), {}
    for node in nodes:
        budget.tick(0)
        options[node] = _options(game, node, inside)
    chance = {node for node in nodes if is_chance(graph, node // 2)}
    maximiser = [node for node in nodes if node % 2 == MOVER and node not in chance]
    actions = {node: list(own.values()) for node, own in options.items()}
    first = None if is_puzzle else {node: int(game.chosen[node // 2]) for node in maximiser}
    try:
        policy, values = policy_iteration(
            StochasticGame(actions, maximiser, chance, not is_puzzle), first, work, budget
        )
    except NotSolved:
        return False
    rests_on_floor = any(bounds[node] <= FLOOR for node in nodes)  # a value may lie below the floor
    for node in nodes:
        if (bound := _rounded_down(values[node])) > bounds[node] or rests_on_floor:
            bounds[node] = bound
            if node in policy:
                game.chosen[node // 2] = list(options[node])[policy[node]]
    return True


def _options(game: Intervals, node: int, inside: set[int]) -> dict[int, Action]:
    """A node's actions, by their place among its edges. One that may miss all goals is left out."""
    graph, (state, side), actions = game.graph, divmod(node, 2), {}
    for at, edge in enumerate(edges(graph, state)):
        points = Decimal(-graph.points[edge] if side == OTHER else graph.points[edge])
        odds = Decimal(graph.odds[edge] if is_chance(graph, state) else 1)
        if (target := int(graph.links[edge]) ^ 1 ^ side) in inside:
            actions[at] = Action(points, target, odds)
        elif isfinite(rest := game.bounds[target]):
            actions[at] = Action(EXACT.add(points, Decimal(rest)), EXIT, odds)
    return actions


def _rounded_down(number: Decimal) -> float:
    nearest = float(number)
    return nearest if Decimal(nearest) <= number else nextafter(nearest, -inf)
