"""Retrograde analysis, for games in which a state can return. Endless play is a draw.

Work back from the ends of the game: a state is won if some move wins, and lost if all moves lose.
Whatever that never decides is a draw. The winner takes the shortest way, the loser the longest.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from heapq import heapify, heappop, heappush
from itertools import filterfalse

from more_itertools import map_reduce

from statespace.core.budget import Budget
from statespace.core.model import Model
from statespace.core.protocols import G, S
from statespace.core.trace import UNWATCHED, Trace
from statespace.core.values import worth
from statespace.engines.stratification import ScoringCycle, stratify
from statespace.engines.support.backend import Backend
from statespace.engines.support.explorer import GraphExplorer
from statespace.engines.support.graph import (
    SparseGraph,
    edges,
    goes_again,
    size,
    target,
    transposed,
)
from statespace.engines.support.tablebase_entries import ENDLESS, Fate, FateOracle


class Retrograde(FateOracle[G]):
    """Decides every reachable state. With `up_to_symmetry`, symmetric states are decided as one."""

    name = "retrograde"

    def __init__(
        self,
        model: Model[G],
        budget: Budget,
        trace: Trace = UNWATCHED,
        up_to_symmetry: bool = False,
    ) -> None:
        super().__init__(model)
        self._budget, self._trace, self._up_to_symmetry = budget, trace, up_to_symmetry
        self._key = model.identity(up_to_symmetry)
        self._fates: dict[Hashable, Fate] = {}
        self._unfinished: GraphExplorer[G] | None = None  # an exploration that a limit stopped

    def look_up(self, state: G) -> Fate | None:
        return self._fates.get(self._key(state))

    def decide(self, state: G) -> Fate:
        if not (self._unfinished and self._unfinished.numbers.get(self._key(state)) == 0):
            self._unfinished = self._new_explorer()
        explorer = self._unfinished
        explorer.explore(state)
        known = {at: self._fates[key] for key, at in explorer.numbers.items() if key in self._fates}
        fates = retrograde_analysis(explorer, known, self._trace)
        self._fates.update(zip(explorer.numbers, fates, strict=True))
        self._unfinished = None
        return fates[0]

    def _new_explorer(self) -> GraphExplorer[G]:
        """It stops at the states that an earlier question has decided."""

        def is_decided(number: int) -> bool:
            return bool(self._fates) and self.look_up(explorer.states[number]) is not None

        model, budget = self._model, self._budget
        explorer = GraphExplorer(model, budget, self._up_to_symmetry, is_leaf=is_decided)
        return explorer


def retrograde_analysis(
    explorer: GraphExplorer[S], known: Mapping[int, Fate] | None = None, trace: Trace = UNWATCHED
) -> list[Fate]:
    """The fate of each state of an explored game. Those that are `known` need no edges."""
    graph, budget = explorer.graph, explorer.budget
    try:
        strata = _strata(graph, budget)
    except ScoringCycle as cycle:
        raise cycle.explained(explorer.states[cycle.state], budget) from None
    backward, shared = transposed(graph, budget), dict[Fate, Fate]()  # equal fates share a tuple
    decided = list(map((known or {}).get, range(size(graph))))
    for stratum in strata:
        for state, fate in _work_back(graph, backward, stratum, decided, budget):
            decided[state] = fate if fate is ENDLESS else shared.setdefault(fate, fate)
            trace.decided(explorer.states[state], fate.value)
    return list(filter(None, decided))  # none is None any more; this tells mypy so


def _work_back(
    graph: SparseGraph,
    backward: SparseGraph,
    stratum: Iterable[int],
    decided: Sequence[Fate | None],
    budget: Budget,
) -> Iterator[tuple[int, Fate]]:
    """Yield the states of a stratum as they are decided. The lower strata are decided already.

    A queue holds the moves whose outcome is known: large margins first, and then short ways. So
    the first good move to leave it is its state's best, and the last bad one is the least bad.
    """
    unrefuted: dict[int, int] = {}  # for each undecided state, its moves not yet known to be bad
    queue: list[tuple[float, int, float, int]] = []

    def outcome(edge: int) -> Fate:
        value, distance = decided[target(graph, edge)] or ENDLESS
        return Fate(worth(graph.points[edge], goes_again(graph, edge), value), distance + 1)

    def is_exit(edge: int) -> bool:
        """Whether a move's outcome is known. One into endless play counts only if it scores."""
        rest = decided[target(graph, edge)]
        return bool(rest and (rest is not ENDLESS or graph.points[edge]))

    for state in filterfalse(decided.__getitem__, stratum):
        budget.tick(0)
        moves = edges(graph, state)
        exits = list(map(outcome, filter(is_exit, moves)))
        unrefuted[state] = len(moves) - len(exits)
        if not moves:
            exits = [Fate(graph.payoffs[state], 0)]
        if exits:  # only the best of them matters, so they count as one move
            value, distance = max(exits, key=Fate.merit)
            queue.append((-abs(value), distance, value, state))
            unrefuted[state] += 1

    heapify(queue)
    while queue:
        budget.tick(0)
        margin, distance, value, state = heappop(queue)
        if state not in unrefuted:
            continue
        unrefuted[state] -= 1
        if value >= 0 or not unrefuted[state]:
            del unrefuted[state]
            yield state, Fate(value, distance)
            for edge in edges(backward, state):
                if (parent := target(backward, edge)) in unrefuted:
                    gain = value if goes_again(backward, edge) else -value
                    heappush(queue, (margin, distance + 1, gain, parent))
    yield from ((state, ENDLESS) for state in unrefuted)


def _strata(graph: SparseGraph, budget: Budget) -> list[Iterable[int]]:
    """The states of each stratum, from the lowest up."""
    if not any(graph.points):
        return [range(size(graph))]
    strata = map_reduce(range(size(graph)), stratify(graph, Backend(budget)).__getitem__)
    return [strata[stratum] for stratum in sorted(strata)]
