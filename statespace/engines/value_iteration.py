"""Value iteration, for games with chance in which a state can return. Endless play is worth 0.

This engine explores the game, and `interval_iteration` does the arithmetic.
"""

from abc import abstractmethod
from collections.abc import Callable
from math import inf

from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.model import Model
from statespace.core.notes import one_line
from statespace.core.protocols import Move, S
from statespace.engines.interval_iteration import IntervalIteration
from statespace.engines.support.backend import Backend
from statespace.engines.support.expected_values import (
    ExpectedValue,
    StochasticSolver,
    branches,
    ends_play,
)
from statespace.engines.support.explorer import GraphExplorer


class ValueIterationBase(StochasticSolver[S]):
    """What the plain engine shares with the compiled one, which only explores in another way."""

    iteration: IntervalIteration

    def __init__(self, model: Model[S]) -> None:
        self.model = model
        self._asked: tuple[S, int] | None = None  # the last state, with its number, once explored

    @abstractmethod
    def explored_number(self, state: S) -> int:
        """The number of a state in the graph of `iteration`. If it has none, make a new graph."""

    @abstractmethod
    def state(self, number: int) -> S: ...

    def solved_number(self, state: S) -> int:
        self._asked = None
        number = self.explored_number(state)
        self._asked = state, number
        if (scorer := self.iteration.converge()) is not None:
            raise scores_for_ever(self.state(scorer))
        return number

    def expected_value(self, state: S) -> ExpectedValue:
        number = self.solved_number(state)
        return self.iteration.value(number)

    def known(self, state: S) -> ExpectedValue:
        if self._asked and self._asked[0] is state:
            return self.iteration.value_so_far(self._asked[1])
        return ExpectedValue()

    def choices(self, state: S) -> list[Move]:
        number = self.solved_number(state)
        return move_along(self.model, state, self.iteration.best_link(number), self.solved_number)


class ValueIteration(ValueIterationBase[S]):
    """If a limit stops it, the next question about the same state goes on with the work."""

    name = "value-iteration"
    _is_explored: bool

    def __init__(self, model: Model[S], budget: Budget, up_to_symmetry: bool = False) -> None:
        super().__init__(model)
        self._budget, self._up_to_symmetry = budget, up_to_symmetry
        self._begin()

    def explored_number(self, state: S) -> int:
        number = self.explorer.numbers.get(self.explorer.key(state))
        if self._is_explored and number is not None:
            return number
        if number != 0:
            self._begin()
        self.explorer.explore(state)
        self.iteration, self._is_explored = iteration_on(self.explorer), True
        return 0

    def state(self, number: int) -> S:
        return self.explorer.states[number]

    def _begin(self) -> None:
        self._is_explored = False
        self.explorer: GraphExplorer[S] = GraphExplorer(
            self.model,
            self._budget,
            self._up_to_symmetry,
            is_leaf=lambda number: ends_play(self.model, self.state(number)),
        )


def scores_for_ever(state: object) -> InputError:
    place = one_line(state)
    return InputError(
        f"a cycle scores points, so the game has no value: from {place}, "
        "the players can keep it up for ever, whatever chance does."
    )


def iteration_on(explorer: GraphExplorer[S]) -> IntervalIteration:
    """Set up the iteration for an explored game, or for a puzzle whose goals have no edges."""
    graph, is_puzzle = explorer.graph, not explorer.model.two_players
    graph = graph._replace(
        points=[-float(points) if is_puzzle else float(points) for points in graph.points],
        odds=list(map(float, graph.odds)),
        payoffs=[(0.0 if end else -inf) if is_puzzle else float(end) for end in graph.payoffs],
    )
    return IntervalIteration(graph, is_puzzle, Backend(explorer.budget))


def move_along(model: Model[S], state: S, link: int, number: Callable[[S], int]) -> list[Move]:
    """The best move that follows a link, if a player chooses.

    A graph may hold a mirror image of the state, so a move is known only by what it does.
    """
    if not (ways := branches(model, state)) or ways[0].odds:
        return []
    if not (ways := [way for way in ways if 2 * number(way.child) + bool(way.again) == link]):
        raise InputError("the rules do not allow the move that they gave; run `check`.")
    return [max(ways, key=lambda way: way.points).move]
