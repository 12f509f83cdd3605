"""Monte Carlo tree search: judge moves by random play, and try most those that do best (UCT).

Each node also keeps proved bounds on its value, which are carried up the tree. They spare moves
that cannot matter, and correct the samples that pass through them.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from math import inf, log, sqrt
from random import Random
from typing import Generic, NamedTuple

from attrs import Factory, define

from statespace.core.budget import Budget
from statespace.core.model import Model
from statespace.core.move_mapping import MoveMapping
from statespace.core.odds import odds_of
from statespace.core.protocols import G, Move
from statespace.core.values import INFINITY
from statespace.engines.support.expected_values import branches

EXPLORATION = 1.2  # how much a move that was seldom tried is favoured
LONGEST = 2000  # moves in the tree, and again in a playout; longer play counts as endless
DECIDED = 1e30  # puts a move behind all those whose outcome is still in doubt
SPARE_MEMORY = 1 << 24  # bytes that the tree leaves for everything else


class MoveStatistics(NamedTuple):
    """What is known of a move, for the player who makes it."""

    visits: int = 0
    total: float = 0
    lower: float = -inf
    upper: float = inf


class RootStatistics(NamedTuple):
    """The tally of each first move that can happen. No sample was further from 0 than `scale`."""

    tallies: Mapping[Move, MoveStatistics]
    scale: float = 1
    simulations: int = 0


class Sampler(ABC, Generic[G]):
    """An engine that samples play."""

    name: str

    @abstractmethod
    def search(self, state: G, simulations: float, seed: int) -> None:
        """Run this many simulations from a state with moves, or fewer if they prove its value."""

    @abstractmethod
    def statistics(self) -> RootStatistics:
        """What the last search found, also if a limit stopped it."""


@define(eq=False)
class _Node(Generic[G]):
    """A state, with the move that led to it. `total` and the bounds are for the state's mover."""

    state: G
    lower: float
    upper: float
    move: Move = None
    points: float = 0
    sign: int = 1  # -1 if the move passed the turn
    odds: float = 0
    visits: int = 0
    total: float = 0
    children: "list[_Node[G]]" = Factory(list)

    def tally(self) -> MoveStatistics:
        lower, upper = sorted(self.points + self.sign * end for end in (self.lower, self.upper))
        return MoveStatistics(
            self.visits, self.visits * self.points + self.sign * self.total, lower, upper
        )


class MonteCarlo(Sampler[G]):
    name = "mcts"

    def __init__(self, model: Model[G], budget: Budget) -> None:
        self._model, self._budget = model, budget
        self._random, self._scale, self._may_grow = Random(), 1.0, True
        self._root = _Node(model.start, -inf, inf)

    def search(self, state: G, simulations: float, seed: int) -> None:
        self._random, self._scale = Random(seed), 1.0
        # The game's own lower bound is left out, so that the search goes on until a move proves it.
        root = self._root = _Node(state, -inf, self._limits(state)[1])
        self._expand(root)
        while root.lower < root.upper and root.visits < simulations:
            if root.visits % 256 == 0:
                self._may_grow = self._budget.room() > SPARE_MEMORY
            self._simulate()

    def statistics(self) -> RootStatistics:
        tallies = MoveMapping((child.move, child.tally()) for child in self._root.children)
        return RootStatistics(tallies, self._scale, self._root.visits)

    def _simulate(self) -> None:
        """The four steps: select a leaf, expand it, play out from there, and back the result up."""
        path = [node := self._root]
        while node.lower < node.upper:
            if not node.children and node.visits and self._may_grow and len(path) < LONGEST:
                self._expand(node)
            if not node.children or node.lower >= node.upper:
                break
            path.append(node := self._select(node))
        self._budget.tick(len(path))
        value = self._play_out(node) if node.lower < node.upper else node.lower
        for node in reversed(path):
            _update_bounds(node)
            value = min(max(value, node.lower), node.upper)
            self._scale = max(self._scale, abs(value))
            node.visits, node.total = node.visits + 1, node.total + value
            value = node.points + node.sign * value

    def _expand(self, node: _Node[G]) -> None:
        node.children = [
            _Node(child, *self._limits(child), move, points, 1 if again else -1, odds)
            for move, points, again, odds, child in branches(self._model, node.state)
        ]
        self._random.shuffle(node.children)
        _update_bounds(node)

    def _select(self, node: _Node[G]) -> _Node[G]:
        if node.children[0].odds:
            return self._random.choices(node.children, [child.odds for child in node.children])[0]
        exploration = EXPLORATION * self._scale * sqrt(log(node.visits + 1))

        def upper_confidence_bound(child: _Node[G]) -> float:
            visits, total, lower, upper = child.tally()
            if upper <= node.lower or lower >= upper:
                return -inf  # it cannot be the best, or its value is proved
            if child.lower >= self._scale or child.upper <= -self._scale:
                return -DECIDED * (1 + visits)
            return total / visits + exploration / sqrt(visits) if visits else inf

        return max(node.children, key=upper_confidence_bound)

    def _play_out(self, node: _Node[G]) -> float:
        """The result of random play. If the game is over already, that is a proof."""
        model, state, value, sign = self._model, node.state, 0, 1
        for length in range(LONGEST):
            if not (moves := list(state.moves())):
                value += sign * model.final_value(state)
                if length == 0:
                    node.lower = node.upper = value
                break
            self._budget.tick()
            [move] = self._random.choices(moves, odds_of(model, state))
            points, again = model.outcome(state, move)
            state, value, sign = state.apply(move), value + sign * points, sign if again else -sign
        return value

    def _limits(self, state: G) -> tuple[float, float]:
        lower, upper = self._model.limits(state)
        return -inf if lower == -INFINITY else lower, inf if upper == INFINITY else upper


def combined(tallies: list[MoveStatistics], odds: list[float]) -> tuple[float, float]:
    """The bounds that its moves prove for a state: those of the best, or with odds of the mean."""
    lowers, uppers = [tally.lower for tally in tallies], [tally.upper for tally in tallies]
    if not odds[0]:
        return max(lowers), max(uppers)
    return _mean(odds, lowers), _mean(odds, uppers)


def _mean(odds: list[float], values: list[float]) -> float:
    mean = sum(float(chance) * value for chance, value in zip(odds, values, strict=True))
    return min(max(mean, min(values)), max(values))  # so a sure win is not rounded to less


def _update_bounds(node: _Node[G]) -> None:
    if children := node.children:
        tallies = [child.tally() for child in children]
        lower, upper = combined(tallies, [child.odds for child in children])
        node.lower, node.upper = max(node.lower, lower), min(node.upper, upper)
