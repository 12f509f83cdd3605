"""Asks the kernel of minimax its questions, and lets the table grow between rounds."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from attrs import evolve

from statespace.compiler.hooks import UNBOUNDED
from statespace.compiler.program import Program
from statespace.core.budget import Budget
from statespace.core.errors import Cycle, Stopped
from statespace.core.oracle import Oracle
from statespace.core.record import Words
from statespace.core.rules import AnyRules
from statespace.core.values import INFINITY, Bounds
from statespace.native.minimax import kernel
from statespace.native.minimax.kernel import DEPTH, HAS_LARGE, LOST, LOWER, UPPER, Shared, Stack
from statespace.native.minimax.table_growth import GrowingTable
from statespace.native.support.driver import Driver, copied_into, new_registers
from statespace.native.support.memory import private_words

FIRST_DEPTH = 64
SOLO_VISITS = 1000  # a search this short is over before threads could start
LONGEST_ROUND = 1 << 21  # visits


class NativeMinimax(Oracle[Any]):
    """Compiled zero-window minimax. Its table grows while that pays, up to the memory limit."""

    name = "native-minimax"

    def __init__(self, rules: AnyRules, budget: Budget) -> None:
        self._budget, self._program = budget, Program(_for_search(rules, budget), budget)
        self._rules = rules = self._program.rules
        self._key = rules.key(self._program.plain_data, rules.start) if rules.key else rules.start
        self._table = GrowingTable(self._key, budget)
        self._driver: Driver[Stack, Shared] | None = None  # nothing is compiled before a probe

    def probe(self, state: object, target: int) -> Bounds:
        driver = self._driver = self._driver or self._new_driver()
        threads, words = self._budget.threads, self._pack(state)
        for stack in driver.begin(threads):
            _set_root(stack, words, target)
        driver.advance(SOLO_VISITS, threads=1)
        while not driver.finders:
            self._adapt_table(driver)
            visits = self._table.current.words.nbytes // 64 // threads
            driver.advance(max(SOLO_VISITS, min(LONGEST_ROUND, visits)))
        return _bounds_in(driver.finders[0])

    def known(self, state: object) -> Bounds:
        if self._driver and self._rules.origin.fits(state):
            with suppress(Stopped):  # a rule does not return
                [stack] = self._driver.begin(threads=1)
                _set_root(stack, self._pack(state), 0)
                self._driver.run_without_visits(stack)
                return _bounds_in(stack)
        return Bounds()

    def _pack(self, state: object) -> Words:
        assert self._rules.pack
        words: Words = self._rules.pack(state)
        return words

    def _adapt_table(self, driver: Driver[Stack, Shared]) -> None:
        self._table.adapt(driver.total(LOST), has_large=driver.total(HAS_LARGE) > 0)
        if driver.shared.table is not self._table.current:
            driver.shared = driver.shared._replace(table=self._table.current)
            for stack in driver.workspaces:
                stack.registers[LOST] = 0

    def _new_driver(self) -> Driver[Stack, Shared]:
        shared = Shared(
            self._table.current,
            claims=np.zeros(kernel.CLAIMS, np.int64),
            has_company=self._budget.threads > 1,
            eager=not self._rules.costly_key,
            learns=not self._rules.rank,
            label_shift=self._rules.origin.move_name_bit,
        )
        return Driver(
            self._program,
            kernel.search,
            shared,
            allocate=lambda: self._new_stack(FIRST_DEPTH),
            states_in=self._path,
            enlarge=self._deepened,
        )

    def _path(self, stack: Stack) -> Iterator[Words]:
        """The states of a stack's frames. Those past its depth are left from earlier."""
        rows = stack.states.reshape(-1, len(self._rules.start))
        yield from map(tuple, rows[stack.frames["slot"]].tolist())

    def _new_stack(self, depth: int) -> Stack:
        slots = 1 + depth * self._program.most_moves
        return Stack(
            registers=new_registers(),
            frames=np.zeros(depth, kernel.FRAME),
            slots=np.zeros(slots, kernel.SLOT),
            states=private_words(slots * len(self._rules.start)),
            keys=private_words(slots * len(self._key)),
            queue=private_words(slots),
            moves=private_words(self._program.most_moves),
            history=private_words(1 << kernel.HISTORY_BITS),
        )

    def _deepened(self, stack: Stack) -> Stack:
        if len(set(self._path(stack))) < len(stack.frames):
            raise Cycle
        return copied_into(self._new_stack(2 * len(stack.frames)), stack, self._budget)


def _for_search(rules: AnyRules, budget: Budget) -> AnyRules:
    """The rules with their shortcuts for moves, and with symmetry for a key if they have none."""
    if (
        rules.canonical
        and not rules.key
        and (reduced := Program.with_symmetry(rules, budget)).has_symmetry
    ):
        canonical: Any = reduced.rules.canonical
        rules = evolve(rules, key=canonical, costly_key=True)
    return evolve(rules, moves=rules.shortcuts or rules.moves)


def _set_root(stack: Stack, words: Words, target: int) -> None:
    stack.states[: len(words)] = words
    stack.slots["target"][0] = target
    stack.registers[DEPTH] = -1


def _bounds_in(stack: Stack) -> Bounds:
    lower, upper = int(stack.registers[LOWER]), int(stack.registers[UPPER])
    return Bounds(
        -INFINITY if lower <= -UNBOUNDED else lower,
        INFINITY if upper >= UNBOUNDED else upper,
    )
