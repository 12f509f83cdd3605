"""Breadth-first search that numbers every state it reaches, and keeps the moves as a graph."""

from array import array
from collections.abc import Callable, Hashable
from itertools import compress
from math import nan
from typing import Generic

from statespace.core.budget import Budget
from statespace.core.model import Model
from statespace.core.odds import odds_of
from statespace.core.promises import BrokenPromise
from statespace.core.protocols import Move, S
from statespace.engines.support.graph import SparseGraph

ROOT = -1  # the parent of a state that no move was needed to reach


class GraphExplorer(Generic[S]):
    """Explores from the states that are given to `add`. A move with odds of 0 is left out.

    With `up_to_symmetry`, the first state found stands for all that have its `canonical` form;
    if that joins a goal with a state that is none, `BrokenPromise` is raised.
    A state for whose number `is_leaf` holds gets no edges, nor does a move that `follows` rejects.
    With `keep_moves`, `moves` holds the move of each edge.

    >>> from games import sliding
    >>> explorer = GraphExplorer(Model.of(start := sliding.start(grid="2x2")), Budget())
    >>> graph = explorer.explore(start)
    >>> len(explorer.states), len(graph.links), len(explorer.moves_to(11))
    (12, 24, 6)
    """

    def __init__(
        self,
        model: Model[S],
        budget: Budget,
        up_to_symmetry: bool = False,
        *,
        is_leaf: Callable[[int], bool] | None = None,
        follows: Callable[[S, Move], bool] | None = None,
        keep_moves: bool = False,
    ) -> None:
        self.model, self.budget, self.key = model, budget, model.identity(up_to_symmetry)
        self._is_leaf, self._follows, self._keeps_moves = is_leaf, follows, keep_moves
        self._may_confuse_goals = up_to_symmetry and model.canonical and not model.two_players
        self.states: list[S] = []  # by number; those from `expanded` on are the queue
        self.numbers: dict[Hashable, int] = {}  # by key
        self.parents, self._last_moves = array("i"), list[Move]()  # how each state was first found
        self.moves: list[Move] = []
        self._starts, self._links = array("q", [0]), array("I")
        self._points, self._odds, self._payoffs = list[float](), list[float](), list[float]()

    @property
    def graph(self) -> SparseGraph:
        """It is whole once every state is expanded."""
        return SparseGraph(self._starts, self._links, self._points, self._odds, self._payoffs)

    @property
    def expanded(self) -> int:
        return len(self._payoffs)

    def explore(self, root: S) -> SparseGraph:
        """Expand all that can be reached. If a limit stops that, the next call goes on with it."""
        self.add(root)
        while self.expanded < len(self.states):
            self.expand_next()
        return self.graph

    def add(self, state: S, parent: int = ROOT, move: Move = None) -> int:
        """The number of a state. A new one gets the next, and joins the queue."""
        number = self.numbers.setdefault(self.key(state), len(self.states))
        if number == len(self.states):
            self.states.append(state)
            self.parents.append(parent)
            self._last_moves.append(move)
        elif self._may_confuse_goals:
            self._compare_goals(self.states[number], state)
        return number

    def expand_next(self) -> None:
        """Give the first state in the queue its edges."""
        self.budget.tick()
        model, number = self.model, self.expanded
        state, is_game = self.states[number], model.two_players
        payoff = 0 if is_game else int(model.is_goal(state))
        if self._is_leaf and self._is_leaf(number):
            moves = []
        elif not (moves := list(state.moves())) and is_game:
            payoff = model.final_value(state)
        moves, odds = self._followed(state, moves)
        links, points = [], []
        for move in moves:
            gain, again = model.outcome(state, move) if is_game else (model.price(state, move), 1)
            links.append(2 * self.add(state.apply(move), number, move) + bool(again))
            points.append(gain)

        self._links.extend(links)
        self._points += points
        self._odds += odds
        self.moves += moves if self._keeps_moves else ()
        self._starts.append(len(self._links))
        self._payoffs.append(payoff)

    def moves_to(self, number: int) -> tuple[Move, ...]:
        """The moves by which a state was first found, from its root."""
        moves = []
        while self.parents[number] != ROOT:
            moves.append(self._last_moves[number])
            number = self.parents[number]
        return tuple(reversed(moves))

    def _compare_goals(self, one: S, other: S) -> None:
        if self.model.is_goal(one) != self.model.is_goal(other):
            evidence = f"it joins the states {one} and {other}, of which only one is solved"
            raise BrokenPromise("canonical", evidence)

    def _followed(self, state: S, moves: list[Move]) -> tuple[list[Move], list[float]]:
        """The moves that become edges, and their odds."""
        if not (moves and (self.model.odds or self._follows)):
            return moves, []
        odds = odds_of(self.model, state) or [nan] * len(moves)
        kept = [
            chance != 0 and (not self._follows or self._follows(state, move))
            for move, chance in zip(moves, odds, strict=True)
        ]
        return list(compress(moves, kept)), list(compress(odds, kept)) if self.model.odds else []
