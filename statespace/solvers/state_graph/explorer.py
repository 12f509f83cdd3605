"""Breadth-first search that keeps the moves as well as the states."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Generic

from attrs import define, evolve, field
from more_itertools import map_reduce

from statespace.core.budget import Budget
from statespace.core.errors import Stopped
from statespace.core.model import Model
from statespace.core.odds import odds_of
from statespace.core.protocols import Move, S
from statespace.solvers.state_graph.records import Arrow, Node


def too_many(max_states: int) -> Stopped:
    return Stopped("size", f"there are more than {max_states:,} states to draw")


@define
class Explorer(Generic[S]):
    """`follows` says which moves belong in the graph, and `identity` which states are one."""

    model: Model[S]
    budget: Budget
    identity: Callable[[S], Hashable]
    max_depth: int | None
    max_states: int
    prune: bool
    follows: Callable[[S, Move], bool] = lambda state, move: True
    nodes: list[Node[S]] = field(factory=list)
    arrows: list[Arrow] = field(factory=list)
    numbers: dict[Hashable, int] = field(factory=dict)

    def explore(self, roots: Iterable[S]) -> None:
        """Each root that has not been reached yet starts a component."""
        source = component = 0
        for root in roots:
            if self._number(root, 0, component) == source:
                component += 1
            while source < len(self.nodes):
                self._expand(source)
                source += 1

    def _expand(self, source: int) -> None:
        node = self.nodes[source]
        steps = [] if node.depth == self.max_depth or node.note else list(self._steps(source))
        self.nodes[source] = evolve(node, whole=len(steps) == len(list(node.state.moves())))
        for alike in map_reduce(steps, lambda s: (s.target, s.points, s.again)).values():
            moves, cost = tuple(step.moves[0] for step in alike), min(step.cost for step in alike)
            odds = sum(step.odds or 0 for step in alike) if node.chance else None
            self.arrows.append(evolve(alike[0], moves=moves, cost=cost, odds=odds))

    def _steps(self, source: int) -> Iterator[Arrow]:
        """An arrow for each move."""
        model, node = self.model, self.nodes[source]
        odds = odds_of(model, node.state)
        for at, move in enumerate(node.state.moves()):
            self.budget.tick()
            if self.follows(node.state, move) and (odds is None or odds[at]):
                target = self._number(node.state.apply(move), node.depth + 1, node.component)
                score = model.outcome(node.state, move) if model.score else (0, False)
                cost = 1 if model.score else model.price(node.state, move)
                chance = None if odds is None else odds[at]
                yield Arrow(source, target, (move,), *score, cost=cost, odds=chance)

    def _number(self, state: S, depth: int, component: int) -> int:
        model, number = self.model, self.numbers.setdefault(self.identity(state), len(self.nodes))
        if number == self.max_states:
            raise too_many(self.max_states)
        if number == len(self.nodes):
            goal, note = model.is_goal(state), model.why_obvious(state) if self.prune else None
            chance = odds_of(model, state) is not None
            self.nodes.append(Node(state, depth, component, goal=goal, note=note, chance=chance))
        return number
