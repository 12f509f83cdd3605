"""IDA* on a game's own rules: passes, each within a larger bound than the last."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from attrs import evolve

from statespace.compiler.hooks import UNBOUNDED
from statespace.compiler.program import Program
from statespace.compiler.words import LARGEST, words_at
from statespace.core.budget import Budget
from statespace.core.errors import NotCompiled, Stopped
from statespace.core.protocols import Move, Puzzle
from statespace.core.record import Words
from statespace.core.rules import AnyRules
from statespace.engines.support.routes import RouteSearch
from statespace.native.idastar import kernel
from statespace.native.idastar.kernel import Pass, TreeLevels
from statespace.native.idastar.passes import CHUNK, NO_SPLIT, Passes, new_tasks, nodes_to_goal
from statespace.native.idastar.perimeter import Filters, Perimeter, no_filters
from statespace.native.support.driver import Driver, copied_into, new_registers
from statespace.native.support.memory import private_words

FIRST_DEPTH = 96
RECENT_STATES = 1 << 17
MOST_REPEATS = 30  # of each state in the outermost filter
TOO_MANY_TRANSPOSITIONS = "too many routes lead to each state for a search that keeps no states"


class NativeIdaStar:
    """Finds cheapest routes under one set of rules, from any state that they can pack.

    Given all the `goals` of rules whose moves are reversible and cost 1, it hashes the states near
    them. Like all IDA*, it never ends on a puzzle that has cycles and no solution.
    """

    def __init__(self, rules: AnyRules, budget: Budget, goals: Sequence[Words] = ()) -> None:
        self._rules, self._budget = rules, budget
        moves = rules.moves if goals else rules.shortcuts or rules.moves
        self._program = program = Program(evolve(rules, moves=moves), budget)
        self._level = max(CHUNK * program.most_moves, len(goals))
        self._recent = RECENT_STATES if goals else 0
        self._driver = Driver[TreeLevels, Pass](
            program,
            kernel.search,
            self._new_pass(0, NO_SPLIT, no_filters() if goals else None),
            allocate=lambda: self._new_tree(FIRST_DEPTH),
            states_in=self._states_in,
            enlarge=lambda tree: copied_into(self._new_tree(2 * len(tree.heads)), tree, budget),
        )
        self._backwards = Passes(self._driver, budget, partial(_write_roots, goals))
        self._perimeter = (
            Perimeter(self._fill, len(goals), program.most_moves, budget) if goals else None
        )

    def route(self, start: Puzzle[Move], lower: int = 0) -> RouteSearch[Puzzle[Move]]:
        """Search from `start`, where no route is known to cost less than `lower`."""
        rules, data, perimeter = self._rules, self._program.plain_data, self._perimeter
        assert rules.pack and rules.unpack and rules.solved
        words = rules.pack(start)
        if rules.solved(data, words):
            return [start]
        estimate = rules.estimate(data, words, UNBOUNDED) if rules.estimate else 0
        bound = int(min(max(lower, estimate), UNBOUNDED))
        passes = Passes(self._driver, self._budget, partial(_write_roots, [words]))
        while bound < UNBOUNDED:
            yield bound
            if bound > LARGEST:
                raise NotCompiled("cost or estimate, whose sums must be within 2**52")
            filters = perimeter.filters if perimeter else None
            passes.run(self._new_pass(bound, passes.split, filters))
            if perimeter:
                perimeter.record(bound, passes.visits)
            if tree := passes.winner:
                path = (words_at(tree.states, node, len(words)) for node in nodes_to_goal(tree))
                return list(map(rules.unpack, path))
            bound = passes.next_bound
            if perimeter:
                perimeter.grow(passes.forecast)
                if perimeter.repeats > MOST_REPEATS:
                    raise Stopped("memory", TOO_MANY_TRANSPOSITIONS)
        return None

    def _fill(self, filters: Filters) -> int:
        passes, radius = self._backwards, len(filters.ends) - 1
        passes.run(self._new_pass(radius, passes.split, filters))
        return sum(passes.visits[radius : radius + 1])

    def _states_in(self, tree: TreeLevels) -> Iterator[Words]:
        for depth, end in enumerate(tree.ends):
            for node in range(depth * self._level, end):
                yield words_at(tree.states, node, len(self._program.like))

    def _new_pass(self, bound: int, split: int, filters: Filters | None) -> Pass:
        rules, most = self._rules, self._program.most_moves
        at_once = rules.origin.makes_children_at_once
        return Pass(new_tasks(), bound, split, most, rules.reversible, at_once, filters)

    def _new_tree(self, depth: int) -> TreeLevels:
        level = self._level
        return TreeLevels(
            registers=new_registers(),
            heads=private_words(depth),
            ends=private_words(depth),
            totals=private_words(depth),
            visits=private_words(depth),
            states=private_words(depth * level * len(self._program.like)),
            parents=private_words(depth * level),
            costs=private_words(depth * level),
            moves=private_words(level),
            origins=private_words(level),
            recent=private_words(self._recent * len(self._program.like)),
            recent_depths=private_words(self._recent),
        )


def _write_roots(roots: Sequence[Words], tree: TreeLevels) -> int:
    tree.states[: len(roots) * len(roots[0])] = np.ravel(roots)
    tree.parents[: len(roots)] = range(len(roots))
    tree.recent_depths[:] = 0
    return len(roots)
