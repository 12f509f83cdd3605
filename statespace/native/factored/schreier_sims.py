"""Show that no goal can be reached, where the operators generate a group of permutations.

IDA* would search for ever from such a start, as from a cube with one corner twisted. This is the
Schreier-Sims algorithm, in Knuth's form.
"""

from collections import defaultdict
from functools import cached_property

import numpy as np

from statespace.compiler.analysis.factored import Facts
from statespace.core.arrays import IntArray
from statespace.native.factored.tokens import Tokens

MOST_FACTS, MOST_CHAINS = 900, 4


class StabiliserChain:
    """The group as it acts on `base`. Level `k` has the elements that fix the first `k` points."""

    def __init__(self, generators: Facts, base: Facts) -> None:
        self._points = np.concatenate([base, np.setdiff1d(np.arange(generators.shape[1]), base)])
        self._number = np.argsort(self._points)  # the base comes first
        self._identity = np.arange(len(self._points))
        self._generators = defaultdict[int, list[IntArray]](list)
        # At each level, for each image of its point: an element that takes it there, and back.
        self._cosets: list[dict[int, tuple[IntArray, IntArray]]] = [
            {k: (self._identity, self._identity)} for k in range(len(self._points))
        ]
        for generator in generators:
            self._add(0, self._number[generator[self._points]])

    def reaches(self, facts: Facts) -> bool:
        """Whether some element takes each point of the base to the matching fact."""
        images: IntArray = self._number[facts]
        for level in range(len(facts)):
            if not (coset := self._cosets[level].get(int(images[level]))):
                return False
            images = coset[1][images]
        return True

    def _contains(self, element: IntArray) -> bool:
        while len(moved := np.flatnonzero(element != self._identity)):
            if not (coset := self._cosets[moved[0]].get(int(element[moved[0]]))):
                return False
            element = coset[1][element]
        return True

    def _add(self, level: int, generator: IntArray) -> None:
        if self._contains(generator):
            return
        cosets, generators = self._cosets[level], self._generators[level]
        generators.append(generator)
        waiting = [generator[there] for there, _ in cosets.values()]
        for element in waiting:
            if coset := cosets.get(int(element[level])):
                self._add(level + 1, coset[1][element])
            else:
                cosets[int(element[level])] = element, np.argsort(element)
                waiting += [each[element] for each in generators]


class GoalOrbits:
    """The states from which the operators lead to a goal."""

    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens

    def rule_out(self, state: Facts) -> bool:
        """True only if no goal can be reached. False also for a puzzle of another kind."""
        return self._chains is not None and not any(chain.reaches(state) for chain in self._chains)

    @cached_property
    def _chains(self) -> list[StabiliserChain] | None:
        tokens = self._tokens
        if (
            tokens.has_preconditions
            or tokens.has_look_alikes
            or len(tokens.variable_of) > MOST_FACTS
        ):
            return None
        goals = tokens.goals
        if goals is None or len(goals) > MOST_CHAINS:
            return None
        return [StabiliserChain(tokens.step, goal) for goal in goals]
