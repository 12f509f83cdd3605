"""One round of retrograde analysis: all the moves that have one margin and one distance.

A *message* tells a state the outcome of one of its moves. It is twice the state, plus 1 if the move
is good for the mover. A good move decides a state at once, and a bad one when no other is left. The
order within a round makes no difference, so threads share it. Each state has one cell, which holds

    0            before its stratum has begun
    n > 0        while n of its moves are not refuted
    -code        once it is decided: its round's even code if the move was good, else the next
"""

from typing import NamedTuple

from statespace.bits import prefetch, scratch, wrap
from statespace.core.arrays import IntArray, WordArray
from statespace.core.record import Buffer
from statespace.engines.support.graph import SparseGraph
from statespace.native.support.atomics import fetch_add, fetch_swap

BATCH = 256  # states that a thread adds to the queue at once
ENDLESS = 1  # the code of a state that no round decides
NO_EXIT = -1


class RoundState(NamedTuple):
    cells: IntArray
    queue: IntArray  # the messages that decided a state, in that order
    tail: WordArray  # one number: how many those are


class Exits(NamedTuple):
    """For some states, the fate of the best move out of their stratum, or of the game's end."""

    states: IntArray
    values: IntArray
    distances: IntArray  # or NO_EXIT


def open_stratum(
    graph: SparseGraph, cells: IntArray, values: IntArray, distances: IntArray, exits: Exits
) -> None:
    """Count the moves of some states of a new stratum. `values` and `distances` are by code.

    Where nothing scores there is one stratum, and the graph's links may be left out.
    """
    for at in range(len(exits.states)):
        state = exits.states[at]
        first, end = wrap(graph.starts[state]), wrap(graph.starts[state + 1])
        inner, best, length = end - first, 0, NO_EXIT
        if first == end:
            best, length = int(graph.payoffs[state]), 0
        for move in range(first, end if len(graph.links) else first):
            code = -cells[graph.links[move] >> 1]
            if code > ENDLESS or (code == ENDLESS and graph.points[move]):
                value = graph.points[move] + (1 if graph.links[move] & 1 else -1) * values[code]
                inner, distance = inner - 1, distances[code] + 1
                is_better = distance < length if value >= 0 else distance > length
                if length == NO_EXIT or value > best or (value == best and is_better):
                    best, length = value, distance
        cells[state] = inner + (length != NO_EXIT)  # only the best exit matters
        exits.values[at], exits.distances[at] = best, length


def deliver(shared: RoundState, code: int, messages: IntArray, first: int, end: int) -> None:
    decided, count = scratch(BATCH), 0
    for at in range(first, end):
        count = _receive(shared, code, messages[at], decided, count)
    _enqueue(shared, decided, count)


def pass_back(
    shared: RoundState, code: int, backward: SparseGraph, is_drawn: bool, first: int, end: int
) -> None:
    """Tell the parents of some states in the queue."""
    decided, count, queue = scratch(BATCH), 0, shared.queue
    for at in range(first, end):
        prefetch(backward.starts, queue[min(at + 24, end - 1)] >> 1)
        prefetch(backward.links, backward.starts[queue[min(at + 16, end - 1)] >> 1])
        soon, state = queue[min(at + 8, end - 1)] >> 1, queue[at] >> 1
        for move in range(backward.starts[soon], backward.starts[soon + 1]):
            prefetch(shared.cells, backward.links[move] >> 1)
        for move in range(backward.starts[state], backward.starts[state + 1]):
            link = backward.links[move]
            message = link | 1 if is_drawn else link ^ 1 ^ (queue[at] & 1)
            count = _receive(shared, code, message, decided, count)
    _enqueue(shared, decided, count)


def _receive(shared: RoundState, code: int, message: int, decided: Buffer, count: int) -> int:
    """Return how many states wait in `decided` afterwards."""
    seen = wrap(shared.cells[message >> 1])
    while seen > 0:
        cell = -code if message & 1 else -code - 1 if seen == 1 else seen - 1
        before, seen = seen, fetch_swap(shared.cells, message >> 1, seen, cell)
        if seen != before:
            continue
        if cell < 0:
            decided[count] = message
            return count + 1 if count + 1 < BATCH else _enqueue(shared, decided, BATCH)
        break
    return count


def _enqueue(shared: RoundState, decided: Buffer, count: int) -> int:
    first = fetch_add(shared.tail, 0, count)
    for at in range(count):
        shared.queue[first + at] = decided[at]
    return 0
