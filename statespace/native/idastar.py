"""IDA* on packed rules, on all cores: the passes, memory and threads around `idastar_kernel`."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from attrs import evolve

from statespace.compiler.hooks import UNBOUNDED
from statespace.compiler.program import Program
from statespace.compiler.words import LARGEST, Array
from statespace.core.budget import Budget
from statespace.core.errors import NotCompiled
from statespace.core.record import Words
from statespace.core.rules import AnyRules
from statespace.engines.support.routes import RouteSearch
from statespace.native import idastar_kernel as kernel
from statespace.native.idastar_kernel import DEPTH, GOAL, NEXT_BOUND, TASK, VISITS, Pass, Tree
from statespace.native.support.thread_pool import run_together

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
        self._data = self._program.data
        self._trees = [self._new_tree(FIRST_DEPTH) for _ in range(budget.threads)]
        self._shared = _apart(24)
        most_moves, at_once = self._program.most_moves, rules.origin.makes_children_at_once
        terms = self._terms = Pass(0, NO_SPLIT, most_moves, rules.reversible, at_once)
        arguments = self._data, rules.start, self._trees[0], self._shared, terms, 0
        self._search = self._program.compile(kernel.search, *arguments)

    def route(self, start: Any, lower: int = 0) -> RouteSearch[Any]:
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
            trees, winner = self._pass(words, self._terms._replace(bound=bound, split=split))
            if winner:
                return list(map(rules.unpack, self._path(winner)))
            bound = min(int(tree.registers[NEXT_BOUND]) for tree in trees)
            if self._budget.visited - before > SOLO_VISITS and len(self._trees) > 1:
                split = self._split_after(trees, split)
        return None

    def _pass(self, start: Words, terms: Pass) -> tuple[list[Tree], Tree | None]:
        """Search within one bound. Return the trees used, and the one that holds the route."""
        threads = range(1 if terms.split == NO_SPLIT else len(self._trees))
        self._shared[:] = 0
        self._shared[kernel.WINNER] = UNBOUNDED
        for thread in threads:
            _plant(self._trees[thread], start)
        outcomes = dict.fromkeys(threads, kernel.PAUSED)
        if len(threads) == 1:
            outcomes[0] = self._run(0, terms, 10 * SOLO_VISITS)
        while busy := [t for t in threads if outcomes[t] in (kernel.PAUSED, kernel.TOO_DEEP)]:
            for thread in busy:
                if outcomes[thread] == kernel.TOO_DEEP:
                    self._trees[thread] = self._deepened(self._trees[thread])
            jobs = [partial(self._run, thread, terms, UNBOUNDED) for thread in busy]
            outcomes |= zip(busy, run_together(jobs, self._shared, self._count_visits), strict=True)
        self._count_visits()
        finders = (self._trees[thread] for thread in threads if outcomes[thread] == kernel.FOUND)
        winner = min(finders, key=lambda tree: tree.registers[TASK], default=None)
        return self._trees[: len(threads)], winner

    def _run(self, thread: int, terms: Pass, quota: int) -> int:
        tree = self._trees[thread]
        with self._program.replaying(self._words(tree, slot) for slot in _slots_in_use(tree)):
            outcome = self._search(self._data, self._rules.start, tree, self._shared, terms, quota)
        if outcome == kernel.TOO_DEEP:
            self._shared[kernel.HALT] = 1
        return int(outcome)

    def _count_visits(self) -> None:
        self._program.count(sum(int(tree.registers[VISITS]) for tree in self._trees))

    def _split_after(self, trees: list[Tree], split: int) -> int:
        """The highest level that was wide enough to share. Any tree counts all down to `split`."""
        totals = trees[0].totals[: split + 1 if split != NO_SPLIT else None]
        wide = np.flatnonzero(totals >= STATES_TO_SHARE * len(self._trees))
        return int(wide[0] if len(wide) else totals.argmax())

    def _words(self, tree: Tree, slot: int) -> Words:
        width = len(self._rules.start)
        return tuple(tree.states[slot * width : (slot + 1) * width].tolist())

    def _path(self, tree: Tree) -> list[Words]:
        slots = [int(tree.registers[GOAL])]
        while slots[-1]:
            slots.append(int(tree.parents[slots[-1]]))
        return [self._words(tree, slot) for slot in reversed(slots)]

    def _new_tree(self, depth: int) -> Tree:
        level = kernel.CHUNK * max(1, self._rules.max_moves)
        slots = depth * level
        words = slots * len(self._rules.start)
        return Tree(*map(_apart, [8, depth, depth, depth, words, slots, slots, level, level]))

    def _deepened(self, old: Tree) -> Tree:
        self._budget.reserve(2 * sum(array.nbytes for array in old))
        new = self._new_tree(2 * len(old.heads))
        for source, copy in zip(old, new, strict=True):
            copy[: len(source)] = source
        return new


def _apart(words: int) -> Array:
    """Zeros that share no cache line with what another thread writes."""
    return np.zeros(words + 32, np.int64)[16:-16]


def _plant(tree: Tree, start: Words) -> None:
    """Make `start` the only state of a tree."""
    tree.states[: len(start)] = start
    tree.heads[0], tree.ends[0] = 0, 1
    tree.totals[:] = 0
    registers = tree.registers
    registers[DEPTH], registers[NEXT_BOUND], registers[TASK], registers[GOAL] = 0, UNBOUNDED, 0, -1


def _slots_in_use(tree: Tree) -> Iterator[int]:
    for depth, end in enumerate(tree.ends):
        yield from range(depth * len(tree.moves), end)
