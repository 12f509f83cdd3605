"""Run a kernel on the parts of a range, on all cores."""

from collections.abc import Callable

from statespace.core.budget import Budget
from statespace.native.support.thread_pool import share_out

PART = 1 << 16


def in_parts(
    work: Callable[[int, int], object], whole: range, budget: Budget, size: int = PART
) -> None:
    """Call `work(first, end)` for each part."""
    share_out(lambda first, _: work(first, min(first + size, whole.stop)), whole[::size], budget)
