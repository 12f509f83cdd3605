"""Zero-window alpha-beta search with a transposition table, on all cores."""

from statespace.native.minimax.engine import NativeMinimax

__all__ = ["NativeMinimax"]
