"""Layers in memory, with a bitmap of visited states. None is met twice, so none is sorted."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from more_itertools import constrained_batches

from statespace.compiler.program import Program
from statespace.core.arrays import RowArray
from statespace.layers.search import Layer, LayeredSearch
from statespace.layers.visited import VisitedBitmap
from statespace.native.support.thread_pool import run_briefly, share_out

CHILDREN_AT_ONCE = 1 << 19

Chunks = list[RowArray]  # the states of a layer, in whatever order the threads made them


class UnsortedLayers(LayeredSearch[Chunks]):
    """A layer has one part."""

    def __init__(self, program: Program) -> None:
        self.visited = VisitedBitmap(program)
        super().__init__(program)
        proved = ("index", "state_at") if self.rules.state_at and self.rules.checked else ()
        self.unused_promises = frozenset({"reversible", *proved})
        self.most_children = max(program.most_moves, min(self.most_children, CHILDREN_AT_ONCE))
        shape = self.budget.threads, self.most_children, len(program.like)
        self._rooms = np.empty(shape, np.int64)
        run_briefly(partial(self.visited.mark, self.start), self.budget)
        self.sizes, self.kept = [1], [Layer(0, [1], [[self.start]])]

    def next_layer(self, parts: int) -> Layer[Chunks]:
        self.kept = [last := self.kept[-1]]  # the bitmap remembers the others
        fresh = self.new_children(last.parts[0])
        return Layer(last.depth + 1, [sum(map(len, fresh))], [fresh])

    def new_children(self, layer: Chunks) -> Chunks:
        """The children of a layer that have not been visited before."""
        self.budget.reserve(sum(rows.nbytes for rows in layer))
        fresh: Chunks = []

        def expand(task: tuple[RowArray, ...], thread: int) -> None:
            fresh.append(
                self.visited.new_children(np.concatenate(task), self._rooms[thread]).copy()
            )

        share_out(expand, self._tasks(layer), self.budget, lambda task: sum(map(len, task)))
        return fresh

    def holds_start(self, layer: Layer[Chunks]) -> bool:
        return False  # the bitmap forgets no state

    def read(self, part: Chunks) -> RowArray:
        self.budget.reserve(sum(array.nbytes for array in part))
        return in_order(np.concatenate(part))

    def _tasks(self, arrays: Chunks) -> Iterator[tuple[RowArray, ...]]:
        """Small arrays are joined. Cutting alone would leave ever more, ever smaller ones."""
        pieces = (piece for array in arrays for piece in self.slices(array))
        return constrained_batches(pieces, self.slice_size)


def in_order(rows: RowArray) -> RowArray:
    """So that a listing does not depend on the timing of threads. Spoils the rows."""
    if rows.shape[1] > 1:
        return rows[np.lexsort(rows.T[::-1])]
    rows.ravel().sort()
    return rows
