"""Asks the kernel of minimax its questions, and lets the table grow between rounds."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
from attrs import evolve

from statespace.compiler.hooks import UNBOUNDED
from statespace.compiler.program import Program
from statespace.core.budget import Budget
from statespace.core.errors import Cycle, Stopped
from statespace.core.oracle import Oracle
from statespace.core.origin import PACKED
from statespace.core.record import Words
from statespace.core.reflection.payoff_range import payoff_range
from statespace.core.rules import AnyRules
from statespace.core.values import INFINITY, Bounds
from statespace.native.minimax import kernel
from statespace.native.minimax.kernel import Searcher, Shared
from statespace.native.minimax.ordering import Ordering, by_evaluation, by_policy, by_rank
from statespace.native.minimax.ordering.choice import NO_LEARNING, learning_for
from statespace.native.minimax.ordering.review import RANKS
from statespace.native.minimax.stack import (
    DEPTH,
    FRAME,
    GUESS,
    HAS_LARGE,
    LOST,
    LOWER,
    NODE,
    UPPER,
    Stack,
)
from statespace.native.minimax.table_growth import GrowingTable
from statespace.native.support.driver import VISITS, Driver, copied_into, new_registers
from statespace.native.support.memory import private_words
from statespace.native.support.shape import words_in

FIRST_DEPTH = 64
SOLO_VISITS = 1000  # a search this short is over before threads could start
LONGEST_ROUND, LEARNING_ROUND = 1 << 21, 1 << 20  # visits; after the latter, threads pool weights
UNORDERED_VISITS = 1 << 16  # a search this short is not worth the compiling of a kernel that learns
VISITS_FOR_A_GUESS = 1 << 20

SearchDriver = Driver[Searcher, Shared]


class NativeMinimax(Oracle[Any]):
    """Compiled zero-window minimax. Its table grows while that pays, up to the memory limit.

    Without a `rank`, a long search changes to a kernel that learns an order of moves. If it
    `is_long` for sure, it begins with that one, and the other is never compiled.
    """

    name = "native-minimax"

    def __init__(self, rules: AnyRules, budget: Budget, *, is_long: bool = False) -> None:
        self._budget, self._program = budget, Program(_for_search(rules, budget), budget)
        self._rules = rules = self._program.rules
        self._key = rules.key(self._program.plain_data, rules.start) if rules.key else rules.start
        self._table = GrowingTable(self._key, budget)
        self._ordering: Ordering[Any] = by_rank
        self._learns_at_once = is_long and not rules.rank
        self._driver: SearchDriver | None = None  # nothing is compiled before a probe
        self._guessed: Words | None = None
        self._guess = 0
        self._grown_at = 0  # the driver's visits when the table last changed
        self._ranges: dict[type, Bounds] = {}

    def probe(self, state: object, target: int) -> Bounds:
        if not (limits := self._range(state)).lower < target <= limits.upper:
            return limits
        [finder, *_] = self._search(state, target, UNBOUNDED).finders
        return _bounds_in(finder.stack).meet(self._range(state))

    def guess(self, state: object, target: int) -> int:
        """What looking ahead makes of the value, once a search has had time to learn."""
        if self._rules.rank or self._ordering is by_policy:
            return target
        if (words := self._pack(state)) != self._guessed:
            driver = self._search(state, target, VISITS_FOR_A_GUESS)
            if driver.finders or self._ordering is not by_evaluation:
                return target
            self._guessed, self._guess = words, int(driver.workspaces[0].registers[GUESS])
        return round(self._guess / RANKS)

    def known(self, state: object) -> Bounds:
        if self._driver and self._rules.origin.fits(state):
            with suppress(Stopped):  # a rule does not return
                [searcher] = self._driver.begin(threads=1)
                _set_root(searcher.stack, self._pack(state), 0)
                self._driver.run_without_visits(searcher)
                return _bounds_in(searcher.stack).meet(self._range(state))
        return Bounds()

    def _range(self, state: object) -> Bounds:
        """What the code of a class proves of all values. Only a long search takes time for that."""
        is_class = self._rules.origin is not PACKED
        if is_class and self._ordering is not by_rank and type(state) not in self._ranges:
            self._ranges[type(state)] = payoff_range(state)
        return self._ranges.get(type(state), Bounds())

    def _search(self, state: object, target: int, visits: int) -> SearchDriver:
        """Search until a thread has the answer, or about so many visits are spent."""
        threads, words = self._budget.threads, self._pack(state)
        driver = self._driver or self._new_driver(words, self._learns_at_once)
        end = driver.total(VISITS) + visits
        for searcher in driver.begin(threads):
            _set_root(searcher.stack, words, target)
        driver.advance(SOLO_VISITS, threads=1)
        while not driver.finders and driver.total(VISITS) < end:
            if self._is_time_to_learn(driver):
                self._new_driver(words, learns=True)
                return self._search(state, target, visits)
            self._adapt_table(driver)
            if threads > 1:
                self._ordering.pool([searcher.learner for searcher in driver.workspaces])
            driver.advance(self._next_round(driver))
        return driver

    def _next_round(self, driver: SearchDriver) -> int:
        """The visits for each thread. They are few while the table may soon have to grow."""
        since_growth = driver.total(VISITS) - self._grown_at
        visits = max(self._table.current.words.nbytes // 64, since_growth // 4)
        longest = LONGEST_ROUND if self._rules.rank else LEARNING_ROUND
        return max(SOLO_VISITS, min(longest, visits // self._budget.threads))

    def _is_time_to_learn(self, driver: SearchDriver) -> bool:
        is_unordered = self._ordering is by_rank and not self._rules.rank
        return is_unordered and driver.total(VISITS) >= UNORDERED_VISITS

    def _pack(self, state: object) -> Words:
        assert self._rules.pack
        words: Words = self._rules.pack(state)
        return words

    def _adapt_table(self, driver: SearchDriver) -> None:
        self._table.adapt(driver.total(LOST), has_large=driver.total(HAS_LARGE) > 0)
        if driver.shared.table is not self._table.current:
            driver.shared = driver.shared._replace(table=self._table.current)
            self._grown_at = driver.total(VISITS)
            for searcher in driver.workspaces:
                searcher.registers[LOST] = 0

    def _new_driver(self, root: Words, learns: bool) -> SearchDriver:
        """It takes the place of the present one."""
        program, key = self._program, self._key
        ordering, new_learner = learning_for(program, root) if learns else NO_LEARNING
        shared = Shared(
            self._table.current,
            claims=np.zeros(kernel.CLAIMS, np.int64),
            is_parallel=self._budget.threads > 1,
            eager=not self._rules.costly_key,
        )
        self._driver = Driver(
            program,
            kernel.search_with(ordering),
            shared,
            allocate=lambda: Searcher(_new_stack(program, key, FIRST_DEPTH), new_learner()),
            states_in=lambda each: chain(
                ordering.suspects(each.learner), _path(program, each.stack)
            ),
            enlarge=partial(_deepened, program, key),
        )
        self._ordering, self._grown_at = ordering, 0
        return self._driver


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
    stack.nodes["target"][0] = target
    stack.registers[DEPTH] = -1


def _bounds_in(stack: Stack) -> Bounds:
    lower, upper = int(stack.registers[LOWER]), int(stack.registers[UPPER])
    return Bounds(
        -INFINITY if lower <= -UNBOUNDED else lower,
        INFINITY if upper >= UNBOUNDED else upper,
    )


def _path(program: Program, stack: Stack) -> Iterator[Words]:
    """The states of a stack's frames. Those past its depth are left from earlier."""
    rows = stack.states.reshape(-1, len(program.rules.start))
    yield from words_in(rows[stack.frames["node"]])


def _new_stack(program: Program, key: Words, depth: int) -> Stack:
    nodes = 1 + depth * program.most_moves
    return Stack(
        registers=new_registers(),
        frames=np.zeros(depth, FRAME),
        nodes=np.zeros(nodes, NODE),
        states=private_words(nodes * len(program.rules.start)),
        keys=private_words(nodes * len(key)),
        queue=private_words(nodes),
        moves=private_words(program.most_moves),
    )


def _deepened(program: Program, key: Words, searcher: Searcher) -> Searcher:
    stack, learner = searcher
    if len(set(_path(program, stack))) < len(stack.frames):
        raise Cycle
    larger = _new_stack(program, key, 2 * len(stack.frames))
    return Searcher(copied_into(larger, stack, program.budget), learner)
