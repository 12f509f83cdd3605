"""A game with chance as flat arrays, cut into *knots*: states that can all reach each other.

The loops here, in `sweeps` and in `certainty` allocate nothing, so they run plain or compiled.
"""

from collections.abc import Callable
from math import inf
from typing import Any, NamedTuple

Column = Any  # a list in Python, and an array in compiled code
Allocate = Callable[[int, float], Column]  # so many copies of an int or a float


class Graph(NamedTuple):
    """The moves of state `s` are the edges from `first[s]` up to `first[s + 1]`."""

    first: Column
    endings: Column  # the worth of each state that has no edge
    links: Column  # for each edge, twice the state that it leads to, plus 1 if the turn passes
    gains: Column  # the points that it earns
    odds: Column  # its probability, or 0 if a player chooses it
    endless: float  # the worth of playing for ever


class Components(NamedTuple):
    """The states in an order in which each knot comes after all those that it leads to."""

    order: Column
    ends: Column  # for each state, the place in `order` where its knot ends


class Trail(NamedTuple):
    """What Tarjan's search keeps while it runs."""

    entered: Column  # when each state was first met, from 1
    oldest: Column  # the earliest such time that it can get back to
    tried: Column  # how many of its edges are done
    path: Column
    finished: Column  # the states whose knots are still open


class Values(NamedTuple):
    """What value iteration finds, and the room that it works in."""

    secured: Column  # two bounds for each state; see `sweeps`
    chosen: Column  # for each state, the edge that last raised its mover's bound
    decisive: Column  # 1 where the chosen edges are sure to end in a plain win or loss
    hoped: Column  # like `secured`, for `lift`
    marks: Column  # for `mark_sure`
    registers: Column


def new_values(count: int, allocate: Allocate) -> Values:
    secured, hoped = allocate(2 * count, -inf), allocate(2 * count, 0.0)
    chosen, decisive, marks = (allocate(count, 0) for _ in range(3))
    return Values(secured, chosen, decisive, hoped, marks, allocate(2, 0))


def new_components(count: int, allocate: Allocate) -> tuple[Components, Trail]:
    knots = Components(allocate(count, 0), allocate(count, 0))
    return knots, Trail(*(allocate(count, 0) for _ in Trail._fields))


def find_components(graph: Graph, knots: Components, trail: Trail) -> None:
    """Tarjan's search from state 0.

    Within a knot, states stand in the order in which the search left them. So most come after their
    children, and one sweep carries news a long way.
    """
    entered, oldest, tried, path, finished = trail
    depth = waiting = placed = 0
    clock = entered[0] = oldest[0] = 1
    while depth >= 0:
        state = path[depth]
        edge = graph.first[state] + tried[state]
        if edge < graph.first[state + 1]:
            child = graph.links[edge] >> 1
            if entered[child]:
                tried[state] += 1
                if not knots.ends[child]:
                    oldest[state] = min(oldest[state], oldest[child])
            else:
                clock, depth = clock + 1, depth + 1
                path[depth], entered[child], oldest[child] = child, clock, clock
            continue
        finished[waiting] = state
        depth, waiting = depth - 1, waiting + 1
        if oldest[state] == entered[state]:
            size = 1
            while size < waiting and entered[finished[waiting - size - 1]] > entered[state]:
                size += 1
            waiting -= size
            for at in range(size):
                knots.order[placed + at] = finished[waiting + at]
                knots.ends[finished[waiting + at]] = placed + size
            placed += size


def is_chance(graph: Graph, state: int) -> bool:
    """Whether chance moves in a state that has edges."""
    return bool(graph.odds[graph.first[state]] > 0)


def to_and_fro(knots: Components, begin: int, end: int, at: int, lap: int) -> int:
    """The state for a place in a knot. Odd laps run backwards, so news travels fast both ways."""
    return int(knots.order[begin + end - 1 - at if lap & 1 else at])
