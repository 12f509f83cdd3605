"""What lets one algorithm on a graph run either as Python or as machine code.

Such an algorithm has a *kernel*: a function on arrays that allocates nothing, and returns after a
number of steps so that its caller can keep the limits. A backend provides the arrays and runs it.
"""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

from statespace.core.budget import Budget
from statespace.engines.support.graph import Cells

P = ParamSpec("P")
T = TypeVar("T")


class Backend:
    """Runs kernels as they are. `native.support.backend` has the one that compiles them."""

    steps = 1000  # between looks at the budget

    def __init__(self, budget: Budget) -> None:
        self.budget = budget

    def ints(self, count: int) -> Cells[int]:
        """Zeros, in cells that can hold the number of any state."""
        return [0] * count

    def floats(self, count: int, value: float) -> Cells[float]:
        return [value] * count

    def prepare(self, kernel: Callable[P, T], *like: P.args, **none: P.kwargs) -> Callable[P, T]:
        """The kernel, ready to be called with arguments like these."""
        return kernel
