"""Random simple graphs in which every vertex has an edge."""

from itertools import combinations
from math import comb
from random import Random

from games.graphs.graph import Graph, Pair
from statespace import InputError

MOST_VERTICES = 3000  # every pair is listed, and so is every entry of the matrix


def random_graph(order: int, size: int, random: Random) -> Graph:
    """A simple graph with `order` vertices, `size` edges and no isolated vertex.

    Any such graph can come out, though sparse ones are not all equally likely. Drawing again until
    no vertex is isolated would be fair, but 20 edges would hardly ever cover 40 vertices.
    """
    _check_exists(order, size)
    edges = random.sample(list(combinations(range(order), 2)), size)
    ends = [vertex for edge in edges for vertex in edge]
    # Each vertex keeps one end, and may give the others away. An isolated vertex gets just one,
    # so no loop or parallel edge can arise.
    kept = {vertex: at for at, vertex in enumerate(ends)}
    spare = [at for at, vertex in enumerate(ends) if kept[vertex] != at]
    isolated = [vertex for vertex in range(order) if vertex not in kept]
    for vertex, at in zip(isolated, random.sample(spare, len(isolated)), strict=True):
        ends[at] = vertex
    return Graph(order, zip(ends[::2], ends[1::2], strict=True))


def random_connected_graph(order: int, size: int, random: Random) -> Graph:
    """A random tree, by a walk that keeps each vertex's first entry, and random edges besides.

    Any connected graph can come out, the more often the more spanning trees it has.
    """
    _check_exists(order, size)
    if size < order - 1:
        raise InputError(f"to be connected, {order} vertices need {order - 1} or more edges.")
    tree: set[Pair] = set()
    reached = {here := random.randrange(order)}
    while len(reached) < order:
        last, here = here, random.randrange(order)
        if here not in reached:
            reached.add(here)
            tree.add((min(last, here), max(last, here)))
    others = [pair for pair in combinations(range(order), 2) if pair not in tree]
    return Graph(order, [*tree, *random.sample(others, size - len(tree))])


def random_cyclic_graph(order: int, size: int, random: Random) -> Graph:
    """Like `random_graph`, but no forest: its last edge closes a cycle."""
    _check_exists(order, size)
    if order > 2 * size - 3:
        raise InputError(f"with a cycle, {order} vertices need {order // 2 + 2} or more edges.")
    while True:
        graph = random_graph(order, size - 1, random)
        joined = {pair for part in graph.components() for pair in combinations(sorted(part), 2)}
        if closing := sorted(joined.difference(graph.edges)):
            return Graph(order, [*graph.edges, random.choice(closing)])


def _check_exists(order: int, size: int) -> None:
    if order > MOST_VERTICES:
        raise InputError(f"a random graph has up to {MOST_VERTICES:,} vertices, not {order:,}.")
    if order < 2:
        raise InputError(f"a graph with no isolated vertex needs at least 2 vertices, not {order}.")
    if size < (fewest := (order + 1) // 2):
        cause = "an edge touches only two, so one would be isolated"
        raise InputError(f"{order} vertices need {fewest} or more edges, not {size}: {cause}.")
    if size > (most := comb(order, 2)):
        cause = "each pair is joined at most once"
        raise InputError(f"{order} vertices allow {most} or fewer edges, not {size}: {cause}.")
