"""Breadth-first search with a hash set, on all cores, in the order of the plain engines."""

from statespace.native.breadth_first.search import (
    layers,
    route_to_first,
    route_to_state,
    shortest_route,
)

__all__ = ["layers", "route_to_first", "route_to_state", "shortest_route"]
