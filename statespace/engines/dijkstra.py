"""Distances to the nearest goal in a graph that is known in full, by Dijkstra's algorithm."""

from collections import defaultdict
from collections.abc import Iterable
from heapq import heappop, heappush


def distances_to(goals: Iterable[int], steps: Iterable[tuple[int, int, float]]) -> dict[int, float]:
    """For each node that can reach a goal, the least cost. A step is (source, target, cost)."""
    incoming = defaultdict(list)
    for source, target, cost in steps:
        incoming[target].append((source, cost))
    distances: dict[int, float] = {}
    frontier: list[tuple[float, int]] = sorted((0, goal) for goal in goals)
    while frontier:
        distance, node = heappop(frontier)
        if node not in distances:
            distances[node] = distance
            for source, cost in incoming[node]:
                heappush(frontier, (distance + cost, source))
    return distances
