"""The value of each state in a game's graph, and which moves are best."""

from collections import Counter, defaultdict
from graphlib import CycleError, TopologicalSorter
from math import inf
from operator import attrgetter

from attrs import evolve
from more_itertools import map_reduce

from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.notes import note
from statespace.core.promises import blame_all
from statespace.core.protocols import G
from statespace.core.values import worth
from statespace.engines.support.expected_values import alike
from statespace.solvers.game import GameSolver
from statespace.solvers.state_graph.records import Arrow, Exploration, StateNode

SECONDS_FOR_VALUES = 5


def with_values(graph: Exploration[G], solver: GameSolver[G], budget: Budget) -> Exploration[G]:
    valued = _valued(graph, solver, budget)
    if not graph.model.odds and _goes_round(valued):  # which only distances can prevent
        counter = GameSolver(graph.model.start, engine="retrograde", budget=budget)
        valued = evolve(_valued(graph, counter, budget), assumes=counter.assumes)
    _audit(valued, {*solver.assumes, *valued.assumes})
    if unknown := sum(node.value is None for node in valued.nodes):
        note(f"{unknown:,} states are too hard to solve, and show no value.")
    return valued if graph.model.odds else _with_distances(valued)


def _valued(graph: Exploration[G], solver: GameSolver[G], budget: Budget) -> Exploration[G]:
    nodes = list(graph.nodes)
    # A game that can be evaluated may be too big to solve, and is worth drawing all the same.
    with budget.trial(seconds=SECONDS_FOR_VALUES if graph.model.evaluate else inf):
        for number, node in reversed(list(enumerate(nodes))):
            nodes[number] = evolve(node, value=solver.value(node.state))
        if solver.assumes:  # one of these may have been dropped on the way, so ask again
            nodes = [evolve(node, value=solver.value(node.state)) for node in nodes]
        if graph.model.odds:
            nodes = [evolve(n, win_chance=solver.solve(n.state).win_chance) for n in nodes]
        else:
            solver.best(nodes[0].state)  # a solver that sees a way round starts to count moves
            nodes = [evolve(node, distance=solver.distance(node.state)) for node in nodes]
    arrows = (_judged(arrow, nodes[arrow.source], nodes[arrow.target]) for arrow in graph.arrows)
    return evolve(graph, nodes=tuple(nodes), arrows=tuple(arrows))


def _judged(arrow: Arrow, source: StateNode[G], target: StateNode[G]) -> Arrow:
    """A best move keeps the value and, where distances are known, keeps to the distance too."""
    if target.value is None:
        return arrow
    value = arrow.points + worth(0, arrow.again, 1) * target.value
    if source.value is None or source.chance:
        return evolve(arrow, value=value)
    keeps = alike(value, source.value)
    in_step = not source.distance or target.distance in (None, source.distance - 1)
    return evolve(arrow, value=value, best=keeps and in_step)


def _audit(graph: Exploration[G], assumes: set[str]) -> None:
    """Refuse values that rest on promises, if a state is not worth what its best move is."""
    options = map_reduce(graph.arrows, attrgetter("source"), attrgetter("value"))
    for source, values in options.items() if assumes else ():
        node = graph.nodes[source]
        if node.value is None or node.chance or None in values:
            continue
        if not alike(best := max(values), node.value) and (node.whole or best > node.value):
            evidence = (
                f"the state {node.state} got the value {node.value}, and its best move {best}"
            )
            raise InputError(f"{blame_all(assumes, evidence)} Run `check`.")


def _goes_round(graph: Exploration[G]) -> bool:
    """Whether best moves form a loop in a game that is not drawn."""
    order: TopologicalSorter[int] = TopologicalSorter()
    for arrow in graph.arrows:
        if arrow.best and arrow.value:
            order.add(arrow.source, arrow.target)
    try:
        order.prepare()
    except CycleError:
        return True
    return False


def _with_distances(graph: Exploration[G]) -> Exploration[G]:
    """Count back from the ends, along best moves, where the solver has not kept count.

    A state's distance is settled once all its best moves are: a loser delays, and others hurry.
    """
    nodes, parents, lengths = list(graph.nodes), defaultdict(list), defaultdict(list)
    waiting = Counter(arrow.source for arrow in graph.arrows if arrow.best or arrow.value is None)
    for arrow in graph.arrows:
        if arrow.best:
            parents[arrow.target].append(arrow.source)
    is_scored = any(arrow.points for arrow in graph.arrows)  # if not, 0 is a draw
    settled = [(n, 0) for n, node in enumerate(nodes) if node.whole and not [*node.state.moves()]]
    for number, distance in settled:
        if nodes[number].distance is None and (nodes[number].value or is_scored or not distance):
            nodes[number] = evolve(nodes[number], distance=distance)
        for parent in parents[number]:
            lengths[parent].append(distance + 1)
            if len(lengths[parent]) == waiting[parent] and nodes[parent].whole:
                pick = max if (nodes[parent].value or 0) < 0 else min
                settled.append((parent, pick(lengths[parent])))
    return evolve(graph, nodes=tuple(nodes))
