"""Sorted layers in memory, and steps on threads."""

from statespace.core.arrays import RowArray
from statespace.layers.search import Layer, LayeredSearch
from statespace.layers.steps import PartitionedRows, Steps
from statespace.native.support.thread_pool import share_out


class SortedLayers(LayeredSearch[RowArray]):
    def __init__(self, steps: Steps) -> None:
        super().__init__(steps.program)
        self._steps = steps
        self.sizes, self.kept = [1], [Layer(0, [1], [self.start])]
        self._fanout = 1.0  # children per state, in the layer before

    def next_layer(self, parts: int) -> Layer[RowArray]:
        steps, last = self._steps, self.kept[-1]
        self.budget.reserve(int(self.start.nbytes * self.sizes[-1] * (self._fanout + 1)))
        batches: list[PartitionedRows] = []
        merged = [self.start[:0]] * parts

        def expand(rows: RowArray, thread: int) -> None:
            batches.append(steps.expand(rows, parts))

        def merge(part: int, thread: int) -> None:
            children = steps.gather([batch.piece(part) for batch in batches])
            merged[part] = steps.merge(children, (layer.covering(part) for layer in self.kept))

        share_out(expand, [s for part in last.parts for s in self.slices(part)], self.budget, len)
        share_out(merge, range(parts), self.budget)
        self._fanout = sum(len(batch.rows) for batch in batches) / self.sizes[-1]
        return Layer(last.depth + 1, list(map(len, merged)), merged)

    def read(self, part: RowArray) -> RowArray:
        return part
