"""A* on compiled rules. It takes states in the order of the plain engine, and finds its route.

States stand in one array in the order found, with a hash index over them. The frontier is a binary
heap of three words an entry:

    | cost and estimate | minus the cost | serial number: 32 bits, row: 31 bits |
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from statespace.bits import prefetch
from statespace.compiler import hooks
from statespace.compiler.hooks import UNBOUNDED
from statespace.compiler.program import Program
from statespace.compiler.words import Array, load, price, scale, scramble, store, unsigned
from statespace.core.budget import Budget
from statespace.core.errors import Stopped
from statespace.core.record import Words
from statespace.core.rules import AnyRules
from statespace.engines.routes import RouteSearch

COUNT, WAITING, SERIAL, VISITS, CURRENT, LOWER = range(6)  # what `registers` hold
PAUSED, FOUND, EXHAUSTED, FULL = range(4)
ROW = (1 << 31) - 1
SLICE = 1 << 15  # visits between looks at the budget
FIRST_CAPACITY = 1 << 14
ENTRY = 0, 0, 0


class Search(NamedTuple):
    registers: Array
    states: Array
    trails: Array  # of each state: its least cost so far, and the row that it was reached from
    heap: Array
    index: Array  # half of a state's hash, and its row plus one; at most half full
    moves: Array
    children: Array


def advance(data: object, like: Words, search: Search, quota: int) -> int:
    """Expand the most promising states, up to `quota` of them."""
    registers, capacity = search.registers, len(search.trails) // 2
    for _ in range(quota):
        if registers[WAITING] == 0:
            return EXHAUSTED
        if max(registers[COUNT], registers[WAITING]) + len(search.moves) > capacity:
            return FULL
        total, negated, ticket = pop(search)
        row = ticket & ROW
        if -negated == search.trails[2 * row]:  # or else a cheaper way here was found since
            registers[CURRENT], registers[LOWER] = row, total
            state = load(search.states, row, like)
            if hooks.solved(data, state):
                return FOUND
            expand(data, search, state, row)
    return PAUSED


def expand(data: object, search: Search, state: Words, row: int) -> None:
    registers, trails = search.registers, search.trails
    registers[VISITS] += 1
    count = hooks.children(data, state, search.moves, search.children, 0)
    for at in range(count):
        prefetch(search.index, scale(scramble(load(search.children, at, state)), len(search.index)))
    for at in range(count):
        child = load(search.children, at, state)
        so_far = price(trails[2 * row] + price(hooks.cost(data, state, search.moves[at])))
        other = row_of(search, child)
        if so_far < trails[2 * other]:
            trails[2 * other], trails[2 * other + 1] = so_far, row
            rest = hooks.estimate(data, child, UNBOUNDED)
            if rest < UNBOUNDED:
                registers[SERIAL] += 1
                push(search, (so_far + int(max(0, rest)), -so_far, registers[SERIAL] << 31 | other))


def row_of(search: Search, state: Words) -> int:
    """Where a state stands. A new one is added, as if infinitely far away."""
    index, mixed = search.index, scramble(state)
    at = scale(mixed, len(index))
    while index[unsigned(at)]:
        row = (index[unsigned(at)] & ROW) - 1
        if index[unsigned(at)] >> 32 == mixed >> 32 and load(search.states, row, state) == state:
            return int(row)
        at = at + 1 if at + 1 < len(index) else 0
    row = search.registers[COUNT]
    search.registers[COUNT] += 1
    index[unsigned(at)], search.trails[2 * row] = mixed >> 32 << 32 | row + 1, UNBOUNDED
    store(search.states, row, state)
    return int(row)


def precedes(one: Words, other: Words) -> bool:
    """The order of tuples, without a branch that the processor would have to guess."""
    rest = (one[1] < other[1]) | (one[1] == other[1]) & (one[2] < other[2])
    return (one[0] < other[0]) | (one[0] == other[0]) & rest


def push(search: Search, entry: Words) -> None:
    search.registers[WAITING] += 1
    rise(search.heap, search.registers[WAITING] - 1, entry)


def rise(heap: Array, at: int, entry: Words) -> None:
    while at and precedes(entry, load(heap, at - 1 >> 1, entry)):
        store(heap, at, load(heap, at - 1 >> 1, entry))
        at = at - 1 >> 1
    store(heap, at, entry)


def pop(search: Search) -> Words:
    """Take the first entry, let the gap sink to the bottom, and fill it with the last entry."""
    heap, size = search.heap, search.registers[WAITING] - 1
    first, at = load(heap, 0, ENTRY), 0
    while 2 * at + 2 < size:
        prefetch(heap, 3 * (4 * at + 3))
        right = precedes(load(heap, 2 * at + 2, ENTRY), load(heap, 2 * at + 1, ENTRY))
        store(heap, at, load(heap, 2 * at + 1 + right, ENTRY))
        at = 2 * at + 1 + right
    if 2 * at + 1 < size:
        store(heap, at, load(heap, 2 * at + 1, ENTRY))
        at = 2 * at + 1
    rise(heap, at, load(heap, size, ENTRY))
    search.registers[WAITING] = size
    return first


def refile(old: Array, index: Array) -> None:
    """Copy entries into a larger index. Each holds enough of its hash to find its place."""
    for entry in old:
        if entry:
            at = scale(entry, len(index))
            while index[at]:
                at = at + 1 if at + 1 < len(index) else 0
            index[at] = entry


def cheapest_route(rules: AnyRules, budget: Budget) -> RouteSearch[Any]:
    """Find a cheapest route. It keeps every state that it reaches."""
    assert rules.unpack
    program = Program(rules, budget)
    search = _allocate(program, FIRST_CAPACITY + 2 * program.most_moves)
    kernel = program.compile(advance, program.data, program.like, search, 0)
    registers, outcome = search.registers, PAUSED
    search.trails[2 * row_of(search, rules.start)] = 0
    registers[WAITING] = 1

    def latest() -> Iterator[Words]:
        yield _words(search, int(registers[CURRENT]), program.like)

    while outcome != FOUND:
        with program.replaying(latest()):
            outcome = kernel(program.data, program.like, search, SLICE)
        program.count(int(registers[VISITS]))
        if outcome == EXHAUSTED:
            return None
        yield int(registers[LOWER])
        if outcome == FULL:
            search = _grown(program, search)
    rows = [int(registers[CURRENT])]
    while rows[-1]:
        rows.append(int(search.trails[2 * rows[-1] + 1]))
    return [rules.unpack(_words(search, row, program.like)) for row in reversed(rows)]


def _words(search: Search, row: int, like: Words) -> Words:
    return tuple(search.states[row * len(like) :][: len(like)].tolist())


def _allocate(program: Program, capacity: int) -> Search:
    width, moves = len(program.like), program.most_moves
    sizes = 8, width * capacity, 2 * capacity, 3 * capacity, 2 * capacity, moves, width * moves
    return Search(*(np.zeros(size, np.int64) for size in sizes))


def _grown(program: Program, old: Search) -> Search:
    budget, capacity = program.budget, len(old.trails) // 2
    size_each = 8 * (len(program.like) + 7)
    if capacity == ROW or old.registers[SERIAL] > ROW:
        raise Stopped("memory", f"the search passed the limit of {ROW:,} states")
    budget.reserve(size_each * capacity * 5 // 4)
    new = _allocate(program, min(3 * capacity, budget.room() // size_each, ROW))
    new = new._replace(registers=old.registers)
    new.heap[: 3 * old.registers[WAITING]] = old.heap[: 3 * old.registers[WAITING]]
    new.states[: len(old.states)], new.trails[: len(old.trails)] = old.states, old.trails
    program.compile(refile, old.index, new.index)(old.index, new.index)
    return new
