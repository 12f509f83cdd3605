"""Engines that Numba compiles together with a game's packed rules. Importing one imports Numba.

Each algorithm has a *kernel*, the compiled loop, and a driver in Python that owns the memory,
the threads and the budget.
"""

from statespace.compiler.kernels import compiled
from statespace.core.oracle import Oracle
from statespace.core.values import Bounds, target_after
from statespace.native.minimax import NativeMinimax
from statespace.native.support.thread_pool import run_together, share_out

# What a game needs to build an engine of its own.
__all__ = [
    "Bounds",
    "NativeMinimax",
    "Oracle",
    "compiled",
    "run_together",
    "share_out",
    "target_after",
]
