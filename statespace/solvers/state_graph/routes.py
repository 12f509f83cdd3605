"""How far each state of a puzzle's graph is from a goal, and which moves lead there."""

from math import inf

from attrs import evolve

from statespace.core.protocols import P, S
from statespace.engines.dijkstra import distances_to
from statespace.solvers.puzzle import PuzzleSolver
from statespace.solvers.state_graph.records import Arrow, Exploration, alike

OUTSIDE = -1  # stands for the goals that the graph does not hold


def with_routes(graph: Exploration[S]) -> Exploration[S]:
    nodes, arrows = graph.nodes, graph.arrows
    goals = [number for number, node in enumerate(nodes) if node.goal]
    steps = [(arrow.source, arrow.target, arrow.cost) for arrow in arrows]
    left = distances_to(goals, steps)

    def is_best(arrow: Arrow) -> bool:
        price = left.get(arrow.target, inf) + arrow.cost
        return price == left.get(arrow.source) and not nodes[arrow.source].goal

    arrows = tuple(evolve(arrow, best=is_best(arrow)) for arrow in arrows)
    # Of the cheapest routes, count the shortest, since free moves may go round in circles.
    lengths = distances_to(goals, [(a.source, a.target, 1) for a in arrows if a.best])
    exits = [
        (number, OUTSIDE, graph.model.least_cost(node.state))
        for number, node in enumerate(nodes)
        if not node.whole
    ]
    lower = left if graph.only else distances_to([*goals, OUTSIDE], steps + exits)
    nodes = tuple(
        evolve(node, value=left[n], distance=int(lengths[n]), lower=lower[n])
        if n in left
        else evolve(node, lower=lower.get(n, 0 if graph.only else inf))
        for n, node in enumerate(nodes)
    )
    return evolve(graph, nodes=nodes, arrows=arrows)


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
