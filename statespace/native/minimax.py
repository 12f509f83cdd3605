"""Minimax on packed rules, on all cores: the memory and threads around `minimax_kernel`."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from statespace.compiler.hooks import UNBOUNDED
from statespace.compiler.kernels import Kernel, compiled
from statespace.compiler.program import Program
from statespace.compiler.words import Array
from statespace.core.budget import Budget
from statespace.core.errors import Cycle
from statespace.core.oracle import Oracle
from statespace.core.rules import AnyRules
from statespace.core.values import INFINITY, Bounds
from statespace.native import minimax_kernel as kernel
from statespace.native import table
from statespace.native.crew import run_together, share_out
from statespace.native.minimax_kernel import DEPTH, LOWER, UPPER, VISITS, Shared, Stack

FIRST_TABLE = 1 << 22  # bytes
SPARE_MEMORY = 1 << 24  # bytes that the table leaves for everything else
FIRST_DEPTH = 128
SOLO_VISITS = 1000  # a search this short is over before threads could start
REFILE_BUCKETS = 1 << 15  # at a time, between looks at the budget


class NativeMinimax(Oracle[Any]):
    """Compiled zero-window minimax. Its table grows with the search, up to the memory limit."""

    name = "native-minimax"

    def __init__(self, rules: AnyRules, budget: Budget) -> None:
        self._rules, self._budget, self._program = rules, budget, Program(rules, budget)
        self._key = rules.key(self._program.plain_data, rules.start) if rules.key else rules.start
        self._constants = self._program.data, rules.start, self._key
        self._shared = Shared(
            table.allocate(FIRST_TABLE, self._key),
            halt=np.zeros(table.LINE, np.int64),
            eager=not rules.costly_key,
        )
        self._stacks = [self._new_stack(FIRST_DEPTH) for _ in range(budget.threads)]
        self._can_grow = True
        self._growth: tuple[Array, set[int]] | None = None  # a new table, and the parts it lacks
        self._search: Kernel | None = None

    def probe(self, state: Any, target: int) -> Bounds:
        if self._search is None:
            arguments = (*self._constants, self._shared, self._stacks[0], 0)
            self._search = self._program.compile(kernel.search, *arguments)
        for stack in self._stacks:
            self._begin(stack, state, target)
        outcomes = [self._run(self._stacks[0], SOLO_VISITS)]
        while kernel.ANSWERED not in outcomes:
            self._make_room(outcomes)
            jobs = [partial(self._run_and_halt, stack) for stack in self._stacks]
            outcomes = run_together(jobs, self._shared.halt, self._count_visits)
        self._count_visits()
        return _bounds_in(self._stacks[outcomes.index(kernel.ANSWERED)])

    def known(self, state: Any) -> Bounds:
        if self._search is None:
            return Bounds()
        stack = self._stacks[0]
        self._begin(stack, state, 0)
        self._run(stack, 0)
        return _bounds_in(stack)

    def _begin(self, stack: Stack, state: Any, target: int) -> None:
        assert self._rules.pack
        words = self._rules.pack(state)
        stack.states[: len(words)] = words
        stack.slots["target"][0] = target
        stack.registers[DEPTH] = -1
        self._shared.halt[0] = 0

    def _run(self, stack: Stack, quota: int) -> int:
        assert self._search
        with self._program.replaying(self._path(stack)):
            return int(self._search(*self._constants, self._shared, stack, quota))

    def _path(self, stack: Stack) -> Iterator[tuple[int, ...]]:
        """The states of a stack's frames. Those past its depth are left from earlier."""
        rows = stack.states.reshape(-1, len(self._rules.start))
        yield from map(tuple, rows[stack.frames["slot"]].tolist())

    def _run_and_halt(self, stack: Stack) -> int:
        """Search until this thread or another needs the driver."""
        quota = INFINITY
        if self._can_grow:  # come back when the table is crowded
            quota = max(self._visits_until_crowded() // len(self._stacks), SOLO_VISITS)
        outcome = self._run(stack, quota)
        self._shared.halt[0] = 1
        return outcome

    def _count_visits(self) -> None:
        self._program.count(sum(int(stack.registers[VISITS]) for stack in self._stacks))

    def _visits_until_crowded(self) -> int:
        return table.capacity(self._shared.table, self._key) * 3 // 4 - self._program.visits

    def _make_room(self, outcomes: list[int]) -> None:
        self._count_visits()
        for thread, outcome in enumerate(outcomes):
            if outcome == kernel.TOO_DEEP:
                self._stacks[thread] = self._deepened(self._stacks[thread])
        if self._growth or (self._can_grow and self._visits_until_crowded() <= 0):
            self._grow_table()

    def _grow_table(self) -> None:
        """Move to a larger table. If a limit stops this, the next call goes on with it."""
        old = self._shared.table
        refile = compiled(table.refile, (old, old, self._key), self._budget)
        step = REFILE_BUCKETS * table.bucket_size(self._key)
        if not self._growth:
            room = self._budget.room() - SPARE_MEMORY
            # Both tables exist for a moment, so take the last step while the old one is small.
            self._can_grow = room > 16 * old.nbytes
            size = 4 * old.nbytes if self._can_grow else room
            if size <= old.nbytes:
                return
            self._growth = table.allocate(size, self._key), set(range(0, len(old), step))
        new, starts = self._growth

        def move(start: int, thread: int) -> None:
            refile(old[start : start + step], new, self._key)
            starts.remove(start)

        share_out(move, sorted(starts), self._budget)
        self._shared, self._growth = self._shared._replace(table=new), None

    def _new_stack(self, depth: int) -> Stack:
        moves = self._program.most_moves
        slots = 1 + depth * moves
        return Stack(
            registers=np.zeros(2 * table.LINE, np.int64),  # padded, so no line is shared
            frames=np.zeros(depth, kernel.FRAME),
            slots=np.zeros(slots, kernel.SLOT),
            states=np.zeros(slots * len(self._rules.start), np.int64),
            keys=np.zeros(slots * len(self._key), np.int64),
            queue=np.zeros(slots, np.int64),
            ranks=np.zeros(slots, np.int64),
            moves=np.zeros(moves + 2 * table.LINE, np.int64)[table.LINE : -table.LINE],
        )

    def _deepened(self, old: Stack) -> Stack:
        if len(set(self._path(old))) < len(old.frames):
            raise Cycle
        self._budget.reserve(2 * sum(array.nbytes for array in old))
        new = self._new_stack(2 * len(old.frames))
        for source, copy in zip(old, new, strict=True):
            copy[: len(source)] = source
        return new


def _bounds_in(stack: Stack) -> Bounds:
    lower, upper = int(stack.registers[LOWER]), int(stack.registers[UPPER])
    return Bounds(
        -INFINITY if lower <= -UNBOUNDED else lower,
        INFINITY if upper >= UNBOUNDED else upper,
    )
