"""Retrograde analysis on all cores: explore, turn the moves round, work back, file the result.

Only the exploration calls a game's rules, so the other kernels are compiled once for all games.
"""

from statespace.native.retrograde.analysis import Analysis, Decided
from statespace.native.retrograde.oracle import NativeRetrograde

__all__ = ["Analysis", "Decided", "NativeRetrograde"]
