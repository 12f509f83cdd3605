"""Retrograde analysis, for games in which a state can return. Endless play is a draw.

Work back from the ends of the game: a state is won if some move wins, and lost if all moves lose.
Whatever that never decides is a draw. The winner takes the shortest way, the loser the longest.
"""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from heapq import heapify, heappop, heappush
from itertools import filterfalse
from typing import cast

from statespace.core.budget import Budget
from statespace.core.model import Model
from statespace.core.protocols import G, S
from statespace.core.trace import UNWATCHED, Trace
from statespace.core.values import worth
from statespace.engines.support.numbering import Numbering, Parents
from statespace.engines.support.stages import DEPTH, ScoringCycle, Walk, walk_on
from statespace.engines.support.tablebase_entries import ENDLESS, NO_ROUTE, Fate, FateOracle

STEPS_AT_ONCE = 1000


class Retrograde(FateOracle[G]):
    """Decides every reachable state. With `fold`, symmetric states are decided as one."""

    name = "retrograde"

    def __init__(
        self, model: Model[G], budget: Budget, trace: Trace = UNWATCHED, fold: bool = False
    ) -> None:
        super().__init__(model)
        self._budget, self._trace, self._fold = budget, trace, fold
        self._identity = model.identity(fold)
        self._fates: dict[Hashable, Fate] = {}
        self._unfinished: Numbering[G] | None = None

    def look_up(self, state: G) -> Fate | None:
        return self._fates.get(self._identity(state))

    def decide(self, state: G) -> Fate:
        if not (self._unfinished and self._unfinished.states[0] == state):
            self._unfinished = Numbering(self._model, state, self._budget, self._fold, self._fates)
        graph = self._unfinished
        graph.explore()
        fates = game_fates(graph, self._trace)
        self._fates.update(zip(graph.numbers, fates, strict=True))
        self._unfinished = None
        return fates[0]


def game_fates(graph: Numbering[S], trace: Trace = UNWATCHED) -> list[Fate]:
    """The fate of each state of a game."""
    parents, fates = Parents(graph), dict[Fate, Fate]()  # equal fates share one tuple
    decided = list(map(graph.fates.get, range(len(graph.states))))
    for stage in _stages(graph):
        for number, fate in _work_back(graph, parents, stage, decided):
            decided[number] = fate if fate is ENDLESS else fates.setdefault(fate, fate)
            trace.decided(graph.states[number], fate.value)
    return cast(list[Fate], decided)


def _work_back(
    graph: Numbering[S], parents: Parents, stage: Sequence[int], decided: Sequence[Fate | None]
) -> Iterator[tuple[int, Fate]]:
    """Yield the states of a stage as they are decided. The earlier stages are decided already."""
    unrefuted: dict[int, int] = {}  # for each state that is not decided, how many of its moves
    news: list[tuple[float, int, float, int]] = []  # of moves: large margins first, then short ways

    def after(move: int) -> Fate:
        value, distance = decided[graph.links[move] >> 1] or ENDLESS
        return Fate(worth(graph.points[move], bool(graph.links[move] & 1), value), distance + 1)

    def is_exit(move: int) -> bool:
        """A move into endless play, unless it scores, is one that will never be refuted."""
        rest = decided[graph.links[move] >> 1]
        return bool(rest and (rest is not ENDLESS or graph.points[move]))

    for number in filterfalse(decided.__getitem__, stage):
        graph.budget.tick(0)
        moves = graph.moves(number)
        exits = list(map(after, filter(is_exit, moves)))
        unrefuted[number] = len(moves) - len(exits)
        if not moves:
            exits = [Fate(graph.model.final_value(graph.states[number]), 0)]
        if exits:  # only the best of them matters, so they count as one move
            value, distance = max(exits, key=Fate.merit)
            news.append((-abs(value), distance, value, number))
            unrefuted[number] += 1

    heapify(news)
    while news:
        graph.budget.tick(0)
        margin, distance, value, number = heappop(news)
        if number not in unrefuted:
            continue
        unrefuted[number] -= 1
        if value >= 0 or not unrefuted[number]:  # no later news can be better
            del unrefuted[number]
            yield number, Fate(value, distance)
            for parent, move in parents.of(number):
                if parent in unrefuted:
                    gain = value if graph.links[move] & 1 else -value
                    heappush(news, (margin, distance + 1, gain, parent))
    yield from ((number, ENDLESS) for number in unrefuted)


def _stages(graph: Numbering[S]) -> Iterable[Sequence[int]]:
    count = len(graph.states)
    if not any(graph.points):
        return [range(count)]
    walk = Walk(*(array("i", [0]) * max(2, count) for _ in Walk._fields))
    while walk.registers[DEPTH] >= 0:
        graph.budget.tick(0)
        if walk_on(graph.starts, graph.links, graph.points, walk, STEPS_AT_ONCE):
            cycle = ScoringCycle(walk)
            raise cycle.explained(graph.states[cycle.state], graph.budget)
    stages: defaultdict[int, list[int]] = defaultdict(list)
    for number in range(count):
        stages[walk.stages[number]].append(number)
    return [stages[stage] for stage in sorted(stages)]


def puzzle_fates(graph: Numbering[S]) -> list[Fate]:
    """The fate of each state of a puzzle, by Dijkstra's algorithm from all the goals at once."""
    parents, fates = Parents(graph), [NO_ROUTE] * len(graph.states)
    news = [(Fate(0, 0), at) for at, state in enumerate(graph.states) if graph.model.is_goal(state)]
    while news:
        graph.budget.tick(0)
        fate, number = heappop(news)
        if fate < fates[number]:
            fates[number] = fate
            for parent, move in parents.of(number):
                if fates[parent] is NO_ROUTE:
                    longer = Fate(graph.points[move] + fate.value, fate.distance + 1)
                    heappush(news, (longer, parent))
    return fates
