"""An array that grows at its end."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import DTypeLike

from statespace.core.arrays import AnyArray
from statespace.core.budget import Budget

GROWTH = 8  # pages take no memory until they are written, and a copy does


class Column:
    """`room` is the whole allocation, and the first `size` of its elements are in use."""

    def __init__(self, kind: DTypeLike, budget: Budget) -> None:
        self.room: AnyArray = np.empty(1 << 12, kind)
        self.size, self._budget = 0, budget

    @property
    def filled(self) -> AnyArray:
        return self.room[: self.size]

    def prepare(self, size: int, least: int = 0, most: int = 0) -> None:
        """Make room for `size` elements in all, some of which are as extreme as these."""
        kind = self.room.dtype
        if kind.kind != "f" and not np.iinfo(kind).min <= least <= most <= np.iinfo(kind).max:
            kind = np.promote_types(kind, np.min_scalar_type(min(least, -most - 1)))
        if size > len(self.room) or kind != self.room.dtype:
            self._budget.reserve(size * kind.itemsize)
            room = np.empty(min(GROWTH * size, self._budget.memory // kind.itemsize), kind)
            room[: self.size] = self.filled
            self.room = room

    def append(self, values: AnyArray | Sequence[int]) -> None:
        """There must be room."""
        self.room[self.size : self.size + len(values)] = values
        self.size += len(values)
