"""Work back from the ends of a game, as the plain engine does, but a whole round at a time."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from statespace.compiler.kernels import compiled
from statespace.compiler.words import LARGEST, narrowed
from statespace.core.arrays import IntArray
from statespace.core.budget import Budget
from statespace.core.errors import NotCompiled
from statespace.engines.stratification import stratify
from statespace.engines.support.graph import SparseGraph, size
from statespace.native.retrograde import rounds_kernel as kernel
from statespace.native.retrograde.parts import PART, in_parts
from statespace.native.retrograde.rounds_kernel import ENDLESS
from statespace.native.support.backend import CompiledBackend
from statespace.native.support.column import Column

SHARE = 1 << 12  # of a round, for a thread to take

Pending = dict[tuple[int, int], list[IntArray]]  # messages, by minus the margin, and the distance


class RetrogradeRounds:
    """Each method gives the value and the distance of every state, and may be called only once."""

    def __init__(self, graph: SparseGraph, backward: SparseGraph, budget: Budget) -> None:
        self._graph, self._backward, self._budget = graph, backward, budget
        budget.reserve(10 * size(graph))
        cells, queue = np.zeros(size(graph), np.int32), np.empty(size(graph), np.uint32)
        self._shared = shared = kernel.RoundState(cells, queue, np.zeros(1, np.int64))
        self._values, self._distances = Column(np.int64, budget), Column(np.int64, budget)
        self._new_code(0, 0)
        self._deliver = compiled(kernel.deliver, (shared, 0, queue, 0, 0), budget)
        self._pass_back = compiled(kernel.pass_back, (shared, 0, backward, False, 0, 0), budget)

    def of_game(self) -> tuple[IntArray, IntArray]:
        graph, cells = self._graph, self._shared.cells
        by_code = self._values.filled, self._distances.filled
        exits = kernel.Exits(*[np.zeros(0, np.int64)] * 3)
        open_stratum = compiled(kernel.open_stratum, (graph, cells, *by_code, exits), self._budget)

        def open_part(stratum: IntArray | None, pending: Pending, first: int, end: int) -> None:
            states = np.arange(first, end) if stratum is None else stratum[first:end]
            exits = kernel.Exits(states, np.empty_like(states), np.empty_like(states))
            open_stratum(graph, cells, self._values.filled, self._distances.filled, exits)
            _post(exits, pending)

        for stratum in self._strata() if len(graph.points) else [None]:
            pending: Pending = {}
            count = size(graph) if stratum is None else len(stratum)
            in_parts(partial(open_part, stratum, pending), range(count), self._budget)
            self._run_rounds(pending)
            if stratum is not None:
                cells[stratum[cells[stratum] > 0]] = -ENDLESS
        return self._decoded(self._values.filled), self._decoded(self._distances.filled)

    def of_puzzle(self) -> tuple[IntArray, IntArray]:
        """Where every move costs 1, reaching a goal is winning a game in which one player moves."""
        self._shared.cells[:] = 1
        goals = np.flatnonzero(np.asarray(self._graph.payoffs)).astype(np.uint32)
        self._run_rounds({(-1, 0): [2 * goals + 1]})
        costs = self._distances.filled.copy()
        costs[ENDLESS] = -1
        return self._decoded(costs), self._decoded(self._distances.filled)

    def _strata(self) -> Iterator[IntArray]:
        """The states of each stratum, from the lowest up."""
        strata = np.asarray(stratify(self._graph, CompiledBackend(self._budget)))
        ends = np.cumsum(np.bincount(strata))[:-1]
        return iter(np.split(np.argsort(strata, kind="stable"), ends))

    def _run_rounds(self, pending: Pending) -> None:
        shared, budget = self._shared, self._budget
        for margin, distance in sorted(pending):
            if -margin > LARGEST:
                raise NotCompiled("score or payoff, whose sums must be within 2**52")
            latest = range(0)
            while (messages := pending.pop((margin, distance), [])) or latest:
                code, tail = self._new_code(-margin, distance), int(shared.tail[0])
                budget.task = f"Working back: {tail:,} of {len(shared.cells):,} states"
                if messages:
                    some = np.concatenate(messages)
                    in_parts(partial(self._deliver, shared, code, some), range(len(some)), budget)
                pass_back = partial(self._pass_back, shared, code, self._backward, margin == 0)
                in_parts(pass_back, latest, budget, SHARE)
                latest, distance = range(tail, int(shared.tail[0])), distance + 1

    def _new_code(self, margin: int, distance: int) -> int:
        for column, pair in (self._values, (margin, -margin)), (self._distances, (distance,) * 2):
            column.prepare(column.size + 2)
            column.append(pair)
        return self._values.size - 2

    def _decoded(self, by_code: IntArray) -> IntArray:
        by_code, cells = narrowed(by_code), self._shared.cells
        by_state = np.empty(len(cells), by_code.dtype)

        def decode(first: int, end: int) -> None:
            by_state[first:end] = by_code[np.maximum(-cells[first:end], ENDLESS)]

        in_parts(decode, range(len(cells)), self._budget, 4 * PART)
        return by_state


def _post(exits: kernel.Exits, pending: Pending) -> None:
    states, values, distances = (part[exits.distances != kernel.NO_EXIT] for part in exits)
    margins = -np.abs(values)
    order = np.lexsort((distances, margins))
    margins, distances = margins[order], distances[order]
    messages = (2 * states + (values >= 0)).astype(np.uint32)[order]
    changes = np.flatnonzero((margins[1:] != margins[:-1]) | (distances[1:] != distances[:-1])) + 1
    for first, end in pairwise([0, *changes.tolist(), len(messages)] if len(messages) else []):
        when = int(margins[first]), int(distances[first])
        pending.setdefault(when, []).append(messages[first:end])
