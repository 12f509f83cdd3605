"""Breadth-first search with a hash set, on all cores, in the order of the plain engines."""

from statespace.native.breadth_first.search import layers, shortest_route

__all__ = ["layers", "shortest_route"]
