"""Value iteration, for games with chance in which a state can return. Endless play is worth 0."""

from abc import abstractmethod
from collections.abc import Callable, Hashable
from math import inf
from typing import NoReturn

from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.model import Model
from statespace.core.notes import one_line
from statespace.core.protocols import Move, S
from statespace.engines.interval_iteration import PAUSED, PLACE, iterate
from statespace.engines.strongly_connected_components import (
    Components,
    Graph,
    Values,
    find_components,
    new_components,
    new_values,
)
from statespace.engines.support.expected_values import (
    ExpectedValue,
    StochasticSolver,
    branches,
    ending,
)

UPDATES = 1000  # between looks at the budget
CONFUSED = "canonical() joins a goal with a state that is none; run `check`."


class Iteration(StochasticSolver[S]):
    """Reads answers from the values of a graph. The plain and the compiled engine both make one."""

    graph: Graph
    values: Values

    def __init__(self, model: Model[S], budget: Budget) -> None:
        self.model, self.budget = model, budget
        self.endless = 0.0 if model.two_players else -inf

    @abstractmethod
    def solved_number(self, state: S) -> int:
        """The number of a state in `graph`, after whatever work it takes to value it."""

    def prospect(self, state: S) -> ExpectedValue:
        number = self.solved_number(state)
        lower, others = map(float, self.values.secured[2 * number : 2 * number + 2])
        return ExpectedValue(lower, -others, bool(self.values.decisive[number]))

    def choices(self, state: S) -> list[Move]:
        number = self.solved_number(state)
        edge, end = self.values.chosen[number], self.graph.first[number + 1]
        link = self.graph.links[edge] if edge < end else 0
        return move_along(self.model, state, link, self.solved_number)

    def converge(self, knots: Components, go_on: Callable[[], int]) -> int:
        """Call `go_on` until it is done. Return what it then says."""
        while (outcome := go_on()) == PAUSED:
            self.budget.task = "Working out expected values"
            self.budget.fraction = self.values.registers[PLACE] / len(knots.order)
            self.budget.tick(0)
        return outcome


def move_along(model: Model[S], state: S, link: float, number: Callable[[S], float]) -> list[Move]:
    """The best move that follows a link, if a player chooses.

    A graph may hold a mirror image of the state, so a move is known only by what it does.
    """
    if not (ways := branches(model, state)) or ways[0].odds:
        return []
    if not (ways := [way for way in ways if 2 * number(way.child) + (not way.again) == link]):
        raise InputError("the rules do not allow the move that they gave; run `check`.")
    return [max(ways, key=lambda way: way.points).move]


def refuse_scoring(state: object) -> NoReturn:
    place = one_line(state)
    raise InputError(
        f"a cycle scores points, so the game has no value: from {place}, "
        "the players can keep it up for ever, whatever chance does."
    )


class ValueIteration(Iteration[S]):
    """Numbers every reachable state, and sweeps over them until their bounds meet."""

    name = "value-iteration"

    def __init__(self, model: Model[S], budget: Budget, up_to_symmetry: bool = False) -> None:
        super().__init__(model, budget)
        self._key = model.identity(up_to_symmetry)
        self.numbers: dict[Hashable, int] = {}
        self.states: list[S] = []

    def solved_number(self, state: S) -> int:
        if self._key(state) not in self.numbers:
            self.numbers = self._explore(state)
            self._knots, trail = new_components(len(self.states), _column)
            self.values = new_values(len(self.states), _column)
            find_components(self.graph, self._knots, trail)
        graph, knots, values = self.graph, self._knots, self.values
        if (culprit := self.converge(knots, lambda: iterate(graph, knots, values, UPDATES))) >= 0:
            refuse_scoring(self.states[culprit])
        return self.numbers[self._key(state)]

    def _explore(self, start: S) -> dict[Hashable, int]:
        graph = Graph([0], [], [], [], [], self.endless)
        numbers, states = {self._key(start): 0}, [start]
        is_goal = None if self.model.two_players else self.model.is_goal
        for state in states:
            self.budget.tick()
            ways = branches(self.model, state)
            for way in ways:
                if (number := numbers.setdefault(self._key(way.child), len(states))) == len(states):
                    states.append(way.child)
                elif is_goal and is_goal(way.child) != is_goal(states[number]):
                    raise InputError(CONFUSED)
                graph.links.append(2 * number + (not way.again))
                graph.gains.append(float(way.points))
                graph.odds.append(float(way.odds))
            graph.first.append(len(graph.links))
            graph.endings.append(0.0 if ways else float(ending(self.model, state)))
        self.graph, self.states = graph, states
        return numbers


def _column(count: int, filling: float) -> list[float]:
    return [filling] * count
