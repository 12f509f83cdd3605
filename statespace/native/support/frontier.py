"""What a compiled best-first search keeps: the states reached, and a heap of those that wait.

An entry in the heap is

    | first priority | second priority | serial number: 32 bits, the state's number: 31 bits |
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from statespace.bits import prefetch
from statespace.compiler import hooks
from statespace.compiler.program import Program
from statespace.compiler.words import load, mix, unsigned, words_at
from statespace.core.arrays import IntArray, WordArray
from statespace.core.protocols import Move, Puzzle
from statespace.core.record import Words
from statespace.native.support import state_index
from statespace.native.support.driver import new_registers, own_registers
from statespace.native.support.priority_queue import ENTRY, sift_up, take_first
from statespace.native.support.state_index import MOST_STATES, StateIndex

WAITING, SERIAL, CURRENT, LOWER = own_registers(4)
ROUND = 1 << 15  # visits, after which a search reports its lower bound
FIRST_CAPACITY = 1 << 14
NO_BETTER = -1


class Frontier(NamedTuple):
    registers: WordArray
    reached: StateIndex
    costs: WordArray  # of each state, the least so far
    parents: IntArray  # of each state, on the way of that cost; a root is its own parent
    heap: WordArray
    moves: WordArray  # of the CURRENT state
    children: WordArray


def is_full(frontier: Frontier) -> bool:
    most = max(frontier.reached.size[0], frontier.registers[WAITING])
    return bool(most + len(frontier.moves) > len(frontier.costs))


def list_children(data: object, frontier: Frontier, state: Words) -> int:
    """Fill `moves` and `children`, and start to fetch the children's slots."""
    count = hooks.children(data, state, frontier.moves, frontier.children, 0)
    for at in range(count):
        state_index.prefetch_slot(frontier.reached, mix(load(frontier.children, at, state)))
    return count


def relax(frontier: Frontier, child: Words, cost: int) -> int:
    """Record a way from the CURRENT state to a child, and return its number; or NO_BETTER."""
    known = frontier.reached.size[0]
    number = state_index.add(frontier.reached, child, child, mix(child))
    if number < known and cost >= frontier.costs[unsigned(number)]:
        return NO_BETTER
    frontier.costs[unsigned(number)] = cost
    frontier.parents[unsigned(number)] = frontier.registers[CURRENT]
    return number


def push(frontier: Frontier, first: int, second: int, number: int) -> None:
    """Of states with equal priorities, the one that was pushed first is popped first."""
    registers = frontier.registers
    registers[WAITING] += 1
    registers[SERIAL] += 1
    entry = first, second, registers[SERIAL] << 31 | number
    sift_up(frontier.heap, registers[WAITING] - 1, entry)


def pop(frontier: Frontier) -> tuple[int, int, int]:
    """The two priorities and the number of the first state that waits."""
    first, second, last_word = take_first(frontier.heap, frontier.registers[WAITING])
    frontier.registers[WAITING] -= 1
    return first, second, last_word & MOST_STATES


def prefetch_next(frontier: Frontier, like: Words) -> None:
    """Start to fetch the state that is now first in the heap, as it is likely to be popped next."""
    number = frontier.heap[len(ENTRY) - 1] & MOST_STATES
    prefetch(frontier.costs, number)
    prefetch(frontier.reached.states, number * len(like))


def frontier_of(program: Program, roots: list[Words]) -> Frontier:
    """A frontier in which some different states wait, at no cost."""
    frontier = _allocate(program, FIRST_CAPACITY + len(roots) + 2 * program.most_moves)
    frontier.reached.size[0] = len(roots)
    frontier.reached.states[: len(roots) * len(program.like)] = np.ravel(roots)
    for number in range(len(roots)):
        frontier.parents[number] = number
        push(frontier, 0, 0, number)
    return _indexed(program, frontier)


def with_room(program: Program, old: Frontier) -> Frontier:
    """A larger copy of a frontier, if it is full."""
    if not is_full(old):
        return old
    budget, capacity = program.budget, len(old.costs)
    state_index.check_size(max(capacity, old.registers[SERIAL]), "memory")
    bytes_each = 8 * (len(program.like) + 7)
    budget.reserve(bytes_each * capacity * 5 // 4)
    new = _allocate(program, min(3 * capacity, budget.room() // bytes_each, MOST_STATES))
    new.registers[:], new.reached.size[:] = old.registers, old.reached.size
    new.reached.states[: len(old.reached.states)] = old.reached.states
    new.costs[:capacity], new.parents[:capacity] = old.costs, old.parents
    in_heap = len(ENTRY) * min(old.registers[WAITING], old.registers[SERIAL])
    new.heap[:in_heap] = old.heap[:in_heap]
    return _indexed(program, new)


def path_to(program: Program, frontier: Frontier, number: int) -> list[Puzzle[Move]]:
    """The states from a root to the one with this number."""
    numbers = [int(number)]
    while (parent := int(frontier.parents[numbers[-1]])) != numbers[-1]:
        numbers.append(parent)
    return [state_at(program, frontier, number) for number in reversed(numbers)]


def state_at(program: Program, frontier: Frontier, number: int) -> Puzzle[Move]:
    assert program.rules.unpack
    words = words_at(frontier.reached.states, number, len(program.like))
    state: Puzzle[Move] = program.rules.unpack(words)
    return state


def current_states(program: Program, *frontiers: Frontier) -> Iterator[Words]:
    for frontier in frontiers:
        if frontier.reached.size[0]:
            yield words_at(frontier.reached.states, frontier.registers[CURRENT], len(program.like))


def _allocate(program: Program, capacity: int) -> Frontier:
    width, moves = len(program.like), program.most_moves
    states = np.zeros(capacity * width, np.int64)
    return Frontier(
        registers=new_registers(),
        reached=state_index.empty_index(states, states, is_shared=False),
        costs=np.zeros(capacity, np.int64),
        parents=np.zeros(capacity, np.int32),
        heap=np.zeros(capacity * len(ENTRY), np.int64),
        moves=np.zeros(moves, np.int64),
        children=np.zeros(moves * width, np.int64),
    )


def _indexed(program: Program, frontier: Frontier) -> Frontier:
    slots = 2 * len(frontier.costs)
    reached = state_index.rehashed(frontier.reached, program.like, slots, program.budget)
    return frontier._replace(reached=reached)
