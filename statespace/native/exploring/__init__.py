"""Number every reachable state and keep every move, on all cores."""

from statespace.native.exploring.explorer import Explorer
from statespace.native.exploring.graph import Graph

__all__ = ["Explorer", "Graph"]
