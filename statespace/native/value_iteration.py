"""Value iteration on the states that compiled rules reach. It shares the plain arithmetic."""

from math import inf
from typing import NoReturn

import numpy as np
from attrs import evolve

from statespace.compiler.program import Program
from statespace.compiler.words import words_at
from statespace.core.arrays import FloatArray, WordArray
from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.model import Model
from statespace.core.odds import odds_of
from statespace.core.protocols import S
from statespace.core.rules import AnyRules
from statespace.core.values import TOLERANCE
from statespace.engines.interval_iteration import IntervalIteration
from statespace.engines.support.graph import SparseGraph, size
from statespace.engines.value_iteration import ValueIterationBase
from statespace.native.exploring import Explorer
from statespace.native.support.backend import CompiledBackend

BYTES_A_STATE, BYTES_A_MOVE = 80, 32  # at the peak, beyond what exploring takes


class NativeValueIteration(ValueIterationBase[S]):
    """If a limit stops it, the next question about the same state goes on with the work."""

    name = "native-value-iteration"
    program: Program
    explorer: Explorer
    _is_explored: bool

    def __init__(
        self, model: Model[S], rules: AnyRules, budget: Budget, up_to_symmetry: bool = False
    ) -> None:
        super().__init__(model)
        assert rules.pack and rules.unpack
        self._rules, self._pack, self._unpack = rules, rules.pack, rules.unpack
        self._budget, self._up_to_symmetry = budget, up_to_symmetry and model.canonical is not None
        self._begin(rules)

    def explored_number(self, state: S) -> int:
        words = self._pack(state)
        if self._is_explored and (number := self.explorer.number(words)) is not None:
            return number
        if words != self.program.like:
            self._begin(evolve(self._rules, start=words))
        graph, backend = self._in_floats(self.explorer.explore()), CompiledBackend(self._budget)
        self.iteration = IntervalIteration(graph, not self.model.two_players, backend)
        self._is_explored = True
        return 0

    def state(self, number: int) -> S:
        state: S = self._unpack(words_at(self.explorer.states, number, len(self.program.like)))
        return state

    def _begin(self, rules: AnyRules) -> None:
        self._is_explored = False
        self.program = (Program.with_symmetry if self._up_to_symmetry else Program)(
            rules, self._budget
        )
        self.explorer = Explorer(self.program, stop_at_goals=True)

    def _in_floats(self, graph: SparseGraph) -> SparseGraph:
        """The graph as `IntervalIteration` takes it, without the moves that never happen."""
        self._budget.reserve(BYTES_A_STATE * size(graph) + BYTES_A_MOVE * len(graph.links))
        starts, links = np.array(graph.starts, np.int64), np.asarray(graph.links)
        points = np.array(graph.points, float) if len(graph.points) else np.zeros(len(links))
        payoffs, given = np.array(graph.payoffs, float), np.asarray(graph.odds)
        if not self.model.two_players:
            points = -points if len(graph.points) else points - 1
            payoffs = np.where(payoffs, 0, -inf)
            if len(negative_costs := np.flatnonzero(points > 0)):
                self._blame(int(np.searchsorted(starts, negative_costs[0], "right")) - 1)
        odds = self._normalised(given, starts)
        if len(impossible := np.flatnonzero(given == 0)):
            starts -= np.searchsorted(impossible, starts)
            links, points, odds = (np.delete(part, impossible) for part in (links, points, odds))
        return SparseGraph(starts, links, points, odds, payoffs)

    def _normalised(self, odds: FloatArray, starts: WordArray) -> FloatArray:
        """Odds that sum to 1. Bad ones are refused."""
        counts = np.diff(starts)
        if not len(movers := np.flatnonzero(counts)):
            return np.zeros(0)
        totals, least = (kind.reduceat(odds, starts[movers]) for kind in (np.add, np.minimum))
        is_choice = np.logical_and.reduceat(np.isnan(odds), starts[movers])
        if len(bad := movers[~(is_choice | (abs(totals - 1) <= TOLERANCE) & (least >= 0))]):
            self._blame(bad[0])
        return np.asarray(odds / np.repeat(totals, counts[movers]))

    def _blame(self, number: int) -> NoReturn:
        """Let the rules run as Python, which says what is wrong."""
        odds_of(self.model, state := self.state(number))
        for move in state.moves():
            self.model.price(state, move)
        raise InputError("the packed rules differ from the states' own; run `check`.")
