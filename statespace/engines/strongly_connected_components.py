"""Tarjan's algorithm for strongly connected components: states that can all reach each other.

A depth-first search stamps each state with the time at which it enters it. A state's *low link* is
the earliest such time that it is known to get back to. If that is still its own time when the
search leaves it, then it is the root of a component: no edge below it leads to a state above it.
"""

from typing import NamedTuple

from statespace.engines.support.backend import Backend
from statespace.engines.support.graph import Cells, SparseGraph, size, target

UNSEEN, PLACED = 0, (1 << 31) - 1  # low links; no time is as late as PLACED, so `min` ignores it
CLOCK, DEPTH, WAITING, LISTED, NEXT_ROOT = range(5)  # what the registers hold


class Components(NamedTuple):
    """Each component is a stretch of `order`, and comes after all those that it leads to.

    Within one, states stand in the order in which the search left them, so most come after their
    children. Two states are in the same component exactly if their `ends` are equal.
    """

    order: Cells[int]
    ends: Cells[int]  # for each state, the place in `order` just past its component


class TarjanStack(NamedTuple):
    """The search's variables. They are in arrays, so that it can pause and can be compiled."""

    low: Cells[int]  # of each state
    path: Cells[int]  # its far end holds the states that were left, and wait for their root
    entered: Cells[int]  # beside `path`: when that state was entered
    tried: Cells[int]  # beside `path`: how many of its edges are done
    registers: Cells[int]


def strongly_connected_components(graph: SparseGraph, backend: Backend) -> Components:
    """The components of a graph. Here 0 and 1 lead to each other, and 1 also leads to 2:

    >>> from statespace import Budget
    >>> graph = SparseGraph(starts=[0, 1, 3, 3], links=[2, 0, 4], points=[], odds=[], payoffs=[])
    >>> strongly_connected_components(graph, Backend(Budget()))
    Components(order=[2, 1, 0], ends=[3, 3, 1])
    """
    order, ends, low, path, entered, tried = (backend.ints(size(graph)) for _ in range(6))
    components = Components(order, ends)
    stack = TarjanStack(low, path, entered, tried, backend.ints(5))
    run = backend.prepare(search, graph, components, stack, backend.steps)
    while stack.registers[LISTED] < size(graph):
        backend.budget.tick(0)
        run(graph, components, stack, backend.steps)
    return components


def search(graph: SparseGraph, components: Components, stack: TarjanStack, steps: int) -> None:
    low, registers = stack.low, stack.registers
    for _ in range(steps):
        if registers[DEPTH] == 0:
            if registers[LISTED] == len(low):
                return
            if low[registers[NEXT_ROOT]] == UNSEEN:
                enter(stack, registers[NEXT_ROOT])
            registers[NEXT_ROOT] += 1
            continue
        top = registers[DEPTH] - 1
        state = stack.path[top]
        edge = graph.starts[state] + stack.tried[top]
        if edge == graph.starts[state + 1]:
            leave(stack, components)
            continue
        child = target(graph, edge)
        if low[child] == UNSEEN:
            enter(stack, child)  # the same edge comes up again once the child is left
        else:
            low[state] = min(low[state], low[child])
            stack.tried[top] += 1


def enter(stack: TarjanStack, state: int) -> None:
    top, time = stack.registers[DEPTH], stack.registers[CLOCK] + 1
    stack.path[top], stack.entered[top], stack.tried[top], stack.low[state] = state, time, 0, time
    stack.registers[DEPTH], stack.registers[CLOCK] = top + 1, time


def leave(stack: TarjanStack, components: Components) -> None:
    """Take a state off the path. If it is a root, list it with the states that wait for it."""
    low, path, registers = stack.low, stack.path, stack.registers
    registers[DEPTH] -= 1
    registers[WAITING] += 1
    state, time = path[registers[DEPTH]], stack.entered[registers[DEPTH]]
    newest = len(path) - registers[WAITING]
    path[newest] = state
    if low[state] < time:
        return
    count = 1
    while count < registers[WAITING] and low[path[newest + count]] >= time:
        count += 1
    end = registers[LISTED] + count
    for age in range(count):
        member = path[newest + age]
        components.order[end - 1 - age], components.ends[member], low[member] = member, end, PLACED
    registers[WAITING] -= count
    registers[LISTED] = end
