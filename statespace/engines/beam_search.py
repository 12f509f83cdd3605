"""Beam search: breadth first, but keeping only the most promising states of each layer.

It finds some route where the cheapest is out of reach, and proves nothing about it.
"""

from collections.abc import Callable, Generator, Hashable, Iterable, Iterator, Sequence
from itertools import count
from math import inf
from typing import Generic, NamedTuple, TypeVar

from statespace.core.budget import Budget
from statespace.core.model import Model
from statespace.core.protocols import P
from statespace.engines.support.routes import SearchNode

T = TypeVar("T")

WEIGHT = 3  # of the estimate, against the cost so far
GROWTH = 4  # of the width, from one try to the next
PATIENCE = 30  # layers, beyond the width, that may pass without a new lowest estimate

Child = tuple[SearchNode[T], float]  # with its estimate


class BeamSpace(NamedTuple, Generic[T]):
    """What a beam searches. `children` leaves out dead ends, and gives the most promising first."""

    start: T
    children: Callable[[Sequence[SearchNode[T]]], Iterable[Child[T]]]
    is_goal: Callable[[T], bool]
    identity: Callable[[T], Hashable]


class BeamStep(NamedTuple, Generic[T]):
    """What is yielded after each layer, so that the caller can pause."""

    ends_beam: bool
    goal: SearchNode[T] | None = None  # the end of a route that is cheaper than the last


def beam_search(space: BeamSpace[T], budget: Budget, bound: float = inf) -> Iterator[BeamStep[T]]:
    """Ever wider beams, a layer at a time, until one has left nothing out.

    The first route must cost less than `bound`.
    """
    if space.is_goal(space.start):
        yield BeamStep(True, SearchNode(space.start))
        return
    for tries in count():
        budget.report(f"A beam of {GROWTH**tries:,} states")
        goal, is_complete = yield from _one_beam(space, GROWTH**tries, bound, budget)
        if is_complete:
            return
        bound = goal.cost if goal else bound
        yield BeamStep(True, goal)


def _one_beam(
    space: BeamSpace[T], width: int, bound: float, budget: Budget
) -> Generator[BeamStep[T], None, tuple[SearchNode[T] | None, bool]]:
    """Return the goal that it finds, if any, and whether it went through all that there is."""
    layer, is_complete = [SearchNode(space.start)], True
    reached: dict[Hashable, float] = {space.identity(space.start): 0}
    lowest, idle = inf, 0
    while layer and (idle := idle + 1) <= PATIENCE + width:
        children, layer = space.children(layer), []
        for node, estimate in children:
            key = space.identity(node.state)
            if node.cost + estimate >= bound or node.cost >= reached.get(key, inf):
                continue
            if space.is_goal(node.state):
                return node, False
            if len(layer) == width:
                is_complete = False
                break
            budget.tick()
            reached[key] = node.cost
            layer.append(node)
            if estimate < lowest:
                lowest, idle = estimate, 0
        yield BeamStep(False)
    return None, is_complete and not layer


def space_of(model: Model[P], budget: Budget) -> BeamSpace[P]:
    """A puzzle's own states, guided by its own estimate."""

    def children(layer: Sequence[SearchNode[P]]) -> list[Child[P]]:
        found = []
        for parent in layer:
            budget.tick(0)
            for move in (state := parent.state).moves():
                node = SearchNode(state.apply(move), parent, parent.cost + model.price(state, move))
                found.append((node, model.least_cost(node.state)))
        return sorted(found, key=lambda child: child[0].cost + WEIGHT * child[1])

    return BeamSpace(model.start, children, model.is_goal, model.identity(up_to_symmetry=False))
