"""Count shortest routes: a state is reached in as many ways as all its parents together.

A layer is a table from each key to a *record*:

    | a state | arrivals, and above bit 32 those that are goals | ways, in digits of 31 bits |

Digits are added without carrying, which is done once a layer, so no count is too large. With
symmetry, `ways` is the sum for all images of the state. They have the same moves, so it adds up.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from statespace.bits import prefetch
from statespace.compiler import hooks
from statespace.compiler.kernels import compiled
from statespace.compiler.program import Program
from statespace.compiler.words import Array, load, store
from statespace.core.budget import Budget
from statespace.core.errors import Stopped
from statespace.core.notes import note
from statespace.core.record import Words
from statespace.core.rules import AnyRules
from statespace.engines.support.orbits import images_are_routes
from statespace.native.rounds.brood import SuccessorBatch
from statespace.native.rounds.goals import Asymmetric
from statespace.native.rounds.reached import AHEAD, Dealt, Reached, Shard, home_of, slot_of
from statespace.native.rounds.search import Search
from statespace.native.support.shape import words_in

DIGIT, GOAL = 31, 1 << 32


def bequeath(
    data: object, like: Words, parents: Array, litter: SuccessorBatch, is_last: bool, records: Array
) -> None:
    """Give each child a record with its parent's ways, in the place of its key."""
    birth = 0
    for parent in range(len(parents)):
        while birth < litter.ends[parent]:
            child, record = load(litter.children, birth, like), records[litter.places[birth]]
            store(record, 0, child)
            record[len(like)] = 1 + GOAL * int(is_last and hooks.solved(data, child))
            for column in range(len(like) + 1, len(record)):
                record[column] = parents[parent, column]
            birth += 1


def add_up(like: Words, width: int, layer: Shard, dealt: Dealt, records: Array) -> None:
    """File the records of new keys, and add to them those of repeats. A state is `width` wide."""
    for piece in range(len(dealt.spans)):
        keys, end = dealt.keys[piece], dealt.spans[piece, 1]
        for at in range(dealt.spans[piece, 0], end):
            ahead = home_of(layer, load(keys, min(at + AHEAD, end - 1), like))
            prefetch(layer.keys, len(like) * ahead)
            prefetch(layer.values[ahead], 0)
            key = load(keys, at, like)
            slot, record = slot_of(layer, key), records[piece, at]
            if dealt.is_new[piece, at]:
                store(layer.keys, slot, key)
                for column in range(len(record)):
                    layer.values[slot, column] = record[column]
            elif load(layer.keys, slot, like) == key:
                for column in range(width, len(record)):
                    layer.values[slot, column] += record[column]


def drop_hopeless(data: object, like: Words, records: Array, moves_left: int) -> int:
    """Keep at the front those whose estimate allows a goal in time, and return their number."""
    kept = 0
    for row in range(len(records)):
        if hooks.estimate(data, load(records[row], 0, like), moves_left) <= moves_left:
            for column in range(records.shape[1]):
                records[kept, column] = records[row, column]
            kept += 1
    return kept


def count_routes(rules: AnyRules, budget: Budget, route: Sequence[Any]) -> int:
    """The number of routes as short as this one, which is a shortest.

    Symmetry is the last resort, since no search by it can prove that `canonical` heeds the goal.
    """
    try:
        return _Count(Program(rules, budget)).routes(len(route) - 1)
    except Stopped as stop:
        if not (stop.reason == "memory" and rules.canonical and images_are_routes(route)):
            raise
        out_of_memory = stop.with_traceback(None)
    note("For lack of memory, routes are counted by symmetry: a goal's images must all be goals.")
    if (program := Program.folding(rules, budget)).folds:
        with suppress(Asymmetric):
            return _Count(program).routes(len(route) - 1)
    raise out_of_memory


class _Count:
    def __init__(self, program: Program) -> None:
        self._program, self._search = program, Search(program, drops_repeats=False)
        self._width, search = len(program.like), self._search
        self._table = Reached(search.shape.key, program.budget)
        self._start = start = np.array([[*program.like, 1, 1]], np.int64)
        given = program.data, program.like, start
        self._bequeath = program.compile(bequeath, *given, search.brood.litters[0], True, start)
        self._drop_hopeless = program.compile(drop_hopeless, *given, 0)
        to_add = search.shape.key, 0, search.reached.shards[0], search.dealt(0, 2), start[None]
        self._add_up = compiled(add_up, to_add, program.budget)

    def routes(self, length: int) -> int:
        if not length:
            return 1
        layer = [self._start]
        for depth in range(1, length + 1):
            self._program.budget.report(f"Counting routes, at move {depth} of {length}")
            self._fill_table(layer, depth == length)
            layer = self._records(length - depth)
        if not (routes := sum(self._ways_to_goals(layer))) and self._program.folds:
            raise Asymmetric
        return routes

    def _fill_table(self, layer: list[Array], is_last: bool) -> None:
        program, search, brood = self._program, self._search, self._search.brood
        columns, known = layer[0].shape[1], search.reached.counts.copy()
        (table := self._table).clear(columns)
        records = np.empty((brood.pieces, brood.room, columns), np.int64)

        def hand_down(at: int, thread: int) -> None:
            given = pieces[at], brood.litters[at], is_last, records[at]
            with program.replaying(words_in(brood.children(at))):
                self._bequeath(program.data, program.like, *given)

        def add(at: int, thread: int) -> None:
            dealt = search.dealt(at, len(pieces))
            self._add_up(search.shape.key, self._width, table.shards[at], dealt, records)

        for pieces in search.rounds(layer):
            new = search.reached.counts - known - table.counts
            table.make_room(new + 1)
            table.counts += new
            search.share(hand_down, range(len(pieces)))
            search.share(add, range(len(table.shards)))

    def _records(self, moves_left: int) -> list[Array]:
        """Those that may lead to a goal, with their digits carried."""
        program, table, width, layer = self._program, self._table, self._width, list[Array]()

        def work(at: int, thread: int) -> None:
            records = table.take(at)
            with program.replaying(words_in(records[:, :width])):
                kept = self._drop_hopeless(program.data, program.like, records, moves_left)
            layer.append(_carried(records[:kept], width + 1))

        self._search.share(work, range(len(table.shards)))
        needs_digit = any(records[:, -1].any() for records in layer)
        return layer if needs_digit else [records[:, :-1].copy() for records in layer]

    def _ways_to_goals(self, layer: list[Array]) -> Iterator[int]:
        for records in layer:
            goals, arrivals = np.divmod(records[:, self._width], GOAL)
            if (goals % arrivals).any():
                raise Asymmetric
            digits = records[goals > 0, self._width + 1 :].sum(axis=0).tolist()
            yield sum(digit << DIGIT * place for place, digit in enumerate(digits))


def _carried(records: Array, first: int) -> Array:
    """With one more digit, and each digit from column `first` on in its range."""
    records = np.pad(records, [(0, 0), (0, 1)])
    for column in range(first, records.shape[1] - 1):
        records[:, column + 1] += records[:, column] >> DIGIT
        records[:, column] &= (1 << DIGIT) - 1
    return records
