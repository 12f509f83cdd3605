"""Explore the part of a game that is to be drawn, and turn it into nodes and arrows."""

from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import Generic

from attrs import evolve
from more_itertools import ilen, map_reduce

from statespace.core.errors import Stopped
from statespace.core.odds import odds_of
from statespace.core.protocols import Move, S
from statespace.engines.support.explorer import ROOT, GraphExplorer
from statespace.engines.support.graph import edges, goes_again, target
from statespace.solvers.plan.rows import Task
from statespace.solvers.state_graph.records import Arrow, StateNode


def too_many(max_states: int) -> Stopped:
    return Stopped("size", f"there are more than {max_states:,} states to draw")


class Subgraph(Generic[S]):
    """It ends at the task's `max_depth`, and with `prune` at the states whose value is obvious.

    `follows` says which moves belong in it, if not all do.
    """

    def __init__(
        self, task: Task, max_states: int, prune: bool, follows: Callable[[S, Move], bool] | None
    ) -> None:
        self._task, self._max_states, self._prune = task, max_states, prune
        self._components = count()
        self.nodes: list[StateNode[S]] = []
        self.explorer = GraphExplorer[S](
            task.model,
            task.budget,
            task.up_to_symmetry,
            is_leaf=self._is_leaf,
            follows=follows,
            keep_moves=True,
        )

    def explore(self, roots: Iterable[S]) -> None:
        """Each root that has not been reached yet starts a component."""
        explorer = self.explorer
        for root in roots:
            explorer.add(root)
            while (number := explorer.expanded) < len(explorer.states):
                if len(explorer.states) > self._max_states:
                    raise too_many(self._max_states)
                self.nodes.append(node := self._node(number))
                explorer.expand_next()
                is_whole = len(edges(explorer.graph, number)) == ilen(node.state.moves())
                self.nodes[number] = evolve(node, whole=is_whole)

    def arrows(self) -> Iterator[Arrow]:
        """One for all the moves that have the same source, target and score."""
        graph, is_game = self.explorer.graph, self._task.model.two_players

        def effect(edge: int) -> tuple[int, int, bool]:
            score = (int(graph.points[edge]), goes_again(graph, edge)) if is_game else (0, False)
            return target(graph, edge), *score

        for source, node in enumerate(self.nodes):
            for (end, points, again), group in map_reduce(edges(graph, source), effect).items():
                moves = tuple(self.explorer.moves[edge] for edge in group)
                cost = 1 if is_game else min(graph.points[edge] for edge in group)
                odds = sum(graph.odds[edge] for edge in group) if node.chance else None
                yield Arrow(source, end, moves, points, again, cost=cost, odds=odds)

    def _node(self, number: int) -> StateNode[S]:
        model, state = self._task.model, self.explorer.states[number]
        if (parent := self.explorer.parents[number]) == ROOT:
            depth, component = 0, next(self._components)
        else:
            depth, component = self.nodes[parent].depth + 1, self.nodes[parent].component
        note = model.why_obvious(state) if self._prune else None
        chance = odds_of(model, state) is not None
        return StateNode(
            state, depth, component, goal=model.is_goal(state), note=note, chance=chance
        )

    def _is_leaf(self, number: int) -> bool:
        return self.nodes[number].depth == self._task.max_depth or bool(self.nodes[number].note)
