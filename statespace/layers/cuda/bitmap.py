"""A bitmap of visited states on the GPU. Layers stay there too, as far as they fit."""

from collections.abc import Iterator

import numpy as np

from statespace.bits import wrap
from statespace.core.arrays import RowArray, WordArray
from statespace.layers.cuda import kernels
from statespace.layers.cuda.device import COMPARED, Device, DeviceArray
from statespace.layers.indexing import is_inverted, is_trusted
from statespace.layers.search import Layer, LayeredSearch
from statespace.layers.unsorted import in_order

MOST_AT_ONCE = 1 << 27  # children, so that the budget is looked at often
SHARE_FOR_BITMAP = 0.8  # of the device, at most

Piece = WordArray | DeviceArray  # flat, wherever it is


def fits(device: Device) -> bool:
    rules = device.program.rules
    is_small = rules.index_count <= 8 * SHARE_FOR_BITMAP * device.room
    return rules.index is not None and is_small and not device.program.has_symmetry


class DeviceBitmapLayers(LayeredSearch[list[Piece]]):
    """A layer has one part: a list of pieces."""

    def __init__(self, device: Device) -> None:
        super().__init__(device.program)
        self._device, rules, nothing = device, self.rules, device.empty(0)
        verify = is_inverted if rules.state_at else is_trusted
        given = device.data, rules.start, nothing, 0, *[nothing] * 3
        self._advance = device.compile(kernels.advancing(self.program.most_moves, verify), *given)
        self._seen = device.zeros(rules.index_count // 64 + 1)
        assert rules.index
        number = rules.index(self.program.plain_data, rules.start)
        self._seen[number >> 6] = wrap(1 << (number & 63))
        spare = device.room - 8 * len(self._seen)
        self._for_layers = spare // 2  # the rest is for a piece and its children
        fitting = min(MOST_AT_ONCE, spare // (4 * self.start.nbytes))
        self.most_children = max(self.program.most_moves, fitting)
        self.sizes, self.kept = [1], [Layer(0, [1], [[self.start.ravel()]])]

    def next_layer(self, parts: int) -> Layer[list[Piece]]:
        device, last, width = self._device, self.kept[-1], len(self.rules.start)
        self.kept, [pieces], fresh = [last], last.parts, list[Piece]()
        device.compare(self._rows(pieces[0][: COMPARED * width]))
        room = self._for_layers - sum(8 * len(piece) for piece in pieces if _is_on_device(piece))
        for rows in self._slices(pieces):
            count = len(rows) // width
            given = device.data, self.rules.start, rows, self.rules.index_count, self._seen
            found = device.append(self._advance, count, count * self.program.most_moves, *given)
            if len(found) and (room := room - 8 * len(found)) >= 0:
                fresh.append(copy := device.empty(len(found)))
                copy.copy_to_device(found)
            elif len(found):
                self.budget.reserve(8 * len(found))
                fresh.append(found.copy_to_host())
            self.budget.tick(count)
        return Layer(last.depth + 1, [sum(map(len, fresh)) // width], [fresh])

    def holds_start(self, layer: Layer[list[Piece]]) -> bool:
        return False  # the bitmap forgets no state

    def read(self, part: list[Piece]) -> RowArray:
        self.budget.reserve(16 * sum(map(len, part)))
        return in_order(np.concatenate(list(map(self._rows, part))))

    def _slices(self, pieces: list[Piece]) -> Iterator[DeviceArray]:
        """On the device. Small pieces are joined, or they would get ever more and ever smaller."""
        size = self.slice_size * len(self.rules.start)
        joined, filled = self._device.empty(min(size, sum(map(len, pieces)))), 0
        for piece in pieces:
            while len(piece):
                step = min(len(piece), len(joined) - filled)
                joined[filled : filled + step].copy_to_device(piece[:step])
                piece, filled = piece[step:] if step < len(piece) else (), filled + step
                if filled == len(joined):
                    yield joined
                    filled = 0
        if filled:
            yield joined[:filled]

    def _rows(self, piece: Piece) -> RowArray:
        words = piece if isinstance(piece, np.ndarray) else piece.copy_to_host()
        return np.reshape(words, (-1, len(self.rules.start)))


def _is_on_device(piece: Piece) -> bool:
    return not isinstance(piece, np.ndarray)
