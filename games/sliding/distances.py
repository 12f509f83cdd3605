"""How far tiles are from home, if nothing stood in their way."""

from functools import lru_cache

from games.graphs import Graph
from games.sliding.frame import Labels, Playfield


@lru_cache(maxsize=4096)
def distances_from(graph: Graph, root: int) -> list[int]:
    """The number of edges from `root` to each vertex of a connected graph."""
    distance = [0] * graph.order
    for vertex, parent in graph.breadth_first_tree(root).items():
        distance[vertex] = distance[parent] + (vertex != root)
    return distance


def total_distance(labels: Labels, frame: Playfield) -> int:
    """The sum over all tiles: on a grid, the Manhattan distance. A move lowers it by 1 at most."""
    homes = frame.homes
    trips = [(at, homes[label]) for at, label in enumerate(labels) if label and at != homes[label]]
    if not frame.shape:
        return sum(distances_from(frame.graph, home)[at] for at, home in trips)
    width = frame.shape[1]
    return sum(abs(u // width - v // width) + abs(u % width - v % width) for u, v in trips)
