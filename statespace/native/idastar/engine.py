"""The passes of IDA*, each within a larger bound than the last."""

from collections.abc import Iterator

import numpy as np
from attrs import evolve

from statespace.compiler.hooks import UNBOUNDED
from statespace.compiler.program import Program
from statespace.compiler.words import LARGEST, words_at
from statespace.core.budget import Budget
from statespace.core.errors import NotCompiled
from statespace.core.protocols import Move, Puzzle
from statespace.core.record import Words
from statespace.core.rules import AnyRules
from statespace.engines.support.routes import RouteSearch
from statespace.native.idastar import kernel
from statespace.native.idastar.kernel import DEPTH, GOAL, NEXT_BOUND, TASK, Pass, TreeLevels
from statespace.native.support.driver import Driver, copied_into, new_registers
from statespace.native.support.memory import LINE, private_words

FIRST_DEPTH = 96
SOLO_VISITS = 12_000  # a pass this short is over before threads could start
STATES_TO_SHARE = 512  # for each thread, in the split level of the pass before
NO_SPLIT = -1


class NativeIdaStar:
    """Finds cheapest routes under one set of rules, from any state that they can pack.

    Like all IDA*, it never ends on a puzzle that has cycles and no solution.
    """

    def __init__(self, rules: AnyRules, budget: Budget) -> None:
        self._rules, self._budget = rules, budget
        self._program = Program(evolve(rules, moves=rules.shortcuts or rules.moves), budget)
        self._driver = Driver[TreeLevels, Pass](
            self._program,
            kernel.search,
            self._new_pass(0, NO_SPLIT),
            allocate=lambda: self._new_tree(FIRST_DEPTH),
            states_in=self._states_in,
            enlarge=lambda tree: copied_into(self._new_tree(2 * len(tree.heads)), tree, budget),
        )

    def route(self, start: Puzzle[Move], lower: int = 0) -> RouteSearch[Puzzle[Move]]:
        """Search from `start`, where no route is known to cost less than `lower`."""
        rules, data = self._rules, self._program.plain_data
        assert rules.pack and rules.unpack and rules.solved
        words = rules.pack(start)
        if rules.solved(data, words):
            return [start]
        estimate = rules.estimate(data, words, UNBOUNDED) if rules.estimate else 0
        bound = int(min(max(lower, estimate), UNBOUNDED))
        split = NO_SPLIT
        while bound < UNBOUNDED:
            yield bound
            if bound > LARGEST:
                raise NotCompiled("cost or estimate, whose sums must be within 2**52")
            before = self._budget.visited
            trees = self._search_within(words, bound, split)
            if finders := self._driver.finders:
                winner = min(finders, key=lambda tree: int(tree.registers[TASK]))
                return list(map(rules.unpack, self._path(winner)))
            bound = min(int(tree.registers[NEXT_BOUND]) for tree in trees)
            if self._budget.visited - before > SOLO_VISITS and self._budget.threads > 1:
                split = self._split_after(trees[0], split)
        return None

    def _search_within(self, start: Words, bound: int, split: int) -> list[TreeLevels]:
        """Make one pass, and return the trees that it used."""
        driver, threads = self._driver, 1 if split == NO_SPLIT else self._budget.threads
        driver.shared = self._new_pass(bound, split)
        for tree in driver.begin(threads):
            _set_root(tree, start)
        while driver.advance():
            pass
        return driver.workspaces[:threads]

    def _split_after(self, tree: TreeLevels, split: int) -> int:
        """The highest level that was wide enough to share. Any tree counts all down to `split`."""
        totals = tree.totals[: split + 1 if split != NO_SPLIT else None]
        wide = np.flatnonzero(totals >= STATES_TO_SHARE * self._budget.threads)
        return int(wide[0] if len(wide) else totals.argmax())

    def _path(self, tree: TreeLevels) -> list[Words]:
        slots = [int(tree.registers[GOAL])]
        while slots[-1]:
            slots.append(int(tree.parents[slots[-1]]))
        return [words_at(tree.states, slot, len(self._program.like)) for slot in reversed(slots)]

    def _states_in(self, tree: TreeLevels) -> Iterator[Words]:
        for depth, end in enumerate(tree.ends):
            for slot in range(depth * len(tree.moves), end):
                yield words_at(tree.states, slot, len(self._program.like))

    def _new_pass(self, bound: int, split: int) -> Pass:
        rules, tasks = self._rules, private_words(2 * LINE)
        tasks[kernel.WINNER], at_once = UNBOUNDED, rules.origin.makes_children_at_once
        return Pass(tasks, bound, split, self._program.most_moves, rules.reversible, at_once)

    def _new_tree(self, depth: int) -> TreeLevels:
        level = kernel.CHUNK * self._program.most_moves
        return TreeLevels(
            registers=new_registers(),
            heads=private_words(depth),
            ends=private_words(depth),
            totals=private_words(depth),
            states=private_words(depth * level * len(self._program.like)),
            parents=private_words(depth * level),
            costs=private_words(depth * level),
            moves=private_words(level),
            origins=private_words(level),
        )


def _set_root(tree: TreeLevels, start: Words) -> None:
    """Make `start` the only state of a tree."""
    tree.states[: len(start)] = start
    tree.heads[0], tree.ends[0] = 0, 1
    tree.totals[:] = 0
    registers = tree.registers
    registers[DEPTH], registers[NEXT_BOUND], registers[TASK], registers[GOAL] = 0, UNBOUNDED, 0, -1
