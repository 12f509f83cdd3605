"""The state graph: the one-shot call behind `ss dot`."""

from collections.abc import Callable, Hashable, Iterable
from itertools import chain
from math import inf
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic

from attrs import asdict, evolve, frozen

from statespace.core.budget import Budget
from statespace.core.errors import InputError, Stopped
from statespace.core.notes import note
from statespace.core.packed_state import as_state
from statespace.core.protocols import S, ability, cost_of, identity_of
from statespace.core.rules import Rules
from statespace.engines.distances import distances_to
from statespace.solvers.choosing import check_depth
from statespace.solvers.game import GameSolver

if TYPE_CHECKING:
    import networkx

MAX_STATES = 2000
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
class StateGraph(Generic[S]):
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

    def to_dot(self) -> str:
        """The graph in Graphviz's DOT language."""
        from statespace.export.dot import to_dot

        return to_dot(self)

    def to_svg(self) -> str:
        """The drawing, with a picture of each state."""
        from statespace.export.scene import scene_of
        from statespace.export.svg import svg_of_scene

        return svg_of_scene(scene_of(self, Budget()))

    def to_networkx(self) -> "networkx.MultiDiGraph[int]":
        """A graph on the states' numbers, with the fields of nodes and arrows as attributes."""
        import networkx

        graph: networkx.MultiDiGraph[int] = networkx.MultiDiGraph()
        for number, node in enumerate(self.nodes):
            graph.add_node(number, **asdict(node, recurse=False))
        for arrow in self.arrows:
            fields = asdict(arrow, recurse=False)
            graph.add_edge(fields.pop("source"), fields.pop("target"), **fields)
        return graph

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def save(
        self,
        path: str | PathLike[str],
        *,
        players: tuple[str, str] = ("Abe", "Bea"),
        budget: Budget | None = None,
    ) -> None:
        """Write a `.dot`, `.svg`, `.png`, `.pdf` or `.html` file."""
        from statespace.export.saving import save

        save(self, Path(path), players, budget or Budget())


def state_graph(
    start: S | Rules[Any, Any],
    *,
    engine: str = "auto",
    budget: Budget | None = None,
    max_depth: int | None = None,
    max_states: int = MAX_STATES,
    up_to_symmetry: bool = True,
    prune: bool = False,
    components: bool = False,
) -> StateGraph[S]:
    """Explore from `start`. Raises `Stopped` at a limit, since half a drawing would mislead.

    `prune` leaves states whose value is obvious unexpanded. `components` adds the states that
    cannot be reached.
    """
    budget = budget or Budget()
    first: S = as_state(start)
    check_depth(max_depth)
    if engine != "auto" and not ability(first, "score"):
        raise InputError("a puzzle's drawing has no choice of engine.")
    everything = ability(first, "everything")
    if components and not everything:
        raise InputError("this game cannot list the states that are out of reach.")
    if components and max_depth is not None:
        raise InputError("components are drawn whole, so they cannot be cut off at a depth.")
    if prune and not ability(first, "obvious"):
        raise InputError("this game knows no states whose value is obvious.")
    explorer = _Explorer(first, budget, max_depth, max_states, up_to_symmetry, prune)
    with budget.question():
        explorer.explore(chain([first], everything(first) if components and everything else ()))
        nodes, arrows = explorer.nodes, explorer.arrows
        if two_players := ability(first, "score") is not None:
            nodes, arrows, preferred = _with_values(nodes, arrows, engine, budget)
        else:
            nodes, arrows = _with_distances(nodes, arrows)
            preferred = _next_on_route(nodes, arrows).get
        line = _best_line(preferred)
    merged = up_to_symmetry and ability(first, "canonical") is not None
    return StateGraph(tuple(nodes), tuple(arrows), line, two_players, merged)


class _Explorer(Generic[S]):
    """Breadth-first search that keeps the moves as well as the states."""

    def __init__(
        self,
        start: S,
        budget: Budget,
        max_depth: int | None,
        max_states: int,
        up_to_symmetry: bool,
        prune: bool,
    ) -> None:
        self.nodes: list[Node[S]] = []
        self.arrows: list[Arrow] = []
        self._budget, self._max_depth, self._max_states = budget, max_depth, max_states
        self._identity = identity_of(start, up_to_symmetry)
        self._score, self._solved = ability(start, "score"), ability(start, "solved")
        self._obvious = ability(start, "obvious") if prune else None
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
        alike: dict[tuple[int, int, bool], list[Any]] = {}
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
    nodes: list[Node[Any]], arrows: list[Arrow], engine: str, budget: Budget
) -> tuple[list[Node[Any]], list[Arrow], Callable[[int], int | None]]:
    """Also returns what the solver's best move leads to from each node."""
    solver = GameSolver(nodes[0].state, engine=engine, budget=budget)
    values: dict[int, int] = {}
    # A game that can be evaluated may be too big to solve, and is worth drawing all the same.
    with budget.trial(seconds=SECONDS_FOR_VALUES if ability(nodes[0].state, "evaluate") else inf):
        for number in reversed(range(len(nodes))):
            values[number] = solver.value(nodes[number].state)
    if len(values) < len(nodes):
        note(f"{len(nodes) - len(values):,} states are too hard to solve, and show no value.")
    targets = {(arrow.source, move): arrow.target for arrow in arrows for move in arrow.moves}

    def valued(arrow: Arrow) -> Arrow:
        if (rest := values.get(arrow.target)) is None:
            return arrow
        worth = arrow.points + rest if arrow.again else arrow.points - rest
        return evolve(arrow, value=worth, best=worth == values.get(arrow.source))

    def following(number: int) -> int | None:
        return targets.get((number, solver.best(nodes[number].state))) if 0 in values else None

    nodes = [evolve(node, value=values.get(number)) for number, node in enumerate(nodes)]
    return nodes, list(map(valued, arrows)), following


def _with_distances(
    nodes: list[Node[Any]], arrows: list[Arrow]
) -> tuple[list[Node[Any]], list[Arrow]]:
    cost = cost_of(nodes[0].state)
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


def _next_on_route(nodes: list[Node[Any]], arrows: list[Arrow]) -> dict[int, int]:
    """The first best arrow that leaves the fewest moves, as free ones may go round in circles."""
    steps = [(arrow.source, arrow.target, 1) for arrow in arrows if arrow.best]
    left = distances_to((number for number, node in enumerate(nodes) if node.goal), steps)
    return {source: target for source, target, _ in steps[::-1] if left[target] < left[source]}


def _best_line(following: Callable[[int], int | None]) -> tuple[int, ...]:
    line = [0]
    while (number := following(line[-1])) is not None and number not in line:
        line.append(number)
    return tuple(line)
