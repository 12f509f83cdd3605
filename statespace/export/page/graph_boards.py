"""The boards of a state graph.

A graph has one node for states that are symmetric, or that differ only in the turn and the score.
The page also gets those equivalent boards, so that play can stay on the reader's own board.
"""

from collections.abc import Hashable
from heapq import heappop, heappush
from math import inf

from statespace.core.budget import Budget
from statespace.core.position import Playable, Position
from statespace.export.look import Look
from statespace.export.page.boards import Boards
from statespace.export.page.judging import ProvedValue, by_the_rules
from statespace.export.positions import positions_of
from statespace.solvers.state_graph.records import Exploration

MOST_BOARDS = 6000  # a few megabytes; from here on, an equivalent board has to do
HARD_LIMIT = 30_000  # reached only where the score takes very many values


class GraphBoards(Boards):
    """The first boards are the graph's nodes, under the same numbers."""

    def __init__(self, graph: Exploration[Playable], look: Look, budget: Budget) -> None:
        start, *others = positions_of(graph, look)
        self._graph, self._budget = graph, budget
        self._identity = graph.model.identity(graph.merged)
        self._nodes = {self._identity(node.state): n for n, node in enumerate(graph.nodes)}
        self._node_of: list[int | None] = []
        self._first_boards: dict[Hashable, int] = {}
        self._values: dict[int, ProvedValue] = {}
        self._opened = {arrow.source for arrow in graph.arrows}
        super().__init__(start)
        for position in others:
            self.add(position)
        for number in sorted(self._opened):
            self.expand(number)

    def node_of(self, number: int) -> int | None:
        """The node that stands for a board, unless its state is not in the graph."""
        return self._node_of[number]

    def expand(self, number: int) -> list[int]:
        self._budget.tick(0)
        return super().expand(number)

    def expand_equivalents(self) -> None:
        """Add the boards that play can reach: first those with the fewest moves off best play."""
        best = {(arrow.source, arrow.target) for arrow in self._graph.arrows if arrow.best}
        frontier, seen = [(0, 0)], set()
        while frontier and len(self) < HARD_LIMIT:
            departures, number = heappop(frontier)
            if number not in seen and (node := self.node_of(number)) in self._opened:
                seen.add(number)
                children = self.expand(number)
                first = next((c for c in children if (node, self.node_of(c)) in best), None)
                for child in children:
                    heappush(frontier, (departures + (child != first), child))

    def value(self, number: int) -> ProvedValue:
        if number not in self._values:
            self._values[number] = by_the_rules(self.positions[number]) or self._in_graph(number)
        return self._values[number]

    def goal(self) -> int | None:
        """A goal of a puzzle, for the reader to see."""
        model, nodes = self._graph.model, self._graph.nodes
        for state in model.goals(model.start) if model.goals else ():
            return self.add(Position(model, state))
        return next((n for n in [*self._graph.line, *range(len(nodes))] if nodes[n].goal), None)

    def _in_graph(self, number: int) -> ProvedValue:
        if (at := self.node_of(number)) is None:
            return ProvedValue()
        node = self._graph.nodes[at]
        value = None if node.value is None else _simplest(float(node.value))
        if self._graph.two_players:
            return ProvedValue(value, value, node.distance, node.win_chance)
        lower = _simplest(float(node.lower))
        return ProvedValue(lower, inf if lower == inf else value, node.distance)

    def _stand_in(self, position: Position) -> int | None:
        node = self._nodes.get(self._identity(position.state))
        key = node, position.player, position.points
        if node is not None and len(self) >= MOST_BOARDS and key in self._first_boards:
            return self._first_boards[key]
        self._first_boards.setdefault(key, len(self))
        self._node_of.append(node)
        return None


def _simplest(number: float) -> float:
    return int(number) if number.is_integer() else number
