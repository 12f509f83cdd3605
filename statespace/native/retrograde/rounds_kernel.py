"""One round of retrograde analysis: all the news of one margin and one distance.

A piece of news is twice a state, plus 1 if the move that it tells of is good for the mover. Good
news decides a state at once, and bad news when every move has had some. The order within a round
makes no difference, so threads share it. Each state has one cell, which holds

    0            before its stage has begun
    n > 0        while n of its moves are not refuted
    -code        once it is decided: its round's even code if the news was good, else the next
"""

from typing import NamedTuple

from statespace.bits import prefetch, scratch, wrap
from statespace.compiler.words import Array
from statespace.core.record import Buffer
from statespace.native.retrograde.parents import Parents
from statespace.native.support.atomics import fetch_add, fetch_swap

BATCH = 256  # states that a thread adds to the queue at once
ENDLESS = 1  # the code of a state that no round decides
NO_EXIT = -1


class Board(NamedTuple):
    cells: Array
    queue: Array  # the states in the order decided, each written like the news that decided it
    tail: Array  # one number: how many those are


class Exits(NamedTuple):
    """For some states, the fate of the best move out of their stage, or of the game's end."""

    states: Array
    values: Array
    distances: Array  # or NO_EXIT


class Moves(NamedTuple):
    """The parts of a `Graph`. Where nothing scores there is one stage, and no need of links."""

    starts: Array
    links: Array
    points: Array
    payoffs: Array


def begin(moves: Moves, cells: Array, values: Array, distances: Array, exits: Exits) -> None:
    """Count the moves of some states of a new stage. `values` and `distances` are by code."""
    for at in range(len(exits.states)):
        state = exits.states[at]
        first, end = wrap(moves.starts[state]), wrap(moves.starts[state + 1])
        inner, best, way = end - first, 0, NO_EXIT
        if first == end:
            best, way = moves.payoffs[state], 0
        for move in range(first, end if len(moves.links) else first):
            code = -cells[moves.links[move] >> 1]
            if code > ENDLESS or (code == ENDLESS and moves.points[move]):
                value = moves.points[move] + (1 if moves.links[move] & 1 else -1) * values[code]
                inner, distance = inner - 1, distances[code] + 1
                is_better = distance < way if value >= 0 else distance > way
                if way == NO_EXIT or value > best or (value == best and is_better):
                    best, way = value, distance
        cells[state] = inner + (way != NO_EXIT)  # only the best exit matters
        exits.values[at], exits.distances[at] = best, way


def announce(board: Board, code: int, news: Array, first: int, end: int) -> None:
    decided, count = scratch(BATCH), 0
    for at in range(first, end):
        count = _hear(board, code, news[at], decided, count)
    _enqueue(board, decided, count)


def pass_back(
    board: Board, code: int, parents: Parents, is_level: bool, first: int, end: int
) -> None:
    """Tell the parents of some states in the queue."""
    decided, count, queue = scratch(BATCH), 0, board.queue
    for at in range(first, end):
        prefetch(parents.starts, queue[min(at + 24, end - 1)] >> 1)
        prefetch(parents.links, parents.starts[queue[min(at + 16, end - 1)] >> 1])
        soon, state = queue[min(at + 8, end - 1)] >> 1, queue[at] >> 1
        for move in range(parents.starts[soon], parents.starts[soon + 1]):
            prefetch(board.cells, parents.links[move] >> 1)
        for move in range(parents.starts[state], parents.starts[state + 1]):
            link = parents.links[move]
            news = link | 1 if is_level else link ^ 1 ^ (queue[at] & 1)
            count = _hear(board, code, news, decided, count)
    _enqueue(board, decided, count)


def _hear(board: Board, code: int, news: int, decided: Buffer, count: int) -> int:
    """Return how many states wait in `decided` afterwards."""
    seen = wrap(board.cells[news >> 1])
    while seen > 0:
        cell = -code if news & 1 else -code - 1 if seen == 1 else seen - 1
        before, seen = seen, fetch_swap(board.cells, news >> 1, seen, cell)
        if seen != before:
            continue
        if cell < 0:
            decided[count] = news
            return count + 1 if count + 1 < BATCH else _enqueue(board, decided, BATCH)
        break
    return count


def _enqueue(board: Board, decided: Buffer, count: int) -> int:
    first = fetch_add(board.tail, 0, count)
    for at in range(count):
        board.queue[first + at] = decided[at]
    return 0
