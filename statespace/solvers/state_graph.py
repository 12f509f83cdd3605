"""The graph of a game's states, with the value of each."""

from collections.abc import Callable, Hashable, Iterable
from itertools import chain
from math import inf
from typing import Any, Generic

from attrs import evolve, frozen

from statespace.core.errors import InputError, Stopped
from statespace.core.model import Model
from statespace.core.notes import note
from statespace.core.protocols import G, Move, S
from statespace.core.values import worth
from statespace.engines.distances import distances_to
from statespace.solvers.game import GameSolver
from statespace.solvers.plan.rows import Task

SECONDS_FOR_VALUES = 5


@frozen
class Node(Generic[S]):
    """A state in a state graph.

    `value` is a game's value for the player to move. In a puzzle it is the cost of reaching the
    nearest goal in the graph, or None. `note` says why an obvious state was not expanded.
    """

    state: S
    depth: int
    component: int = 0
    value: float | None = None
    goal: bool = False
    note: str | None = None


@frozen
class Arrow:
    """The moves that lead from one node to another with the same score.

    `value` is what they are worth to the mover in a game. `best` says that they are optimal.
    """

    source: int
    target: int
    moves: tuple[Any, ...]
    points: int = 0
    again: bool = False
    value: int | None = None
    best: bool = False


@frozen
class Exploration(Generic[S]):
    """States numbered level by level from the start, which is 0, and the moves between them.

    `line` holds the numbers along a best line or a shortest route, as far as the graph goes.
    `merged` says that a node stands for all states that are the same up to symmetry. An arrow's
    moves are those of its source's own state; they may lead to a twin of its target's.
    """

    nodes: tuple[Node[S], ...]
    arrows: tuple[Arrow, ...]
    line: tuple[int, ...]
    two_players: bool
    merged: bool = False


def explore(
    task: Task, engine: str, max_states: int, prune: bool, components: bool
) -> Exploration[Any]:
    """Raises `Stopped` at a limit, since half a drawing would mislead."""
    model, budget, max_depth = task.model, task.budget, task.max_depth
    first, everything = model.start, model.everything
    if engine != "auto" and not model.two_players:
        raise InputError("a puzzle's drawing has no choice of engine.")
    if components and not everything:
        raise InputError("this game cannot list the states that are out of reach.")
    if components and max_depth is not None:
        raise InputError("components are drawn whole, so they cannot be cut off at a depth.")
    if prune and not model.obvious:
        raise InputError("this game knows no states whose value is obvious.")
    explorer = _Explorer[Any](task, max_states, prune)
    with budget.question():
        explorer.explore(chain([first], everything(first) if components and everything else ()))
        nodes, arrows = explorer.nodes, explorer.arrows
        if model.two_players:
            nodes, arrows, preferred = _with_values(task, nodes, arrows, engine)
        else:
            nodes, arrows = _with_distances(model, nodes, arrows)
            preferred = _next_on_route(nodes, arrows).get
        line = _best_line(preferred)
    merged = task.up_to_symmetry and model.canonical is not None
    return Exploration(tuple(nodes), tuple(arrows), line, model.two_players, merged)


class _Explorer(Generic[S]):
    """Breadth-first search that keeps the moves as well as the states."""

    def __init__(self, task: Task, max_states: int, prune: bool) -> None:
        self.nodes: list[Node[S]] = []
        self.arrows: list[Arrow] = []
        self._budget, self._max_depth, self._max_states = task.budget, task.max_depth, max_states
        self._identity = task.model.identity(task.up_to_symmetry)
        self._score, self._solved = task.model.score, task.model.solved
        self._obvious = task.model.obvious if prune else None
        self._numbers: dict[Hashable, int] = {}

    def explore(self, roots: Iterable[S]) -> None:
        source = component = 0
        for root in roots:
            if self._number(root, 0, component) == source:
                component += 1
            while source < len(self.nodes):
                self._expand(source)
                source += 1

    def _expand(self, source: int) -> None:
        node = self.nodes[source]
        if node.depth == self._max_depth or node.note:
            return
        alike: dict[tuple[int, int, bool], list[Move]] = {}
        for move in node.state.moves():
            self._budget.tick()
            target = self._number(node.state.apply(move), node.depth + 1, node.component)
            points, again = self._score(node.state, move) if self._score else (0, False)
            alike.setdefault((target, points, again), []).append(move)
        for (target, points, again), moves in alike.items():
            self.arrows.append(Arrow(source, target, tuple(moves), points, again))

    def _number(self, state: S, depth: int, component: int) -> int:
        number = self._numbers.setdefault(self._identity(state), len(self.nodes))
        if number == self._max_states:
            raise Stopped("size", f"there are more than {self._max_states:,} states to draw")
        if number == len(self.nodes):
            goal = bool(self._solved and self._solved(state))
            reason = self._obvious(state) if self._obvious else None
            self.nodes.append(Node(state, depth, component, goal=goal, note=reason))
        return number


def _with_values(
    task: Task, nodes: list[Node[G]], arrows: list[Arrow], engine: str
) -> tuple[list[Node[G]], list[Arrow], Callable[[int], int | None]]:
    """Also returns what the solver's best move leads to from each node."""
    solver = GameSolver(nodes[0].state, engine=engine, budget=task.budget)
    values: dict[int, int] = {}
    # A game that can be evaluated may be too big to solve, and is worth drawing all the same.
    with task.budget.trial(seconds=SECONDS_FOR_VALUES if task.model.evaluate else inf):
        for number in reversed(range(len(nodes))):
            values[number] = solver.value(nodes[number].state)
    if len(values) < len(nodes):
        note(f"{len(nodes) - len(values):,} states are too hard to solve, and show no value.")
    targets = {(arrow.source, move): arrow.target for arrow in arrows for move in arrow.moves}

    def valued(arrow: Arrow) -> Arrow:
        if (rest := values.get(arrow.target)) is None:
            return arrow
        value = worth(arrow.points, arrow.again, rest)
        return evolve(arrow, value=value, best=value == values.get(arrow.source))

    def following(number: int) -> int | None:
        return targets.get((number, solver.best(nodes[number].state))) if 0 in values else None

    nodes = [evolve(node, value=values.get(number)) for number, node in enumerate(nodes)]
    return nodes, list(map(valued, arrows)), following


def _with_distances(
    model: Model[S], nodes: list[Node[S]], arrows: list[Arrow]
) -> tuple[list[Node[S]], list[Arrow]]:
    cost = model.price
    steps = [
        (arrow.source, arrow.target, min(cost(nodes[arrow.source].state, m) for m in arrow.moves))
        for arrow in arrows
    ]
    left = distances_to((number for number, node in enumerate(nodes) if node.goal), steps)
    best = [
        target in left and not nodes[source].goal and left[target] + price == left[source]
        for source, target, price in steps
    ]
    return (
        [evolve(node, value=left.get(number)) for number, node in enumerate(nodes)],
        [evolve(arrow, best=is_best) for arrow, is_best in zip(arrows, best, strict=True)],
    )


def _next_on_route(nodes: list[Node[S]], arrows: list[Arrow]) -> dict[int, int]:
    """The first best arrow that leaves the fewest moves, as free ones may go round in circles."""
    steps = [(arrow.source, arrow.target, 1) for arrow in arrows if arrow.best]
    left = distances_to((number for number, node in enumerate(nodes) if node.goal), steps)
    return {source: target for source, target, _ in steps[::-1] if left[target] < left[source]}


def _best_line(following: Callable[[int], int | None]) -> tuple[int, ...]:
    line = [0]
    while (number := following(line[-1])) is not None and number not in line:
        line.append(number)
    return tuple(line)
