"""The steps of a compiled analysis, in an order that lets go of each array as soon as may be."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from statespace.compiler.program import Program
from statespace.compiler.words import LARGEST, narrowed, words_at
from statespace.core.arrays import IntArray, WordArray
from statespace.engines.dijkstra import UNREACHED, dijkstra
from statespace.engines.stratification import ScoringCycle
from statespace.engines.support.graph import SparseGraph, size
from statespace.engines.support.static_hash_index import StaticHashIndex
from statespace.native.exploring import Explorer
from statespace.native.retrograde.hash_index import build_index
from statespace.native.retrograde.rounds import RetrogradeRounds
from statespace.native.retrograde.transpose import transposed
from statespace.native.support.backend import CompiledBackend


class DecidedStates(NamedTuple):
    """Every state, by number. A puzzle's value is -1 where no goal can be reached."""

    states: WordArray
    values: IntArray
    distances: IntArray
    hash_index: StaticHashIndex


class RetrogradeAnalysis:
    """Decides all that a program's start can reach. A limit loses only the step that it stops."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.explorer: Explorer | None = Explorer(program)
        self._graph: SparseGraph | None = None
        self._backward: SparseGraph | None = None
        self._fates: tuple[IntArray, IntArray] | None = None

    def explore(self, meanwhile: Callable[[], None] = lambda: None) -> None:
        if explorer := self.explorer:
            self._graph = explorer.explore(meanwhile)
            self._states, self._keys, self.explorer = explorer.states, explorer.keys, None
            starts = np.asarray(self._graph.starts)
            self._move_counts = np.diff(starts.astype(np.uint8)).view(np.uint8)  # modulo 256

    def finish(self) -> DecidedStates:
        self.explore()
        budget = self.program.budget
        if not self._fates:
            budget.task = "Working back"
            self._transpose()
            self._fates = self._work_back()
            self._graph = self._backward = None
        budget.task = "Sorting"
        columns = dict(zip(("values", "distances"), self._fates, strict=True))
        columns["moves"] = self._move_counts
        index = build_index(self._keys, self.program.key_like, columns, budget)
        return DecidedStates(self._states, *self._fates, index)

    def _transpose(self) -> None:
        graph, is_puzzle = self._graph, not self.program.rules.score
        if graph and not self._backward:
            self._backward = transposed(graph, self.program.budget, is_puzzle)
            if is_puzzle or not len(graph.points):
                self._graph = graph._replace(links=np.zeros(0, np.uint32))  # free them

    def _work_back(self) -> tuple[IntArray, IntArray]:
        graph, backward, rules = self._graph, self._backward, self.program.rules
        assert graph and backward and rules.unpack
        budget = self.program.budget
        if len(backward.points):
            budget.reserve(16 * size(graph))
            costs = np.full(size(graph), UNREACHED, np.int64)
            moves = dijkstra(backward, costs, CompiledBackend(budget), LARGEST)
            return narrowed(costs), narrowed(np.asarray(moves))
        rounds = RetrogradeRounds(graph, backward, budget)
        try:
            return rounds.of_game() if rules.score else rounds.of_puzzle()
        except ScoringCycle as cycle:
            state = rules.unpack(words_at(self._states, cycle.state, len(rules.start)))
            raise cycle.explained(state, budget) from None
