"""Layers as bitmaps on the GPU, for rules with `index` and `state_at`.

States are expanded in the order of their indices, so their children's bits lie near each other.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from statespace.bits import wrap
from statespace.core.arrays import RowArray
from statespace.layers.bitmap import Decoder, Segment
from statespace.layers.cuda import kernels
from statespace.layers.cuda.device import COMPARED, Device, DeviceArray
from statespace.layers.indexing import ALL_VERIFIED, VERIFIED_SHARE
from statespace.layers.search import Layer, LayeredSearch

WORDS_AT_ONCE = 1 << 25  # of a bitmap, so that the budget is looked at often
BITMAPS = 4  # the states seen, two layers, and a layer that the caller may still hold


class DeviceSegment(NamedTuple):
    """A stretch of a bitmap."""

    words: DeviceArray
    first: int  # the number of its first bit


def fits(device: Device) -> bool:
    rules = device.program.rules
    is_small = BITMAPS * rules.index_count <= 8 * device.room
    return rules.state_at is not None and is_small and not device.program.has_symmetry


class DeviceBitmapLayers(LayeredSearch[DeviceSegment]):
    def __init__(self, device: Device) -> None:
        super().__init__(device.program)
        self._device, rules, nothing = device, self.rules, device.empty(0)
        push = kernels.pushing(self.program.most_moves, device.threads)
        self._push = device.compile(push, device.data, nothing, 0, 0, 1, nothing, nothing)
        self._keep_new = device.compile(kernels.keep_new, nothing, 0, *[nothing] * 3)
        assert rules.index
        number = rules.index(self.program.plain_data, rules.start)
        self._seen, found = self._new_bitmap(), self._new_bitmap()
        found[number >> 6] = wrap(1 << (number & 63))
        self.sizes, self.kept = [1], [self._new_states(found, depth=0)]

    def next_layer(self, parts: int) -> Layer[DeviceSegment]:
        self.kept, device = [last := self.kept[-1]], self._device
        found, indices = self._new_bitmap(), self.rules.index_count
        period = 1 if sum(self.sizes[:-1]) < ALL_VERIFIED else round(1 / VERIFIED_SHARE)
        for (words, first), size in zip(last.parts, last.sizes, strict=True):
            if size:
                given = device.data, words, first, indices, period, found
                device.count(self._push, len(words), *given)
                self.budget.tick(size)
        return self._new_states(found, last.depth + 1)

    def holds_start(self, layer: Layer[DeviceSegment]) -> bool:
        return False  # the bitmap forgets no state

    def read(self, part: DeviceSegment) -> RowArray:
        self.budget.reserve(8 * len(part.words))
        return self._decoder.states_in(Segment(part.words.copy_to_host(), part.first))

    @cached_property
    def _decoder(self) -> Decoder:
        return Decoder(self.program)

    def _new_bitmap(self) -> DeviceArray:
        return self._device.zeros(self.rules.index_count // 64 + 1)

    def _new_states(self, found: DeviceArray, depth: int) -> Layer[DeviceSegment]:
        """The layer of all that was found for the first time. Some of it is checked on the host."""
        device, samples = self._device, self._device.zeros(COMPARED)
        sizes, segments = [], []
        for at in range(0, len(found), WORDS_AT_ONCE):
            words, seen = found[at : at + WORDS_AT_ONCE], self._seen[at : at + WORDS_AT_ONCE]
            sizes.append(device.count(self._keep_new, len(words), words, 64 * at, seen, samples))
            segments.append(DeviceSegment(words, 64 * at))
        assert self.rules.state_at
        numbers = [number - 1 for number in samples.copy_to_host().tolist() if number]
        if states := [self.rules.state_at(self.program.plain_data, at) for at in numbers]:
            device.compare(np.array(states, np.int64))
        return Layer(depth, sizes, segments)
