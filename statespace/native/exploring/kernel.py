"""Expand states, and give each child a number. Any number of threads may do so at once.

The index keeps states in the order found, so it is also the queue.
"""

from math import nan
from typing import NamedTuple

from statespace.compiler import hooks
from statespace.compiler.intrinsics import atomic_load
from statespace.compiler.words import load, mix, store, whole
from statespace.core.arrays import FloatArray, IntArray, WordArray
from statespace.core.record import Words
from statespace.native.support import state_index
from statespace.native.support.driver import EXHAUSTED, PAUSED, must_pause, own_registers
from statespace.native.support.state_index import StateIndex

BATCH = 64  # children numbered together, so that their cache misses overlap
HEAD, END, DONE, MOVES, JOINS_GOALS = own_registers(5)


class SharedExploration(NamedTuple):
    """What all threads see."""

    reached: StateIndex
    key_like: Words
    limit: int  # once there are this many states, no thread begins another batch
    is_puzzle: bool
    has_symmetry: bool
    stops_at_goals: bool


class GraphPart(NamedTuple):
    """One thread's share: states HEAD to END, of which DONE are expanded, with MOVES moves.

    JOINS_GOALS is 1 once `canonical` has given one key to a goal and to a state that is none.
    """

    registers: WordArray
    ends: WordArray  # where the moves of each state end
    payoffs: WordArray
    links: IntArray
    points: WordArray
    odds: FloatArray  # empty if the rules have none
    moves: WordArray
    children: WordArray  # of the current batch
    keys: WordArray
    hashes: WordArray


def explore(data: object, like: Words, part: GraphPart, shared: SharedExploration) -> int:
    """Go on until the part is done, the queue is empty, or the index needs more room."""
    registers, reached = part.registers, shared.reached
    while True:
        known = atomic_load(reached.size, 0)
        last = min(registers[END], known) - registers[HEAD]
        if registers[DONE] >= last:
            return EXHAUSTED
        if known >= shared.limit or must_pause(registers):
            return PAUSED
        count = 0
        while registers[DONE] < last and count < BATCH:
            state = load(reached.states, registers[HEAD] + registers[DONE], like)
            count += expand(data, state, part, count, shared)
            part.ends[registers[DONE]] = registers[MOVES] + count
            registers[DONE] += 1
        number_children(data, like, part, count, shared)
        registers[MOVES] += count


def expand(
    data: object, state: Words, part: GraphPart, earlier: int, shared: SharedExploration
) -> int:
    """Put a state's children after the batch's earlier ones, and say how many there are.

    It writes down all about the moves, but for the numbers of the states that they lead to.
    """
    first, row = part.registers[MOVES] + earlier, part.registers[DONE]
    part.payoffs[row] = 1 if shared.is_puzzle and hooks.solved(data, state) else 0
    if shared.stops_at_goals and part.payoffs[row]:
        return 0
    count = hooks.children(data, state, part.moves, part.children, earlier)
    if not (count or shared.is_puzzle):
        part.payoffs[row] = whole(hooks.payoff(data, state))
    for at in range(count):
        if shared.is_puzzle:
            part.points[first + at] = whole(hooks.cost(data, state, part.moves[at]))
            part.links[first + at] = 1
        else:
            points, again = hooks.score(data, state, part.moves[at])
            part.points[first + at], part.links[first + at] = whole(points), 1 if again else 0
    if count and len(part.odds):
        chances = hooks.odds(data, state, part.odds[first:])
        for at in range(count):
            if chances != count:
                part.odds[first + at] = -1 if chances else nan
            elif part.odds[first + at] == 0:  # it never happens, so it leads to nothing new
                store(part.children, earlier + at, state)
    return count


def number_children(
    data: object, like: Words, part: GraphPart, count: int, shared: SharedExploration
) -> None:
    reached = shared.reached
    for at in range(count):
        key = hooks.canonical(data, load(part.children, at, like))
        store(part.keys, at, key)
        part.hashes[at] = mix(key)
        state_index.prefetch_slot(reached, part.hashes[at])
    for at in range(count):
        state_index.prefetch_key(reached, shared.key_like, part.hashes[at])
    for at in range(count):
        child, key = load(part.children, at, like), load(part.keys, at, shared.key_like)
        number = state_index.add(reached, child, key, part.hashes[at])
        part.links[part.registers[MOVES] + at] += 2 * number
        if shared.is_puzzle and shared.has_symmetry:
            representative = load(reached.states, number, like)
            if bool(hooks.solved(data, child)) != bool(hooks.solved(data, representative)):
                part.registers[JOINS_GOALS] = 1
