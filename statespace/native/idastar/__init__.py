"""Iterative-deepening A* (IDA*), on all cores."""

from statespace.native.idastar.engine import NativeIdaStar

__all__ = ["NativeIdaStar"]
