"""How far each state of a puzzle's graph is from a goal, and which moves lead there."""

from math import inf

from attrs import evolve

from statespace.core.protocols import S
from statespace.engines.distances import distances_to
from statespace.solvers.state_graph.records import Arrow, Exploration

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
