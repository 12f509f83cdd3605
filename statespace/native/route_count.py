"""Count shortest routes: a state is reached in as many ways as all its parents together.

A layer is a table from each key to a *record*:

    | a state | arrivals, and above bit 32 those that are goals | ways, in digits of 31 bits |

Digits are added without carrying, which is done once a layer, so no count is too large. With
symmetry, `ways` is the sum for the state's whole orbit, whose members have the same moves.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from statespace.bits import prefetch
from statespace.compiler import hooks
from statespace.compiler.kernels import compiled
from statespace.compiler.program import Program
from statespace.compiler.words import load, store
from statespace.core.arrays import AnyArray, RowArray
from statespace.core.budget import Budget
from statespace.core.errors import Stopped
from statespace.core.notes import note
from statespace.core.promises import BrokenPromise, goal_may_be_hidden, merged_goal
from statespace.core.protocols import Move, Puzzle
from statespace.core.record import Words
from statespace.core.rules import AnyRules
from statespace.engines.support.orbits import orbit_ends_in_goals
from statespace.native.breadth_first.buckets import AHEAD, IncomingKeys
from statespace.native.breadth_first.hash_set import ShardedSet
from statespace.native.breadth_first.rounds import LayerExpander
from statespace.native.breadth_first.successors import SuccessorBatch
from statespace.native.support.shape import words_in
from statespace.native.support.thread_pool import share_out

DIGIT, GOAL = 31, 1 << 32


def copy_ways(
    data: object,
    like: Words,
    parents: RowArray,
    batch: SuccessorBatch,
    is_last: bool,
    records: RowArray,
) -> None:
    """Give each child a record with its parent's ways, in the place of its key."""
    at = 0
    for parent in range(len(parents)):
        while at < batch.ends[parent]:
            child, record = load(batch.children, at, like), records[batch.places[at]]
            store(record, 0, child)
            record[len(like)] = 1 + GOAL * int(is_last and hooks.solved(data, child))
            for column in range(len(like) + 1, len(record)):
                record[column] = parents[parent, column]
            at += 1


def add_up(width: int, layer: RowArray, incoming: IncomingKeys, records: AnyArray) -> None:
    """Store the records of new keys, and add to them those of repeats. A state is `width` wide."""
    for piece in range(len(incoming.spans)):
        slots, end = incoming.slots[piece], incoming.spans[piece, 1]
        for at in range(incoming.spans[piece, 0], end):
            prefetch(layer[slots[min(at + AHEAD, end - 1)]], 0)
            slot, record = slots[at], records[piece, at]
            if incoming.is_new[piece, at]:
                for column in range(len(record)):
                    layer[slot, column] = record[column]
            elif slot >= 0:
                for column in range(width, len(record)):
                    layer[slot, column] += record[column]


def prune(data: object, like: Words, records: RowArray, moves_left: int) -> int:
    """Keep at the front those whose estimate allows a goal in time, and return their number."""
    kept = 0
    for row in range(len(records)):
        if hooks.estimate(data, load(records[row], 0, like), moves_left) <= moves_left:
            for column in range(records.shape[1]):
                records[kept, column] = records[row, column]
            kept += 1
    return kept


def count_routes(rules: AnyRules, budget: Budget, route: Sequence[Puzzle[Move]]) -> int:
    """The number of routes as short as this one, which is a shortest.

    Symmetry is the last resort, since no search by it can prove that `canonical` heeds the goal.
    """
    try:
        return _RouteCounter(Program(rules, budget)).routes(len(route) - 1)
    except Stopped as stop:
        if not (stop.reason == "memory" and rules.canonical and orbit_ends_in_goals(route)):
            raise
        out_of_memory = stop.with_traceback(None)
    note("For lack of memory, routes are counted by symmetry: a goal's images must all be goals.")
    if (program := Program.with_symmetry(rules, budget)).has_symmetry:
        with suppress(BrokenPromise):
            return _RouteCounter(program).routes(len(route) - 1)
    raise out_of_memory


class _RouteCounter:
    def __init__(self, program: Program) -> None:
        self._program, self._expander = program, LayerExpander(program, drops_repeats=False)
        self._width, expander = len(program.like), self._expander
        self._table = ShardedSet(expander.shape.key, program.budget)
        self._start = start = np.array([[*program.like, 1, 1]], np.int64)
        given, batch = (program.data, program.like, start), expander.successors.batches[0]
        self._copy_ways = program.compile(copy_ways, *given, batch, True, start)
        self._prune = program.compile(prune, *given, 0)
        to_add = 0, start, expander.incoming(0, 2), start[None]
        self._add_up = compiled(add_up, to_add, program.budget)

    def routes(self, length: int) -> int:
        if not length:
            return 1
        layer = [self._start]
        for depth in range(1, length + 1):
            self._program.budget.report(f"Counting routes, at move {depth} of {length}")
            self._fill_table(layer, depth == length)
            layer = self._records(length - depth)
        if not (routes := sum(self._ways_to_goals(layer))) and self._program.has_symmetry:
            raise goal_may_be_hidden()
        return routes

    def _fill_table(self, layer: list[RowArray], is_last: bool) -> None:
        program, expander, successors = self._program, self._expander, self._expander.successors
        columns, known = layer[0].shape[1], expander.reached.counts.copy()
        (table := self._table).clear(columns)
        records = np.empty((successors.pieces, successors.room, columns), np.int64)

        def copy(at: int, thread: int) -> None:
            given = pieces[at], successors.batches[at], is_last, records[at]
            with program.replaying(words_in(successors.children(at))):
                self._copy_ways(program.data, program.like, *given)

        def add(at: int, thread: int) -> None:
            table.add(at, expander.incoming(at, len(pieces)), only_marked=True)
            self._add_up(self._width, table.values[at], expander.incoming(at, len(pieces)), records)

        for pieces in expander.rounds(layer):
            new = expander.reached.counts - known - table.counts
            table.make_room(new + 1)
            share_out(copy, range(len(pieces)), program.budget)
            expander.share(add, range(len(table.shards)))

    def _records(self, moves_left: int) -> list[RowArray]:
        """Those that may lead to a goal, with their digits carried."""
        program, table, width, layer = self._program, self._table, self._width, list[RowArray]()

        def work(at: int, thread: int) -> None:
            records = table.take(at)
            with program.replaying(words_in(records[:, :width])):
                kept = self._prune(program.data, program.like, records, moves_left)
            layer.append(_carried(records[:kept], width + 1))

        share_out(work, range(len(table.shards)), program.budget)
        needs_digit = any(records[:, -1].any() for records in layer)
        return layer if needs_digit else [records[:, :-1].copy() for records in layer]

    def _ways_to_goals(self, layer: list[RowArray]) -> Iterator[int]:
        for records in layer:
            goals, arrivals = np.divmod(records[:, self._width], GOAL)
            if (goals % arrivals).any():
                raise merged_goal()
            digits = records[goals > 0, self._width + 1 :].sum(axis=0).tolist()
            yield sum(digit << DIGIT * place for place, digit in enumerate(digits))


def _carried(records: RowArray, first: int) -> RowArray:
    """With one more digit, and each digit from column `first` on in its range."""
    records = np.pad(records, [(0, 0), (0, 1)])
    for column in range(first, records.shape[1] - 1):
        records[:, column + 1] += records[:, column] >> DIGIT
        records[:, column] &= (1 << DIGIT) - 1
    return records
