"""Breadth-first search on packed rules of any width.

All states stand in one array in the order found, which is also the queue. A hash index says
whether a state is there already. States come out in the same order as from the plain engines.
"""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import numpy as np
from attrs import evolve

from statespace.bits import prefetch
from statespace.compiler import hooks
from statespace.compiler.kernels import Kernel, compiled
from statespace.compiler.program import Program
from statespace.compiler.words import Array, load, scale, scramble, store
from statespace.core.budget import Budget
from statespace.core.errors import Stopped
from statespace.core.record import Words
from statespace.core.rules import AnyRules, plain_data
from statespace.engines.routes import RouteSearch

BATCH = 32  # states expanded together, so that their children's cache misses overlap
SLICE = 1 << 17  # states between looks at the budget
FIRST_CAPACITY = 1 << 16
MOST_STATES = (1 << 31) - 1
ROW = (1 << 32) - 1  # an index entry holds the row plus one here, and half of the hash above


class Reached(NamedTuple):
    states: Array
    parents: Array  # the row that each state was found from; empty if no route is wanted
    entries: Array  # the hash index, at most half full
    moves: Array
    children: Array  # of the current batch
    origins: Array  # beside `children`


def expand(
    data: object, like: Words, reached: Reached, head: int, end: int, count: int
) -> tuple[int, int, bool]:
    """Expand rows `head` to `end` while there is room. Return the new head and count of states,
    and whether the search stopped because a route is wanted and the last state is a goal."""
    entries = reached.entries
    while head < end and count + len(reached.origins) <= len(entries) // 2:
        batch_end, born = min(head + BATCH, end), 0
        for row in range(head, batch_end):
            state = load(reached.states, row, like)
            for at in range(hooks.moves(data, state, reached.moves)):
                child = hooks.apply(data, state, reached.moves[at])
                prefetch(entries, scale(scramble(child), len(entries)))
                store(reached.children, born, child)
                reached.origins[born] = row
                born += 1
        head = batch_end
        for at in range(born):
            child = load(reached.children, at, like)
            if admit(reached, child, count):
                count += 1
                if len(reached.parents):
                    reached.parents[count - 1] = reached.origins[at]
                    if hooks.solved(data, child):
                        return head, count, True
    return head, count, False


def find(reached: Reached, state: Words) -> int:
    """Where the index has a state's entry, or else the empty place where that belongs."""
    entries, mixed = reached.entries, scramble(state)
    at = scale(mixed, len(entries))
    while entries[at]:
        entry = entries[at]
        if entry >> 32 == mixed >> 32 and load(reached.states, (entry & ROW) - 1, state) == state:
            break
        at = at + 1 if at + 1 < len(entries) else 0
    return at


def meet(like: Words, states: Array, first: int, end: int, other: Reached) -> tuple[int, int]:
    """The first of some rows whose state another search has reached, and its row there; or -1."""
    for row in range(first, end):
        ahead = load(states, min(row + BATCH, end - 1), like)
        prefetch(other.entries, scale(scramble(ahead), len(other.entries)))
        entry = other.entries[find(other, load(states, row, like))]
        if entry:
            return row, (entry & ROW) - 1
    return -1, -1


def admit(reached: Reached, state: Words, row: int) -> bool:
    """Put a state in `row`, unless it has been reached before."""
    at = find(reached, state)
    if reached.entries[at]:
        return False
    reached.entries[at] = scramble(state) & ~ROW | row + 1
    store(reached.states, row, state)
    return True


def refile(old: Array, entries: Array) -> None:
    """Copy index entries into a larger index. Each holds enough of its hash to find its place."""
    for entry in old:
        if entry:
            at = scale(entry, len(entries))
            while entries[at]:
                at = at + 1 if at + 1 < len(entries) else 0
            entries[at] = entry


class _Search:
    """The arrays of one search, which grow as it goes."""

    def __init__(self, rules: AnyRules, budget: Budget, for_route: bool) -> None:
        self._rules, self._budget, self._for_route = rules, budget, for_route
        self._program = Program(rules, budget)
        self._data = self._program.data
        self._reached = self._allocate(FIRST_CAPACITY)
        self._head, self.count, self.found = 0, 1, False
        arguments = self._data, rules.start, self._reached, 0, 0, 0
        self._expand = self._program.compile(expand, *arguments)
        self._refile = compiled(refile, (self._reached.entries,) * 2, budget)
        self._meet: Kernel | None = None
        admit(self._reached, rules.start, 0)

    def advance(self) -> range:
        """Expand the last layer, and return the rows of the next."""
        end = self.count
        while self._head < end and not self.found:
            if self.count + len(self._reached.origins) > len(self._reached.entries) // 2:
                self._grow()
            head, stop = self._head, min(end, self._head + SLICE)
            with self._program.replaying(map(self._words, range(head, stop))):
                self._head, self.count, self.found = self._expand(
                    self._data, self._rules.start, self._reached, head, stop, self.count
                )
            self._budget.tick(self._head - head)
        return range(end, self.count)

    def state(self, row: int) -> Any:
        assert self._rules.unpack
        return self._rules.unpack(self._words(row))

    def _words(self, row: int) -> Words:
        width = len(self._rules.start)
        return tuple(self._reached.states[row * width :][:width].tolist())

    def meeting(self, rows: range, other: "_Search") -> tuple[int, int] | None:
        """The first of these rows that the other search has reached, and its row there."""
        like, states = self._rules.start, self._reached.states
        arguments = like, states, 0, 0, other._reached
        kernel = self._meet = self._meet or compiled(meet, arguments, self._budget)
        for first in range(rows.start, rows.stop, 8 * SLICE):
            self._budget.tick(0)
            found = kernel(like, states, first, min(first + 8 * SLICE, rows.stop), other._reached)
            if found[0] >= 0:
                return found  # type: ignore[no-any-return]
        return None

    def path(self, last: int) -> list[Any]:
        """The states from the start to the one in this row."""
        rows = [last]
        while rows[-1]:
            rows.append(int(self._reached.parents[rows[-1]]))
        return [self.state(row) for row in reversed(rows)]

    def _allocate(self, capacity: int) -> Reached:
        width, moves = len(self._rules.start), max(1, self._rules.max_moves)
        return Reached(
            states=np.empty(capacity * width, np.int64),
            parents=np.empty(capacity if self._for_route else 0, np.int32),
            entries=np.zeros(2 * capacity, np.int64),
            moves=np.empty(moves, np.int64),
            children=np.empty(BATCH * moves * width, np.int64),
            origins=np.empty(BATCH * moves, np.int64),
        )

    def _grow(self) -> None:
        old, width = self._reached, len(self._rules.start)
        size_each, capacity = 8 * width + 16 + 4 * self._for_route, len(old.entries) // 2
        if capacity == MOST_STATES:
            raise Stopped("size", f"the search passed the limit of {MOST_STATES:,} states")
        self._budget.reserve(size_each * capacity * 5 // 4)
        new = self._allocate(min(4 * capacity, self._budget.room() // size_each, MOST_STATES))
        step = 16 * SLICE
        for at in range(0, max(len(old.entries), len(old.states)), step):
            self._refile(old.entries[at : at + step], new.entries)
            for source, copy in (old.states, new.states), (old.parents, new.parents):
                copy[at : min(at + step, len(source))] = source[at : at + step]
            self._budget.tick(0)
        self._reached = new


class _Layer(Collection[Any]):
    """Some rows of a search, unpacked only if someone looks at them."""

    def __init__(self, search: _Search, rows: range) -> None:
        self._search, self._rows = search, rows

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Any]:
        return map(self._search.state, self._rows)

    def __contains__(self, state: object) -> bool:
        return state in iter(self)


def layers(rules: AnyRules, budget: Budget) -> Iterator[Collection[Any]]:
    """Yield the states at each distance from the start, each state once."""
    search, rows = _Search(rules, budget, for_route=False), range(1)
    while rows:
        yield _Layer(search, rows)
        rows = search.advance()


def shortest_route(rules: AnyRules, budget: Budget) -> RouteSearch[Any]:
    """Find a route with the fewest moves."""
    assert rules.solved
    search, distance = _Search(rules, budget, for_route=True), 0
    search.found = rules.solved(plain_data(rules.data), rules.start)
    while not search.found:
        distance += 1
        yield distance
        if not search.advance():
            return None
    return search.path(search.count - 1)


def route_from_both_ends(rules: AnyRules, goal: Words, budget: Budget) -> RouteSearch[Any]:
    """Find a route with the fewest moves to the only goal, where all moves are reversible."""
    aimless = evolve(rules, solved=None)
    ahead, behind = (
        _Search(evolve(aimless, start=end), budget, True) for end in (rules.start, goal)
    )
    last = {ahead: range(1), behind: range(1)}
    side, other, distance = ahead, behind, 0
    # No earlier layers met, so whatever the newest layer meets is in the other side's newest.
    while not (rows := side.meeting(last[side], other)):
        distance += 1
        yield distance
        side, other = sorted(last, key=lambda search: len(last[search]))
        last[side] = side.advance()
        if not last[side]:
            return None
    here, there = rows if side is ahead else rows[::-1]
    return ahead.path(here) + behind.path(there)[-2::-1]
