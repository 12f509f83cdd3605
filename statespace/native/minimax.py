"""Minimax on packed rules, on all cores: the memory and threads around `minimax_kernel`."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from attrs import evolve

from statespace.compiler.hooks import UNBOUNDED
from statespace.compiler.kernels import Kernel, compiled
from statespace.compiler.program import Program
from statespace.compiler.words import Array
from statespace.core.budget import Budget
from statespace.core.errors import Cycle
from statespace.core.oracle import Oracle
from statespace.core.rules import AnyRules
from statespace.core.values import INFINITY, Bounds
from statespace.native import compact_table, table
from statespace.native import minimax_kernel as kernel
from statespace.native.minimax_kernel import (
    DEPTH,
    HAS_LARGE,
    LOST,
    LOWER,
    UPPER,
    VISITS,
    Shared,
    Stack,
)
from statespace.native.support.thread_pool import run_together, share_out

FIRST_TABLE = 1 << 18  # bytes
SPARE_MEMORY = 1 << 24  # bytes that the table leaves for everything else
FIRST_DEPTH = 64
SOLO_VISITS = 1000  # a search this short is over before threads could start
LONGEST_RUN = 1 << 21  # visits, after which the driver has a look
REFILE_BUCKETS = 1 << 15  # at a time, between looks at the budget
# The table grows once it has had to forget work in this proportion. A small one does so at once.
BYTES_PER_LOST_VISIT, WHILE_SMALL, SMALL_TABLE = 32, 1024, 1 << 26


class _Growth(NamedTuple):
    table: Array
    is_compact: bool
    missing: set[int]  # where the parts of the old table start that it still lacks


class NativeMinimax(Oracle[Any]):
    """Compiled zero-window minimax. Its table grows while that pays, up to the memory limit."""

    name = "native-minimax"

    def __init__(self, rules: AnyRules, budget: Budget) -> None:
        self._budget, self._program = budget, Program(_for_search(rules, budget), budget)
        self._rules = rules = self._program.rules
        self._key = rules.key(self._program.plain_data, rules.start) if rules.key else rules.start
        self._constants = self._program.data, rules.start, self._key
        self._shared = Shared(
            table.allocate(FIRST_TABLE, self._key),
            claims=np.zeros(kernel.CLAIMS, np.int64),
            halt=np.zeros(table.LINE, np.int64),
            is_compact=False,
            has_company=budget.threads > 1,
            eager=not rules.costly_key,
            learns=not rules.rank,
            label_shift=rules.origin.move_name_bit,
        )
        self._stacks = [self._new_stack(FIRST_DEPTH) for _ in range(budget.threads)]
        self._can_grow = True
        self._growth: _Growth | None = None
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
        if self._search is None or not self._rules.origin.fits(state):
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
        quota = max(
            SOLO_VISITS, min(LONGEST_RUN, self._shared.table.nbytes // 64 // len(self._stacks))
        )
        outcome = self._run(stack, quota)
        self._shared.halt[0] = 1
        return outcome

    def _count_visits(self) -> None:
        self._program.count(self._total(VISITS))

    def _total(self, register: int) -> int:
        return sum(int(stack.registers[register]) for stack in self._stacks)

    def _make_room(self, outcomes: list[int]) -> None:
        self._count_visits()
        for thread, outcome in enumerate(outcomes):
            if outcome == kernel.TOO_DEEP:
                self._stacks[thread] = self._deepened(self._stacks[thread])
        old = self._shared.table
        if self._shared.is_compact and self._total(HAS_LARGE):
            old[:] = 0  # from now on, values need the other kind of entry
            self._shared = self._shared._replace(is_compact=False)
        rate = WHILE_SMALL if old.nbytes < SMALL_TABLE else BYTES_PER_LOST_VISIT
        pays = self._total(LOST) * rate > old.nbytes
        if self._growth or (self._can_grow and pays):
            self._grow_table()

    def _grow_table(self) -> None:
        """Move to a larger table. If a limit stops this, the next call goes on with it."""
        old, key = self._shared.table, self._key
        step = REFILE_BUCKETS * table.bucket_size(key)
        if not self._growth:
            room = self._budget.room() - SPARE_MEMORY
            # Both tables exist for a moment, so take the last step while the old one is small.
            self._can_grow = room > 8 * old.nbytes
            size = (4 if old.nbytes < SMALL_TABLE else 2) * old.nbytes if self._can_grow else room
            if size <= old.nbytes:
                return
            is_small = len(key) == 1 and not self._total(HAS_LARGE)
            is_compact = is_small and size >= compact_table.LEAST_BYTES
            self._growth = _Growth(
                table.allocate(size, key), is_compact, {*range(0, len(old), step)}
            )
        new, is_compact, starts = self._growth
        rest = (new,) if self._shared.is_compact else (new, key, is_compact)
        kind = compact_table if self._shared.is_compact else table
        rehash = compiled(kind.rehash, (old, 0, 0, *rest), self._budget)

        def move(start: int, thread: int) -> None:
            rehash(old, start, min(start + step, len(old)), *rest)
            starts.remove(start)

        share_out(move, sorted(starts), self._budget)
        self._shared, self._growth = self._shared._replace(table=new, is_compact=is_compact), None
        for stack in self._stacks:
            stack.registers[LOST] = 0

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
            moves=np.zeros(moves + 2 * table.LINE, np.int64)[table.LINE : -table.LINE],
            history=np.zeros(1 << kernel.HISTORY_BITS, np.int64),
        )

    def _deepened(self, old: Stack) -> Stack:
        if len(set(self._path(old))) < len(old.frames):
            raise Cycle
        self._budget.reserve(2 * sum(array.nbytes for array in old))
        new = self._new_stack(2 * len(old.frames))
        for source, copy in zip(old, new, strict=True):
            copy[: len(source)] = source
        return new


def _for_search(rules: AnyRules, budget: Budget) -> AnyRules:
    """The rules with their shortcuts for moves, and with symmetry for a key if they have none."""
    if rules.canonical and not rules.key and (folded := Program.folding(rules, budget)).folds:
        canonical: Any = folded.rules.canonical
        rules = evolve(rules, key=canonical, costly_key=True)
    return evolve(rules, moves=rules.shortcuts or rules.moves)


def _bounds_in(stack: Stack) -> Bounds:
    lower, upper = int(stack.registers[LOWER]), int(stack.registers[UPPER])
    return Bounds(
        -INFINITY if lower <= -UNBOUNDED else lower,
        INFINITY if upper >= UNBOUNDED else upper,
    )
