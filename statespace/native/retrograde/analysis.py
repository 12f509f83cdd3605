"""The steps of a compiled analysis, in an order that lets go of each array as soon as may be."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from attrs import evolve

from statespace.compiler.program import Program
from statespace.compiler.words import Array, words_at
from statespace.engines.support.stages import ScoringCycle
from statespace.engines.support.static_hash_index import StaticHashIndex
from statespace.native.exploring import Explorer, Graph
from statespace.native.retrograde.costs import cheapest
from statespace.native.retrograde.parents import Parents, parents_in
from statespace.native.retrograde.rounds import Rounds
from statespace.native.retrograde.shelving import shelve


class Decided(NamedTuple):
    """Every state, by number. A puzzle's value is -1 where no goal can be reached."""

    states: Array
    values: Array
    distances: Array
    shelf: StaticHashIndex


class Analysis:
    """Decides all that a program's start can reach. A limit loses only the step that it stops."""

    def __init__(self, program: Program) -> None:
        self.program, self.confuses_goals = program, False
        self.explorer: Explorer | None = Explorer(program)
        self._graph: Graph | None = None
        self._parents: Parents | None = None
        self._fates: tuple[Array, Array] | None = None

    def explore(self, meanwhile: Callable[[], None] = lambda: None) -> None:
        if explorer := self.explorer:
            self._graph, self.confuses_goals = explorer.explore(meanwhile), explorer.confuses_goals
            self._states, self._keys, self.explorer = explorer.states, explorer.keys, None
            starts = self._graph.starts.astype(np.uint8)  # the lowest byte is enough for a check
            self._move_counts = np.diff(starts)

    def finish(self) -> Decided:
        self.explore()
        budget = self.program.budget
        if not self._fates:
            budget.task = "Working back"
            self._turn_round()
            self._fates = self._work_back()
            self._graph = self._parents = None
        budget.task = "Sorting"
        columns = dict(zip(("values", "distances"), self._fates, strict=True))
        columns["moves"] = self._move_counts
        shelf = shelve(self._keys, self.program.key_like, columns, budget)
        return Decided(self._states, *self._fates, shelf)

    def _turn_round(self) -> None:
        graph, is_puzzle = self._graph, not self.program.rules.score
        if graph and not self._parents:
            self._parents = parents_in(graph, self.program.budget, is_puzzle)
            if is_puzzle or not len(graph.points):
                self._graph = evolve(graph, links=graph.links[:0].copy())

    def _work_back(self) -> tuple[Array, Array]:
        graph, parents, rules = self._graph, self._parents, self.program.rules
        assert graph and parents and rules.unpack
        budget = self.program.budget
        if len(parents.costs):
            return cheapest(graph.payoffs, parents, budget)
        rounds = Rounds(graph, parents, budget)
        try:
            return rounds.of_game() if rules.score else rounds.of_puzzle()
        except ScoringCycle as cycle:
            state = rules.unpack(words_at(self._states, cycle.state, len(rules.start)))
            raise cycle.explained(state, budget) from None
