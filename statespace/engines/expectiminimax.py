"""Expectiminimax: minimax in which a state where chance moves is worth the mean of its moves."""

from collections.abc import Sequence
from math import fsum, isinf

from statespace.core.budget import Budget
from statespace.core.errors import Cycle
from statespace.core.identity import Identity, identity
from statespace.core.model import Model
from statespace.core.protocols import Move, S
from statespace.engines.support.expected_values import (
    EPSILON,
    ExpectedValue,
    StochasticSolver,
    branches,
    ending,
)
from statespace.engines.support.recursion import Call, trampoline


class Expectiminimax(StochasticSolver[S]):
    """Values each state once. Exact odds give exact fractions. A cycle raises `Cycle`."""

    name = "expectiminimax"

    def __init__(self, model: Model[S], budget: Budget) -> None:
        self._model, self._budget = model, budget
        self._table: dict[Identity, ExpectedValue] = {}
        self._best: dict[Identity, Move] = {}

    def expected_value(self, state: S) -> ExpectedValue:
        return self._table.get(identity(state)) or trampoline(self._search(state, set()))

    def choices(self, state: S) -> list[Move]:
        self.expected_value(state)
        return [self._best[key]] if (key := identity(state)) in self._best else []

    def _search(self, state: S, path: set[Identity]) -> Call[ExpectedValue]:
        self._budget.tick()
        if (key := identity(state)) in path:
            raise Cycle
        path.add(key)
        ways, options = branches(self._model, state), []
        for way in ways:
            rest = self._table.get(identity(way.child)) or (yield self._search(way.child, path))
            options.append(rest.before(way.points, way.again))
        path.remove(key)

        if not ways:
            value = ending(self._model, state)
            expected = ExpectedValue(value, value, abs(value) == 1)
        elif ways[0].odds:
            expected = _mean([way.odds for way in ways], options)
        else:
            best = max(options, key=lambda option: option.lower)
            expected = best._replace(upper=max(option.upper for option in options))
            self._best[key] = ways[options.index(best)].move
        self._table[key] = expected
        return expected


def _mean(odds: Sequence[float], options: Sequence[ExpectedValue]) -> ExpectedValue:
    lowers, uppers, are_decisive = zip(*options, strict=True)
    lower, upper = _at_least(odds, lowers), -_at_least(odds, [-upper for upper in uppers])
    return ExpectedValue(lower, upper, all(are_decisive))


def _at_least(odds: Sequence[float], values: Sequence[float]) -> float:
    """A weighted mean, less all that rounding can have added to it."""
    parts = [chance * value for chance, value in zip(odds, values, strict=True)]
    if not isinstance(mean := sum(parts), float) or isinf(mean):
        return mean
    return max(mean - (len(parts) + 3) * EPSILON * fsum(map(abs, parts)), float(min(values)))
