"""The two steps of the search, which are the same wherever layers are kept: `expand`, and `merge`.

States go about as arrays with a row for each, in the program's `Shape`.
"""

import threading
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from statespace.compiler.kernels import compiled
from statespace.compiler.program import Program
from statespace.core.arrays import RowArray, WordArray
from statespace.layers.expanding import CHUNK, generator_for
from statespace.layers.merging import Merger
from statespace.native.support.partition import partition
from statespace.native.support.shape import shape_of, words_in

NO_PLACES = np.zeros(0, np.int32)  # nobody needs to know where each row went


class PartitionedRows(NamedTuple):
    """Part `p` of them is `rows[starts[p]:starts[p + 1]]`. They are unsorted, with repeats."""

    rows: RowArray
    starts: WordArray

    def piece(self, part: int) -> RowArray:
        return self.rows[self.starts[part] : self.starts[part + 1]]


class Steps:
    """The steps, compiled for a processor. Threads may call them at once."""

    def __init__(self, program: Program) -> None:
        self.program, self.shape = program, shape_of(program)
        words = np.zeros(0, np.int64)
        arguments = program.data, self.shape, words, 0, words, words
        self._generate = program.compile(generator_for(program), *arguments)
        self._partition = compiled(
            partition, (self.shape, words, words, words, NO_PLACES), program.budget
        )
        self._merger, self._local = Merger(self.shape, program.budget), threading.local()

    def expand(self, rows: RowArray, parts: int) -> PartitionedRows:
        """All children of some states, grouped by the part that they belong to."""
        return self.partition(self.children(rows), parts)

    def children(self, rows: RowArray) -> RowArray:
        """All children of some states, in this thread's `room`."""
        program, most = self.program, self.program.most_moves
        moves, room = np.empty(CHUNK * most, np.int64), self.room(len(rows) * most)
        with program.replaying(words_in(rows[:, -len(program.like) :])):
            count = self._generate(
                program.data, self.shape, rows.ravel(), most, moves, room.ravel()
            )
        return room[:count]

    def partition(self, rows: RowArray, parts: int) -> PartitionedRows:
        children = PartitionedRows(np.empty_like(rows), np.empty(parts + 1, np.int64))
        self._partition(self.shape, rows.ravel(), children.rows.ravel(), children.starts, NO_PLACES)
        return children

    def gather(self, pieces: Sequence[RowArray]) -> RowArray:
        """Pieces end to end, in this thread's `room`."""
        return np.concatenate(pieces, out=self.room(sum(map(len, pieces))))

    def merge(self, children: RowArray, known: Iterable[RowArray]) -> RowArray:
        """A part of the next layer: its children sorted, each once, less the known. Spoils them."""
        if len(children):
            children = self._merger.distinct(children)
            for rows in known:
                children = self._merger.less(children, rows)
        return children.copy()

    def room(self, rows: int) -> RowArray:
        """Scratch space that this thread uses again, since fresh memory is slow to touch."""
        if len(getattr(self._local, "room", ())) <= rows:
            self._local.room = np.empty((rows * 5 // 4 + 1, len(self.shape.row)), np.int64)
        room: RowArray = self._local.room
        return room[:rows]
