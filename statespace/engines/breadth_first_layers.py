"""Breadth-first layers: all states at distance 0, then 1, then 2, ..."""

from collections.abc import Iterator

from statespace.core.budget import Budget
from statespace.core.model import Model
from statespace.core.protocols import S


def layers(model: Model[S], budget: Budget, up_to_symmetry: bool = False) -> Iterator[list[S]]:
    """Yield the states at each distance from the start, each state once, in the order found.

    >>> from games import sliding
    >>> [len(layer) for layer in layers(Model.of(sliding.start(grid="2x2")), Budget())]
    [1, 2, 2, 2, 2, 2, 1]
    """
    start, identity = model.start, model.identity(up_to_symmetry)
    reached, frontier = {identity(start)}, [start]
    while frontier:
        yield frontier
        parents, frontier = frontier, []
        for state in parents:
            budget.tick()
            for child in map(state.apply, state.moves()):
                if (key := identity(child)) not in reached:
                    reached.add(key)
                    frontier.append(child)
