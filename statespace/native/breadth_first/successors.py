"""The children of a round, and their keys grouped by shard."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from more_itertools import chunked

from statespace.compiler import hooks
from statespace.compiler.kernels import compiled
from statespace.compiler.program import Program
from statespace.compiler.words import load, store
from statespace.core.arrays import AnyArray, ByteArray, IntArray, RowArray, WordArray
from statespace.core.record import Words
from statespace.native.breadth_first.recent import RecentChildren
from statespace.native.support.partition import partition
from statespace.native.support.shape import Shape, words_in

PIECES_PER_THREAD = 6
LEAST_STATES, USUAL_STATES = 1 << 7, 1 << 14  # in a piece
USUAL_CHILDREN = 1 << 16  # of a piece, so that a round stays in the processor's cache
LEAST_ROOM = 1 << 16  # children of a piece, were every move legal
MOST_ROOM = 1 << 22  # and their words


class SuccessorBatch(NamedTuple):
    """The children of one piece of a layer, in the order in which they were made."""

    moves: WordArray
    ends: IntArray  # for each parent, where its children end
    children: WordArray
    places: IntArray  # of each child's key in `keys`
    keys: WordArray  # grouped by shard
    starts: WordArray  # of each shard in `keys`, and then their number
    is_new: ByteArray  # beside `keys`


def expand(data: object, like: Words, parents: WordArray, batch: SuccessorBatch) -> int:
    """Write the children, and return their number."""
    count = 0
    for row in range(len(parents) // len(like)):
        parent = load(parents, row, like)
        count += hooks.children(data, parent, batch.moves, batch.children, count)
        batch.ends[row] = count
    return count


def canonical_keys(
    data: object, like: Words, parents: int, batch: SuccessorBatch, keys: WordArray
) -> int:
    """Keep the children that are marked as new, write their keys, and return their number."""
    at = kept = 0
    for parent in range(parents):
        while at < batch.ends[parent]:
            if batch.is_new[batch.places[at]]:
                child = load(batch.children, at, like)
                store(batch.children, kept, child)
                store(keys, kept, hooks.canonical(data, child))
                kept += 1
            at += 1
        batch.ends[parent] = kept
    return kept


class Successors:
    """Room for a round, with a batch for each piece. What is never touched takes no memory.

    `keys`, `starts` and `is_new` are those of all batches, with a row for each. So has `slots`.
    """

    def __init__(self, program: Program, shape: Shape, shards: int, drops_repeats: bool) -> None:
        self._program, most, budget = program, program.most_moves, program.budget
        fitting = MOST_ROOM // (most * len(shape.row))
        self._piece_size = max(1, min(max(USUAL_STATES, LEAST_ROOM // most), fitting))
        self.pieces, self.room = PIECES_PER_THREAD * budget.threads, self._piece_size * most

        def table(columns: int, kind: type = np.int64) -> AnyArray:
            return np.empty((self.pieces, columns + 16), kind)[:, :columns]  # a cache line apart

        self.keys: RowArray = np.empty((self.pieces, self.room * len(shape.row)), np.int64)
        self.starts: RowArray = table(shards + 1)
        self.is_new: AnyArray = np.empty((self.pieces, self.room), np.uint8)
        self.slots: RowArray = np.empty((self.pieces, self.room), np.int64)
        moves, ends = table(most), table(self._piece_size, np.int32)
        children, places = table(self.room * len(shape.state)), table(self.room, np.int32)
        tables = moves, ends, children, places, self.keys, self.starts, self.is_new
        self.batches = [SuccessorBatch(*arrays) for arrays in zip(*tables, strict=True)]
        batch, words = self.batches[0], np.zeros(0, np.int64)
        self._expand = program.compile(expand, program.data, shape.state, words, batch)
        self._recent = RecentChildren(program) if drops_repeats else None
        self._by_state = self._by_key = _Partitioner(shape.state, batch, program)
        if program.has_symmetry:
            self._scratch = np.empty((budget.threads, self.room * len(shape.key)), np.int64)
            arguments = program.data, shape.state, 0, batch, words
            self._canonical_keys = program.compile(canonical_keys, *arguments)
            self._by_key = _Partitioner(shape.key, batch, program)

    def rounds(self, layer: Sequence[RowArray], branching: float) -> Iterator[list[RowArray]]:
        """Cut a layer's arrays of states into pieces, so many to a round."""
        even = -(-sum(map(len, layer)) // self.pieces)
        step = min(self._piece_size, max(LEAST_STATES, min(even, int(USUAL_CHILDREN / branching))))
        pieces = (rows[at : at + step] for rows in layer for at in range(0, len(rows), step))
        return chunked(pieces, self.pieces)

    def expand(self, piece: int, parents: RowArray, thread: int) -> None:
        """Make a piece's children. Each is its own key."""
        program, batch = self._program, self.batches[piece]
        parents = parents[:, : len(program.like)]  # a row may hold more
        with program.replaying(words_in(parents)):
            count = self._expand(program.data, program.like, parents.ravel(), batch)
        if self._recent:
            ends = batch.ends[: len(parents)]
            count = self._recent.drop(thread, batch.children, ends, batch.places)
        self._by_state.fill(batch, batch.children, count)
        if program.has_symmetry:
            batch.is_new[:count] = 1

    def reduce_by_symmetry(self, piece: int, parents: int, thread: int) -> None:
        """Drop the children that are marked as old by now, and key the others by `canonical`."""
        program, batch, keys = self._program, self.batches[piece], self._scratch[thread]
        with program.replaying(words_in(self.children(piece))):
            count = self._canonical_keys(program.data, program.like, parents, batch, keys)
        self._by_key.fill(batch, keys, count)

    def children(self, piece: int) -> RowArray:
        batch, width = self.batches[piece], len(self._program.like)
        return batch.children[: batch.starts[-1] * width].reshape(-1, width)


class _Partitioner:
    """Groups keys of one width by shard. It keeps their order, so the first of equals is new."""

    def __init__(self, like: Words, batch: SuccessorBatch, program: Program) -> None:
        self._shape = Shape(like, like, like)
        arguments = self._shape, batch.children, batch.keys, batch.starts, batch.places
        self._partition = compiled(partition, arguments, program.budget)

    def fill(self, batch: SuccessorBatch, keys: WordArray, count: int) -> None:
        keys = keys[: count * len(self._shape.key)]
        self._partition(self._shape, keys, batch.keys, batch.starts, batch.places)
