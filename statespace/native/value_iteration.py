"""Value iteration on the states that compiled rules reach. The sweeps are the plain engine's."""

from math import inf
from typing import NoReturn

import numpy as np
from attrs import evolve

from statespace.compiler.kernels import compiled
from statespace.compiler.program import Program
from statespace.compiler.words import Array, words_at
from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.model import Model
from statespace.core.odds import odds_of
from statespace.core.protocols import S
from statespace.core.rules import AnyRules
from statespace.core.values import TOLERANCE
from statespace.engines.interval_iteration import iterate
from statespace.engines.strongly_connected_components import (
    Graph,
    find_components,
    new_components,
    new_values,
)
from statespace.engines.value_iteration import CONFUSED, Iteration, refuse_scoring
from statespace.native.exploring import Explorer

UPDATES = 1 << 19  # between looks at the budget
BYTES_A_STATE, BYTES_A_MOVE = 96, 36  # at the peak, beyond what exploring takes


class NativeValueIteration(Iteration[S]):
    """If a limit stops it, the next question about the same state goes on with the work."""

    name = "native-value-iteration"

    def __init__(
        self, model: Model[S], rules: AnyRules, budget: Budget, up_to_symmetry: bool = False
    ) -> None:
        super().__init__(model, budget)
        assert rules.pack and rules.unpack
        self._rules, self._pack, self._unpack = rules, rules.pack, rules.unpack
        self._folds = up_to_symmetry and model.canonical is not None
        self._begin(rules)

    def solved_number(self, state: S) -> int:
        words = self._pack(state)
        if (number := self.explorer.number(words) if self._is_explored else None) is None:
            if words != self.program.like:
                self._begin(evolve(self._rules, start=words))
            self._prepare()
        arguments = self.graph, self._knots, self.values, UPDATES
        if (culprit := self.converge(self._knots, lambda: self._iterate(*arguments))) >= 0:
            refuse_scoring(self._state(culprit))
        return number or 0

    def _begin(self, rules: AnyRules) -> None:
        self._is_explored = False
        self.program = (Program.folding if self._folds else Program)(rules, self.budget)
        self.explorer = Explorer(self.program, stop_at_goals=True)

    def _prepare(self) -> None:
        graph = self.graph = self._explored()
        self._knots, trail = new_components(len(graph.endings), _column)
        compiled(find_components, (graph, self._knots, trail), self.budget)(
            graph, self._knots, trail
        )
        del trail
        self.values = new_values(len(graph.endings), _column)
        self._iterate = compiled(iterate, (graph, self._knots, self.values, 0), self.budget)
        self._is_explored = True

    def _explored(self) -> Graph:
        """The explorer's graph in the terms of the sweeps, without the moves that never happen."""
        found = self.explorer.explore()
        if self.explorer.confuses_goals:
            raise InputError(CONFUSED)
        self.budget.reserve(BYTES_A_STATE * len(found) + BYTES_A_MOVE * len(found.links))
        first, links = found.starts.astype(np.int64), found.links ^ 1
        gains = found.points.astype(float) if len(found.points) else np.zeros(len(links))
        endings = found.payoffs.astype(float)
        if not self.model.two_players:
            gains = -gains if len(found.points) else gains - 1
            endings = np.where(found.payoffs, 0, -inf)
            if len(paid := np.flatnonzero(gains > 0)):
                self._blame(int(np.searchsorted(first, paid[0], "right")) - 1)
        odds = self._normalised(found.odds, first)
        if len(impossible := np.flatnonzero(found.odds == 0)):
            first -= np.searchsorted(impossible, first)
            links, gains, odds = (np.delete(part, impossible) for part in (links, gains, odds))
        return Graph(first, endings, links, gains, odds, self.endless)

    def _normalised(self, odds: Array, first: Array) -> Array:
        """Odds that sum to 1 for chance, and are 0 for a player."""
        counts = np.diff(first)
        if not len(movers := np.flatnonzero(counts)):
            return np.zeros(0)
        totals, least = (kind.reduceat(odds, first[movers]) for kind in (np.add, np.minimum))
        is_choice = np.logical_and.reduceat(np.isnan(odds), first[movers])
        if len(bad := movers[~(is_choice | (abs(totals - 1) <= TOLERANCE) & (least >= 0))]):
            self._blame(bad[0])
        return np.nan_to_num(odds / np.repeat(totals, counts[movers]), copy=False)

    def _blame(self, number: int) -> NoReturn:
        """Let the rules run as Python, which says what is wrong."""
        odds_of(self.model, state := self._state(number))
        for move in state.moves():
            self.model.price(state, move)
        raise InputError("the packed rules differ from the states' own; run `check`.")

    def _state(self, number: int) -> S:
        state: S = self._unpack(words_at(self.explorer.states, number, len(self.program.like)))
        return state


def _column(count: int, filling: float) -> Array:
    return np.full(count, filling)
