"""Work back from the ends of a game, as the plain engine does, but a whole round at a time."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from statespace.compiler.kernels import compiled
from statespace.compiler.words import LARGEST, Array, narrowed
from statespace.core.budget import Budget
from statespace.core.errors import NotCompiled
from statespace.engines.support.stages import DEPTH, ScoringCycle, Walk, walk_on
from statespace.native.exploring import Graph
from statespace.native.retrograde import rounds_kernel as kernel
from statespace.native.retrograde.parents import Parents
from statespace.native.retrograde.parts import PART, in_parts
from statespace.native.retrograde.rounds_kernel import ENDLESS
from statespace.native.support.column import Column

SHARE = 1 << 12  # of a round, for a thread to take
STEPS_AT_ONCE = 1 << 20

News = dict[tuple[int, int], list[Array]]  # by minus the margin, and the distance


class Rounds:
    """Each method gives the value and the distance of every state, and may be called only once."""

    def __init__(self, graph: Graph, parents: Parents, budget: Budget) -> None:
        self._graph, self._parents, self._budget = graph, parents, budget
        budget.reserve(10 * len(graph))
        cells, queue = np.zeros(len(graph), np.int32), np.empty(len(graph), np.uint32)
        self._board = board = kernel.Board(cells, queue, np.zeros(1, np.int64))
        self._values, self._distances = Column(np.int64, budget), Column(np.int64, budget)
        self._new_code(0, 0)
        self._announce = compiled(kernel.announce, (board, 0, queue, 0, 0), budget)
        self._pass_back = compiled(kernel.pass_back, (board, 0, parents, False, 0, 0), budget)

    def of_game(self) -> tuple[Array, Array]:
        graph, cells = self._graph, self._board.cells
        moves = kernel.Moves(graph.starts, graph.links, graph.points, graph.payoffs)
        by_code = self._values.filled, self._distances.filled
        exits = kernel.Exits(*[np.zeros(0, np.int64)] * 3)
        begin = compiled(kernel.begin, (moves, cells, *by_code, exits), self._budget)

        def open_part(stage: Array | None, news: News, first: int, end: int) -> None:
            states = np.arange(first, end) if stage is None else stage[first:end]
            exits = kernel.Exits(states, np.empty_like(states), np.empty_like(states))
            begin(moves, cells, self._values.filled, self._distances.filled, exits)
            _post(exits, news)

        for stage in self._stages() if len(graph.points) else [None]:
            news: News = {}
            size = len(graph) if stage is None else len(stage)
            in_parts(partial(open_part, stage, news), range(size), self._budget)
            self._hear_all(news)
            if stage is not None:
                cells[stage[cells[stage] > 0]] = -ENDLESS
        return self._spelled_out(self._values.filled), self._spelled_out(self._distances.filled)

    def of_puzzle(self) -> tuple[Array, Array]:
        """Where every move costs 1, reaching a goal is winning a game in which one player moves."""
        self._board.cells[:] = 1
        goals = np.flatnonzero(self._graph.payoffs).astype(np.uint32)
        self._hear_all({(-1, 0): [2 * goals + 1]})
        costs = self._distances.filled.copy()
        costs[ENDLESS] = -1
        return self._spelled_out(costs), self._spelled_out(self._distances.filled)

    def _stages(self) -> Iterator[Array]:
        graph = self._graph
        self._budget.reserve(20 * len(graph))
        walk = Walk(*(np.zeros(max(2, len(graph)), np.int32) for _ in Walk._fields))  # type: ignore[arg-type]
        arguments = graph.starts, graph.links, graph.points, walk, STEPS_AT_ONCE
        run = compiled(walk_on, arguments, self._budget)
        while walk.registers[DEPTH] >= 0:
            if run(*arguments):
                raise ScoringCycle(walk)
            self._budget.tick(0)
        stages = np.asarray(walk.stages)[: len(graph)]
        ends = np.cumsum(np.bincount(stages))[:-1]
        return iter(np.split(np.argsort(stages, kind="stable"), ends))

    def _hear_all(self, news: News) -> None:
        board, budget = self._board, self._budget
        for margin, distance in sorted(news):
            if -margin > LARGEST:
                raise NotCompiled("score or payoff, whose sums must be within 2**52")
            latest = range(0)
            while (told := news.pop((margin, distance), [])) or latest:
                code, tail = self._new_code(-margin, distance), int(board.tail[0])
                budget.task = f"Working back: {tail:,} of {len(board.cells):,} states"
                if told:
                    some = np.concatenate(told)
                    in_parts(partial(self._announce, board, code, some), range(len(some)), budget)
                pass_back = partial(self._pass_back, board, code, self._parents, margin == 0)
                in_parts(pass_back, latest, budget, SHARE)
                latest, distance = range(tail, int(board.tail[0])), distance + 1

    def _new_code(self, margin: int, distance: int) -> int:
        for column, pair in (self._values, (margin, -margin)), (self._distances, (distance,) * 2):
            column.prepare(column.size + 2)
            column.append(pair)
        return self._values.size - 2

    def _spelled_out(self, by_code: Array) -> Array:
        by_code, cells = narrowed(by_code), self._board.cells
        by_state = np.empty(len(cells), by_code.dtype)

        def spell(first: int, end: int) -> None:
            by_state[first:end] = by_code[np.maximum(-cells[first:end], ENDLESS)]

        in_parts(spell, range(len(cells)), self._budget, 4 * PART)
        return by_state


def _post(exits: kernel.Exits, news: News) -> None:
    states, values, distances = (part[exits.distances != kernel.NO_EXIT] for part in exits)
    margins = -np.abs(values)
    order = np.lexsort((distances, margins))
    margins, distances = margins[order], distances[order]
    told = (2 * states + (values >= 0)).astype(np.uint32)[order]
    changes = np.flatnonzero((margins[1:] != margins[:-1]) | (distances[1:] != distances[:-1])) + 1
    for first, end in pairwise([0, *changes.tolist(), len(told)] if len(told) else []):
        news.setdefault((int(margins[first]), int(distances[first])), []).append(told[first:end])
