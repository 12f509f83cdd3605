"""A state as a row of tokens, and operators as the arrays that kernels take.

Facts are numbered anew, orbit by orbit. So a state's facts in order are its tokens in order, and
the *places* that one token can be in are a range of facts.
"""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate
from math import comb, gcd, prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from statespace.compiler.analysis.factored import BLOCKED, FactoredPuzzle, Facts
from statespace.compiler.analysis.ways_back import goal_values, is_reversible
from statespace.core.arrays import RowArray, WordArray
from statespace.core.errors import InputError
from statespace.core.protocols import Move, Puzzle

Flags = NDArray[np.bool_]

LANES = 8  # operators whose children are indexed at once
MOST_GOALS = 1024  # that are listed


class OperatorArrays(NamedTuple):
    """The operators in one direction. A set of them is a row of words, with a bit for each."""

    step: NDArray[np.uint16]  # `step[operator, fact]`, where that is legal
    legal: RowArray  # for each fact, the operators that it allows
    moving: RowArray  # for each fact, the operators that change it
    costs: WordArray


class Tokens:
    def __init__(self, puzzle: FactoredPuzzle) -> None:
        self.puzzle, orbits = puzzle, puzzle.orbits
        self._old = np.array([fact for orbit in orbits for fact in orbit.facts], np.int32)
        self.renumbered = np.append(np.argsort(self._old), BLOCKED).astype(np.int32)
        self.step: Facts = self.renumbered[puzzle.step[:, self._old]]
        self.back: Facts = self.renumbered[puzzle.back[:, self._old]]
        self.variable_of: Facts = puzzle.variable_of[self._old]
        self.in_goal: Flags = puzzle.in_goal[:, self._old]
        ends = accumulate(len(orbit.facts) for orbit in orbits)
        self.places = [  # of each token
            range(end - len(orbit.facts), end)
            for orbit, end in zip(orbits, ends, strict=True)
            for _ in range(orbit.tokens)
        ]
        costs = [operator.cost for operator in puzzle.operators]
        self.unit = gcd(*costs) or 1  # all costs and bounds here are in this unit
        self.costs: WordArray = np.array(costs, np.int64) // self.unit
        self.start = self.of_facts(puzzle.first_fact + np.array(puzzle.start, np.int32))

    def of_facts(self, facts: Facts) -> Facts:
        """The tokens of a state, or of a row of states, whose facts are the puzzle's."""
        return np.sort(self.renumbered[facts])

    def of_state(self, state: Puzzle[Move]) -> Facts:
        facts = self.puzzle.facts_of(state)
        assert facts is not None
        return self.of_facts(facts)

    def path_from(self, start: Puzzle[Move], rows: Iterable[Iterable[int]]) -> list[Puzzle[Move]]:
        """Play the class's own moves, so as to pass through states that have these tokens."""
        path, puzzle = [start], self.puzzle
        for row in rows:
            wanted, state = puzzle.values_of(self._old[list(row)]), path[-1]
            children = map(state.apply, state.moves())
            alike = [child for child in children if puzzle.codec.encode(child) == wanted]
            if not alike:
                raise InputError("the rules do not allow the route that they gave; run `check`.")
            path.append(alike[0])
        return path

    def is_goal(self, state: Facts) -> bool:
        return bool(self.in_goal[:, state].all(axis=1).any())

    def operators(self, step: Facts) -> OperatorArrays:
        """`step` is that of these tokens, or their `back`."""
        legal, moving = as_words(step.T != BLOCKED), as_words((step != np.arange(len(step.T))).T)
        return OperatorArrays(np.ascontiguousarray(step, np.uint16), legal, moving, self.costs)

    @cached_property
    def has_preconditions(self) -> bool:
        return bool((self.step == BLOCKED).any())

    @cached_property
    def has_look_alikes(self) -> bool:
        """Such tokens may take each other's places, so their order in a goal is not known."""
        return len(set(self.places)) < len(self.places)

    @cached_property
    def is_reversible(self) -> bool:
        return is_reversible(self.puzzle)

    @cached_property
    def most_states(self) -> int:
        """An upper bound on the states that can be reached."""
        count, taken = 1, Counter[frozenset[int]]()
        for places, tokens in Counter(self.places).items():
            facts_at = Counter(self.variable_of[places].tolist())
            variables = frozenset(facts_at)
            count *= comb(len(variables) - taken[variables], tokens)
            count *= max(facts_at.values()) ** tokens
            taken[variables] += tokens
        return min(count, prod(self.puzzle.sizes))

    @cached_property
    def goals(self) -> Facts | None:
        """The tokens of each state that is a goal; or None, if there are too many to list."""
        if (goals := goal_values(self.puzzle)) is None or len(goals) > MOST_GOALS:
            return None
        values = np.array(goals, np.int32).reshape(-1, len(self.places))
        return self.of_facts(self.puzzle.first_fact + values)


def as_words(flags: Flags) -> RowArray:
    """Each row of flags as words, the first flag in the lowest bit."""
    padded = np.pad(flags, ((0, 0), (0, -flags.shape[1] % 64)))
    return np.ascontiguousarray(np.packbits(padded, axis=1, bitorder="little")).view(np.int64)


def lanes_of(weights: WordArray, step: Facts) -> RowArray:
    """For some facts, a row with the weight of what each operator makes of the fact.

    `step` has a column for each of those facts, and indexes `weights`.
    """
    operators, facts = step.shape
    width = operators + -operators % LANES
    room = np.zeros(facts * width + LANES, np.int64)
    first = -room.ctypes.data // room.itemsize % LANES  # so that a read takes one cache line
    lanes = room[first : first + facts * width].reshape(facts, width)
    lanes[:, :operators] = weights[step.T]
    return lanes
