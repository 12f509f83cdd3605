"""The children of a round, and their keys dealt into shards."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from more_itertools import chunked

from statespace.bits import put
from statespace.compiler import hooks
from statespace.compiler.kernels import compiled
from statespace.compiler.program import Program
from statespace.compiler.words import Array, load, mix, store, unsigned
from statespace.core.record import Words
from statespace.native.support.shape import Shape, words_in

PIECES_PER_THREAD = 6
LEAST_STATES, USUAL_STATES = 1 << 7, 1 << 13  # in a piece
LEAST_ROOM = 1 << 16  # children of a piece, were every move legal
MOST_ROOM = 1 << 22  # and their words


class SuccessorBatch(NamedTuple):
    """The children of one piece, or with another axis, those of all."""

    moves: Array
    ends: Array  # for each parent, how many children there are with its own
    children: Array
    places: Array  # of each child's key in `keys`
    keys: Array  # by shard, and within it by birth
    starts: Array  # of each shard in `keys`, and then their number
    is_new: Array  # beside `keys`


def relative(key: Words, origin: Words) -> Words:
    """Keys are kept relative to the start's. That one is then zero, as an empty slot is."""
    for at in range(len(key)):
        key = put(key, at, key[at] ^ origin[at])
    return key


def expand(data: object, like: Words, parents: Array, litter: SuccessorBatch) -> int:
    """Write the children, and return their number."""
    count = 0
    for row in range(len(parents) // len(like)):
        parent = load(parents, row, like)
        count += hooks.children(data, parent, litter.moves, litter.children, count)
        litter.ends[row] = count
    return count


def fold(data: object, like: Words, parents: int, litter: SuccessorBatch, keys: Array) -> int:
    """Keep the children that are marked as new, write their keys, and return their number."""
    birth = kept = 0
    for parent in range(parents):
        while birth < litter.ends[parent]:
            if litter.is_new[litter.places[birth]]:
                child = load(litter.children, birth, like)
                store(litter.children, kept, child)
                store(keys, kept, hooks.canonical(data, child))
                kept += 1
            birth += 1
        litter.ends[parent] = kept
    return kept


def deal(origin: Words, keys: Array, count: int, litter: SuccessorBatch) -> None:
    """A counting sort by shard. It keeps the order, so the first to have a key is new."""
    starts, places = litter.starts, litter.places
    shards = len(starts) - 1
    for shard in range(shards + 1):
        starts[shard] = 0
    for at in range(count):
        places[at] = mix(relative(load(keys, at, origin), origin)) & shards - 1
    for at in range(count):
        starts[unsigned(places[at])] += 1
    for shard in range(shards):
        starts[shard + 1] += starts[shard]
    for at in range(count - 1, -1, -1):
        home = unsigned(places[unsigned(at)])
        place = starts[home] - 1
        starts[home] = places[unsigned(at)] = place
        store(litter.keys, place, relative(load(keys, at, origin), origin))


class Successors:
    """Room for a round. Most of it is never touched, and so takes no memory."""

    def __init__(self, program: Program, shape: Shape, shards: int) -> None:
        self._program, self._shape = program, shape
        most, budget = program.most_moves, program.budget
        fitting = MOST_ROOM // (most * len(shape.row))
        self._piece_size = max(1, min(max(USUAL_STATES, LEAST_ROOM // most), fitting))
        self.pieces, self.room = PIECES_PER_THREAD * budget.threads, self._piece_size * most

        def table(columns: int, kind: type = np.int64) -> Array:
            return np.empty((self.pieces, columns + 16), kind)[:, :columns]  # a cache line apart

        self.all = SuccessorBatch(
            moves=table(most),
            ends=table(self._piece_size, np.int32),
            children=table(self.room * len(shape.state)),
            places=table(self.room, np.int32),
            keys=np.empty((self.pieces, self.room * len(shape.row)), np.int64),
            starts=table(shards + 1),
            is_new=np.empty((self.pieces, self.room), np.uint8),
        )
        self.litters = [SuccessorBatch(*arrays) for arrays in zip(*self.all, strict=True)]
        litter, words = self.litters[0], np.zeros(0, np.int64)
        self._expand = program.compile(expand, program.data, shape.state, words, litter)
        self._deal_states = compiled(deal, (shape.state, words, 0, litter), budget)
        if program.folds:
            self._keys = np.empty((budget.threads, self.room * len(shape.key)), np.int64)
            self._fold = program.compile(fold, program.data, shape.state, 0, litter, words)
            self._deal_keys = compiled(deal, (shape.key, words, 0, litter), budget)

    def rounds(self, layer: Sequence[Array]) -> Iterator[list[Array]]:
        """Cut a layer's arrays of states into pieces, so many to a round."""
        even = -(-sum(map(len, layer)) // self.pieces)
        step = min(self._piece_size, max(LEAST_STATES, even))
        pieces = (rows[at : at + step] for rows in layer for at in range(0, len(rows), step))
        return chunked(pieces, self.pieces)

    def expand(self, piece: int, parents: Array) -> None:
        """Make a piece's children, and deal them as their own keys."""
        program, litter = self._program, self.litters[piece]
        parents = parents[:, : len(program.like)]  # a row may hold more
        with program.replaying(words_in(parents)):
            count = self._expand(program.data, program.like, parents.ravel(), litter)
        self._deal_states(program.like, litter.children, count, litter)
        litter.is_new[:count] = 1

    def fold(self, piece: int, parents: int, thread: int) -> None:
        """Drop those that are marked as old by now, and deal the others' keys by symmetry."""
        program, litter, keys = self._program, self.litters[piece], self._keys[thread]
        with program.replaying(words_in(self.children(piece))):
            count = self._fold(program.data, program.like, parents, litter, keys)
        self._deal_keys(self._shape.key, keys, count, litter)

    def children(self, piece: int) -> Array:
        litter, width = self.litters[piece], len(self._shape.state)
        return litter.children[: litter.starts[-1] * width].reshape(-1, width)
