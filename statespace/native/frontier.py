"""What a compiled best-first search keeps: the states that it has reached, and a heap of them.

States stand in one array in the order found, with a hash index over them. An entry in the heap is

    | first priority | second priority | serial number: 32 bits, row: 31 bits |
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from statespace.bits import prefetch
from statespace.compiler import hooks
from statespace.compiler.hooks import UNBOUNDED
from statespace.compiler.kernels import compiled
from statespace.compiler.program import Program
from statespace.compiler.words import Array, load, mix, scale, store, unsigned, words_at
from statespace.core.errors import Stopped
from statespace.core.record import Words

COUNT, WAITING, SERIAL, VISITS, CURRENT, LOWER = range(6)  # what `registers` hold
PAUSED, FOUND, EXHAUSTED = range(3)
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


def is_full(search: Search) -> bool:
    most = max(search.registers[COUNT], search.registers[WAITING])
    return bool(most + len(search.moves) > len(search.trails) // 2)


def list_children(data: object, search: Search, state: Words) -> int:
    """Count a visit, fill `moves` and `children`, and start to fetch the children's places."""
    search.registers[VISITS] += 1
    count = hooks.children(data, state, search.moves, search.children, 0)
    for at in range(count):
        prefetch(search.index, scale(mix(load(search.children, at, state)), len(search.index)))
    return count


def place_of(search: Search, state: Words) -> int:
    """Where the index has a state's entry, or else the empty place where that belongs."""
    index, mixed = search.index, mix(state)
    at = scale(mixed, len(index))
    while index[unsigned(at)]:
        row = (index[unsigned(at)] & ROW) - 1
        if index[unsigned(at)] >> 32 == mixed >> 32 and load(search.states, row, state) == state:
            break
        at = at + 1 if at + 1 < len(index) else 0
    return at


def row_of(search: Search, state: Words) -> int:
    """Where a state stands. A new one is added, as if infinitely far away."""
    at = place_of(search, state)
    if not search.index[at]:
        row = search.registers[COUNT]
        search.registers[COUNT] += 1
        search.index[at], search.trails[2 * row] = mix(state) >> 32 << 32 | row + 1, UNBOUNDED
        store(search.states, row, state)
    return int(search.index[at] & ROW) - 1


def precedes(one: Words, other: Words) -> bool:
    """The order of tuples, without a branch that the processor would have to guess."""
    rest = (one[1] < other[1]) | (one[1] == other[1]) & (one[2] < other[2])
    return (one[0] < other[0]) | (one[0] == other[0]) & rest


def push(search: Search, first: int, second: int, row: int) -> None:
    search.registers[WAITING] += 1
    search.registers[SERIAL] += 1
    entry = first, second, search.registers[SERIAL] << 31 | row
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


def rehash(old: Array, index: Array) -> None:
    """Copy entries into a larger index. Each holds enough of its hash to find its place."""
    for entry in old:
        if entry:
            at = scale(entry, len(index))
            while index[at]:
                at = at + 1 if at + 1 < len(index) else 0
            index[at] = entry


def begun(program: Program, roots: list[Words]) -> Search:
    """A search whose first rows wait in the heap, at no cost, each as its own parent."""
    search = _allocate(program, FIRST_CAPACITY + len(roots) + 2 * program.most_moves)
    for words in roots:
        row = row_of(search, words)
        search.trails[2 * row : 2 * row + 2] = 0, row
        push(search, 0, 0, row)
    return search


def path_to(program: Program, search: Search, row: int) -> list[Any]:
    """The states from a root to the one in this row."""
    assert program.rules.unpack
    rows = [int(row)]
    while (parent := int(search.trails[2 * rows[-1] + 1])) != rows[-1]:
        rows.append(parent)
    width = len(program.like)
    return [program.rules.unpack(words_at(search.states, row, width)) for row in reversed(rows)]


def latest(program: Program, *searches: Search) -> Iterator[Words]:
    """The state that each search was last at."""
    for search in searches:
        yield words_at(search.states, search.registers[CURRENT], len(program.like))


def _allocate(program: Program, capacity: int) -> Search:
    width, moves = len(program.like), program.most_moves
    sizes = 8, width * capacity, 2 * capacity, 3 * capacity, 2 * capacity, moves, width * moves
    return Search(*(np.zeros(size, np.int64) for size in sizes))


def with_room(program: Program, old: Search) -> Search:
    if not is_full(old):
        return old
    budget, capacity = program.budget, len(old.trails) // 2
    size_each = 8 * (len(program.like) + 7)
    if capacity == ROW or old.registers[SERIAL] > ROW:
        raise Stopped("memory", f"the search passed the limit of {ROW:,} states")
    budget.reserve(size_each * capacity * 5 // 4)
    new = _allocate(program, min(3 * capacity, budget.room() // size_each, ROW))
    new = new._replace(registers=old.registers)
    in_heap = 3 * min(old.registers[WAITING], old.registers[SERIAL])
    new.heap[:in_heap] = old.heap[:in_heap]
    new.states[: len(old.states)], new.trails[: len(old.trails)] = old.states, old.trails
    compiled(rehash, (old.index, new.index), budget)(old.index, new.index)
    return new
