"""Layers in memory, behind a sieve. Nothing is met twice, so nothing needs sorting."""

from collections.abc import Iterator

import numpy as np
from more_itertools import constrained_batches

from statespace.compiler.program import Program
from statespace.compiler.words import Array
from statespace.layers.layered import Layer, Place
from statespace.layers.sieve import VisitedBitmap
from statespace.native.support.thread_pool import share_out

CHILDREN_AT_ONCE = 1 << 19

Task = tuple[Array, ...]


class Sieved(Place):
    """A layer has one part: a list of arrays, in whatever order the threads made them."""

    def __init__(self, program: Program) -> None:
        self.sieve = VisitedBitmap(program)
        super().__init__(program)
        self.most_children = max(program.most_moves, min(self.most_children, CHILDREN_AT_ONCE))
        shape = self.budget.threads, self.most_children, len(program.like)
        self.rooms = np.empty(shape, np.int64)
        self.sieve.mark(self.start)
        self.sizes, self.kept = [1], [Layer(0, [1], [[self.start]])]

    def next_layer(self, parts: int) -> Layer:
        last, fresh = self.kept[-1], []
        self.kept = [last]  # the sieve remembers the others
        self.budget.reserve(self.start.nbytes * self.sizes[-1])

        def expand(task: Task, thread: int) -> None:
            fresh.append(self.sieve.new_children(np.concatenate(task), self.rooms[thread]).copy())

        share_out(expand, self._tasks(last.parts[0]), self.budget, lambda t: sum(map(len, t)))
        return Layer(last.depth + 1, [sum(map(len, fresh))], [fresh])

    def read(self, part: list[Array]) -> Array:
        self.budget.reserve(sum(array.nbytes for array in part))
        return in_order(np.concatenate(part))

    def _tasks(self, arrays: list[Array]) -> Iterator[Task]:
        """Small arrays are joined. Cutting alone would leave ever more, ever smaller ones."""
        pieces = (piece for array in arrays for piece in self.slices(array))
        return constrained_batches(pieces, self.slice_size)


def in_order(rows: Array) -> Array:
    """So that a listing does not depend on the timing of threads. Spoils the rows."""
    if rows.shape[1] > 1:
        return rows[np.lexsort(rows.T[::-1])]
    rows.ravel().sort()
    return rows
