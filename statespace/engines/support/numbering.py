"""Number every reachable state, and keep the moves between them as arrays of numbers."""

from array import array
from collections.abc import Hashable, Mapping
from itertools import accumulate
from typing import Generic

from statespace.core.budget import Budget
from statespace.core.model import Model
from statespace.core.protocols import S
from statespace.engines.support.tablebase_entries import Fate, price_of


class Numbering(Generic[S]):
    """The start is state 0. Moves `starts[n]` up to `starts[n + 1]` are those of state `n`.

    A state whose key is `known` is numbered, but its moves are left out.
    """

    def __init__(
        self, model: Model[S], start: S, budget: Budget, fold: bool, known: Mapping[Hashable, Fate]
    ) -> None:
        self._known, self.fates = known, dict[int, Fate]()  # of those states, by number
        self.model, self.budget, self._identity = model, budget, model.identity(fold)
        self.states = [start]  # with `fold`, the first to be found stands for its likes
        self.numbers: dict[Hashable, int] = {self._identity(start): 0}
        self.starts = array("q", [0])
        self.links = array("I")  # twice the state that a move leads to, plus 1 for another turn
        self.points: list[float] = []  # of each move, or in a puzzle its cost
        self.confuses_goals = False  # whether a goal was folded with a state that is none

    def explore(self) -> None:
        """Finish the work, or go on with it after a limit has stopped it."""
        model = self.model
        while (head := len(self.starts) - 1) < len(self.states):
            self.budget.tick()
            state, links, points = self.states[head], [], list[float]()
            for move in () if head in self.fates else state.moves():
                gain, again = model.outcome(state, move) if model.score else (0, True)
                points.append(gain if model.score else price_of(model, state, move))
                links.append(2 * self._number(state.apply(move)) + bool(again))
            self.links.extend(links)
            self.points.extend(points)
            self.starts.append(len(self.links))

    def moves(self, number: int) -> range:
        return range(self.starts[number], self.starts[number + 1])

    def _number(self, state: S) -> int:
        number = self.numbers.setdefault(key := self._identity(state), len(self.states))
        if number == len(self.states):
            self.states.append(state)
            if self._known and key in self._known:
                self.fates[number] = self._known[key]
        elif key is not state and not (model := self.model).two_players:
            self.confuses_goals |= model.is_goal(state) != model.is_goal(self.states[number])
        return number


class Parents:
    """The moves that lead to each state."""

    def __init__(self, graph: Numbering[S]) -> None:
        counts = array("q", [0]) * len(graph.starts)
        for number in range(len(graph.states)):
            graph.budget.tick(0)
            for move in graph.moves(number):
                counts[graph.links[move] >> 1] += 1
        self._starts = starts = array("q", accumulate(counts))
        self._parents, self._moves = (array("I", [0]) * len(graph.links) for _ in range(2))
        for number in range(len(graph.states)):
            graph.budget.tick(0)
            for move in graph.moves(number):
                starts[child := graph.links[move] >> 1] -= 1
                self._parents[starts[child]], self._moves[starts[child]] = number, move

    def of(self, number: int) -> "zip[tuple[int, int]]":
        """Each parent, with its move."""
        mine = slice(self._starts[number], self._starts[number + 1])
        return zip(self._parents[mine], self._moves[mine], strict=True)
