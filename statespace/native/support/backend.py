"""Run the kernels of the plain graph algorithms as machine code."""

from collections.abc import Callable

import numpy as np

from statespace.compiler.kernels import compiled
from statespace.engines.support.backend import Backend, P, T
from statespace.engines.support.graph import Cells


class CompiledBackend(Backend):
    steps = 1 << 18

    def ints(self, count: int) -> Cells[int]:
        self.budget.reserve(4 * count)
        return np.zeros(count, np.int32)

    def floats(self, count: int, value: float) -> Cells[float]:
        self.budget.reserve(8 * count)
        return np.full(count, value, np.float64)

    def prepare(self, kernel: Callable[P, T], *like: P.args, **none: P.kwargs) -> Callable[P, T]:
        return compiled(kernel, like, self.budget)
