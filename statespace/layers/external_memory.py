"""Sorted layers in files, and steps on threads.

Children spill into a file without a name, which goes with the process.
"""

import tempfile
import zlib

from statespace.core.arrays import RowArray
from statespace.layers.codec import Codec
from statespace.layers.folder import LayerFolder, StoredPart
from statespace.layers.manifest import Manifest
from statespace.layers.search import Layer, LayeredSearch
from statespace.layers.spill import SharedFile, Spill
from statespace.layers.steps import PartitionedRows, Steps
from statespace.layers.visited import VisitedBitmap
from statespace.native.support.thread_pool import share_out

SHARE_FOR_CHILDREN = 0.4  # of the memory; the steps may take half


class DiskLayers(LayeredSearch[StoredPart]):
    """Goes on from the layers in a folder, which must be this search's, and closes it at the end.

    `resumed_from` is the number of layers that were found there.
    """

    parts_for_speed = 32  # fewer parts compress better, and take fewer reads

    def __init__(self, steps: Steps, folder: LayerFolder, identity: Manifest) -> None:
        program, budget = steps.program, steps.program.budget
        self._steps, self._folder, self._identity = steps, folder, identity
        self._codec = Codec(len(steps.shape.row), budget)
        has_bitmap = program.rules.fits_bitmap(budget.room()) and not program.has_symmetry
        self._visited = VisitedBitmap(program) if has_bitmap else None
        super().__init__(program)
        self._for_children = int(SHARE_FOR_CHILDREN * budget.room())
        self.sizes, self.kept = list(folder.saved["layers"] if folder.saved else ()), folder.kept()
        self.complete = bool(folder.saved and folder.saved["complete"])
        self.resumed_from = len(self.sizes)
        if not self.sizes:
            self._begin()
        share_out(self._load, [part for layer in self.kept for part in layer.parts], budget)

    def next_layer(self, parts: int) -> Layer[StoredPart]:
        last, budget = self.kept[-1], self.budget
        batches = sum(-(-size // self.slice_size) for size in last.sizes)
        earlier = [] if self._visited else self.kept
        stored: dict[int, StoredPart] = {}

        def expand(part: StoredPart, thread: int) -> None:
            for states in self.slices(self.read(part)):
                spill.add(self._children(states, parts))

        def merge(part: int, thread: int) -> None:
            children = spill.gather(part, self._steps.room)
            known = (self.read(layer.covering(part)) for layer in earlier)
            stored[part] = self._store(file, last.depth + 1, self._steps.merge(children, known))

        with (
            self._folder.writing(last.depth + 1) as file,
            tempfile.TemporaryFile(dir=self._folder.path) as raw,
        ):
            spill = Spill(raw, batches, parts, budget, self._for_children)
            share_out(expand, last.parts, budget, visits=lambda part: part.size)
            share_out(merge, range(parts), budget)
        in_order = [stored[part] for part in range(parts)]
        return Layer(last.depth + 1, [part.size for part in in_order], in_order)

    def read(self, part: StoredPart) -> RowArray:
        return self._codec.decode(self._folder.read(part), part.size)

    def save_progress(self) -> None:
        self._folder.save(self._identity, self.sizes, self.kept, self.complete)

    def close(self) -> None:
        self._folder.close()

    def _begin(self) -> None:
        self.save_progress()  # so that no layer is ever there without a manifest
        with self._folder.writing(0) as file:
            first = self._store(file, 0, self.start)
        self.sizes, self.kept = [1], [Layer(0, [1], [first])]
        self.save_progress()

    def _load(self, part: StoredPart, thread: int) -> None:
        """Find any damage before the search goes on, and mark the states that it has seen."""
        raw = self._folder.read(part)
        if self._visited and not self.complete:
            self._visited.mark(self._codec.decode(raw, part.size))

    def _children(self, states: RowArray, parts: int) -> PartitionedRows:
        if not self._visited:
            return self._steps.expand(states, parts)
        room = self._steps.room(len(states) * self.program.most_moves)
        return self._steps.partition(self._visited.new_children(states, room), parts)

    def _store(self, file: SharedFile, depth: int, states: RowArray) -> StoredPart:
        raw = self._codec.encode(states)
        return StoredPart(depth, len(states), file.append(raw), len(raw), zlib.crc32(raw.data))
