"""Retrograde analysis on all cores: explore, transpose, work back, index the result.

Only the exploration calls a game's rules, so the other kernels are compiled once for all games.
"""

from statespace.native.retrograde.analysis import DecidedStates, RetrogradeAnalysis
from statespace.native.retrograde.oracle import NativeRetrograde

__all__ = ["DecidedStates", "NativeRetrograde", "RetrogradeAnalysis"]
