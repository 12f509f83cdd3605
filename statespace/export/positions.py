"""Whose turn it is in each state of a graph, and the points so far."""

from typing import cast

from statespace.core.model import Model
from statespace.core.position import Playable, Position
from statespace.core.protocols import S
from statespace.export.look import Look
from statespace.solvers.state_graph.records import Exploration


def positions_of(graph: Exploration[S], look: Look) -> list[Position]:
    """Each node's state, with the turn and the points of the first line that reaches it."""
    model = cast(Model[Playable], graph.model)
    states = [cast(Playable, node.state) for node in graph.nodes]
    positions = [Position(model, state, look.mover, look.points) for state in states]
    reached = {number for number, node in enumerate(graph.nodes) if node.depth == 0}
    for arrow in graph.arrows:
        if arrow.target not in reached:
            reached.add(arrow.target)
            after = positions[arrow.source].after(arrow.moves[0])
            positions[arrow.target] = after._replace(state=states[arrow.target])
    return positions
