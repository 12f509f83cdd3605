"""Layers in the host's memory, and steps on the GPU, which hashes each part instead of sorting."""

from collections.abc import Iterable

from statespace.core.arrays import RowArray
from statespace.layers.cuda import kernels
from statespace.layers.cuda.device import Device
from statespace.layers.in_memory import SortedLayers
from statespace.layers.search import COPIES, Layer
from statespace.layers.steps import Steps
from statespace.layers.unsorted import in_order


class DeviceSteps(Steps):
    def __init__(self, device: Device) -> None:
        super().__init__(device.program)
        self.device = device
        given = self.shape, *[device.empty(0)] * 2
        self._claim = device.compile(kernels.claim, *given)
        self._remove_known = device.compile(kernels.remove_known, *given, given[-1])
        self._collect = device.compile(kernels.collect, *given, *given[1:])

    def children(self, rows: RowArray) -> RowArray:
        return self.device.children(rows)

    def merge(self, children: RowArray, known: Iterable[RowArray]) -> RowArray:
        if not (count := len(children)):
            return children.copy()
        with (device := self.device).in_use():
            rows, table = device.upload(children), device.zeros(2 * count)
            device.run(self._claim, count, self.shape, rows, table)
            for old in filter(len, known):
                device.run(
                    self._remove_known, len(old), self.shape, device.upload(old), rows, table
                )
            given = self.shape, table, rows
            return device.download(device.append(self._collect, 2 * count, count, *given))


class DeviceHashLayers(SortedLayers):
    parts_for_speed = 1  # a GPU is fastest on large pieces

    def __init__(self, device: Device) -> None:
        super().__init__(DeviceSteps(device))
        self._device = device
        fitting = self._device.room // (COPIES * self.start.nbytes)
        self.most_children = max(device.program.most_moves, min(self.most_children, fitting))

    def next_layer(self, parts: int) -> Layer[RowArray]:
        self._device.compare(max(self.kept[-1].parts, key=len))
        return super().next_layer(parts)

    def read(self, part: RowArray) -> RowArray:
        return in_order(part.copy())
