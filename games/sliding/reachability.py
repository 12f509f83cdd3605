"""Which labellings can be reached, without search, by Wilson's theorem (1974).

Park the blank on a vertex. Each *block* of the graph (a bridge, or a largest part with no cut
vertex) has one *entrance*, its vertex nearest to the blank. Moves that bring the blank home again
only permute the tiles on a block's other vertices among themselves, and each block independently of
the rest. The block's shape says which permutations are possible.
"""

from collections.abc import Iterator
from functools import lru_cache
from math import factorial, prod
from random import Random
from typing import Literal, NamedTuple

from games.graphs import Graph
from games.sliding.frame import Labels, Playfield

Kind = Literal["bridge", "cycle", "theta", "bipartite", "free"]


class BiconnectedBlock(NamedTuple):
    near: dict[int, list[int]]  # its own edges, with the entrance first
    kind: Kind

    @property
    def arrangements(self) -> int:
        """In how many ways moves can arrange its tiles."""
        tiles = len(self.near) - 1
        if self.kind in ("bridge", "cycle"):
            return tiles
        if self.kind == "theta":
            return 120
        return factorial(tiles) // (2 if self.kind == "bipartite" else 1)


def count_reachable(frame: Playfield) -> int:
    """How many labellings each component holds."""
    return frame.graph.order * prod(block.arrangements for block in _blocks(frame))


def obstacle(labels: Labels, frame: Playfield) -> str | None:
    """Why `labels` cannot become the frame's goal, or None if they can."""
    parked, names = _blank_to(labels, frame.goal.index(0), frame.graph), frame.graph.names

    for block in _blocks(frame):
        _, *inside = block.near
        goes_to = {vertex: frame.homes[parked[vertex]] for vertex in inside}
        for vertex in inside:
            if goes_to[vertex] not in goes_to:
                tile, place = parked[vertex], names[goes_to[vertex]]
                return REASONS["cut vertex"].format(tile=tile, place=place)
        if not _allows(block, goes_to):
            where = ", ".join(names[vertex] for vertex in sorted(block.near))
            where = "" if len(block.near) == len(labels) else f" on the vertices {where}"
            return REASONS[block.kind].format(where=where)
    return None


def random_labels(frame: Playfield, random: Random) -> Labels:
    """A labelling that can reach the goal, each as likely as the next."""
    labels = list(frame.goal)
    for block in _blocks(frame):
        inside = list(_ring(block.near)) if block.kind == "cycle" else list(block.near)[1:]
        while True:
            if block.kind == "cycle":
                turn = random.randrange(len(inside))
                homes = inside[turn:] + inside[:turn]
            else:
                homes = random.sample(inside, len(inside))
            if _allows(block, goes_to := dict(zip(inside, homes, strict=True))):
                break
        for vertex, home in goes_to.items():
            labels[vertex] = frame.goal[home]
    return _blank_to(tuple(labels), random.randrange(len(labels)), frame.graph)


def _blank_to(labels: Labels, vertex: int, graph: Graph) -> Labels:
    """The labelling after the blank has walked to a vertex by a shortest path."""
    slid, blank, towards = list(labels), labels.index(0), graph.breadth_first_tree(vertex)
    while (step := towards[blank]) != blank:
        slid[blank], slid[step], blank = slid[step], 0, step
    return tuple(slid)


REASONS = {
    "cut vertex": (
        "tile {tile} cannot be on vertex {place} while the blank is home, "
        "since tiles cannot overtake each other at a cut vertex"
    ),
    "cycle": "the tiles{where} lie on a cycle and keep their order, which the goal changes",
    "bipartite": (
        "the parity is wrong: with the blank home, the tiles{where} are an odd number of swaps "
        "from the goal, and on a grid or any bipartite graph moves only make an even number"
    ),
    "theta": (
        "the tiles{where} lie on Wilson's exceptional graph, a hexagon with a vertex across it, "
        "where moves give only 120 of the 720 arrangements, and not this one"
    ),
}


def _allows(block: BiconnectedBlock, goes_to: dict[int, int]) -> bool:
    if block.kind == "bipartite":
        return _is_even(goes_to)
    if block.kind == "cycle":
        ring = list(_ring(block.near))
        targets = [goes_to[vertex] for vertex in ring]
        turn = ring.index(targets[0])
        return targets == ring[turn:] + ring[:turn]
    if block.kind == "theta":
        return _sortable(block.near, goes_to)
    return True


def _is_even(goes_to: dict[int, int]) -> bool:
    left, swaps = dict(goes_to), 0
    while left:
        first, vertex = left.popitem()
        while vertex != first:
            vertex, swaps = left.pop(vertex), swaps + 1
    return swaps % 2 == 0


def _ring(near: dict[int, list[int]]) -> Iterator[int]:
    """A cycle's vertices in order, leaving out the entrance."""
    entrance = previous = next(iter(near))
    vertex = near[entrance][0]
    while vertex != entrance:
        yield vertex
        previous, vertex = vertex, sum(near[vertex]) - previous


def _sortable(near: dict[int, list[int]], goes_to: dict[int, int]) -> bool:
    """Try the 840 labellings that the seven-vertex exception can reach."""
    vertices = list(near)
    entrance, place = vertices[0], {vertex: at for at, vertex in enumerate(vertices)}
    reached = {start := tuple(goes_to.get(vertex, entrance) for vertex in vertices)}
    queue = [start]
    for tiles in queue:
        blank = tiles.index(entrance)
        for vertex in near[vertices[blank]]:
            child = list(tiles)
            child[blank], child[place[vertex]] = tiles[place[vertex]], entrance
            if (slid := tuple(child)) not in reached:
                reached.add(slid)
                queue.append(slid)
    return tuple(vertices) in reached


@lru_cache(maxsize=8)
def _blocks(frame: Playfield) -> list[BiconnectedBlock]:
    graph = frame.graph
    if frame.shape and min(frame.shape) > 1:  # one block, known without importing networkx
        parts = [set(range(graph.order))]
    else:
        import networkx

        parts = list(networkx.biconnected_components(networkx.Graph(graph.edges)))
    tree = graph.breadth_first_tree(frame.goal.index(0))
    nearness = {vertex: at for at, vertex in enumerate(tree)}
    blocks = []
    for part in parts:
        nearest_first = sorted(part, key=nearness.__getitem__)
        near = {u: sorted(part.intersection(graph.neighbours[u])) for u in nearest_first}
        blocks.append(BiconnectedBlock(near, _kind_of(near)))
    return blocks


def _kind_of(near: dict[int, list[int]]) -> Kind:
    forks = [vertex for vertex, others in near.items() if len(others) > 2]
    if not forks:
        return "bridge" if len(near) == 2 else "cycle"
    if len(near) == 7 and [len(near[fork]) for fork in forks] == [3, 3]:
        # Three paths join the forks; the exception has 1, 2 and 2 vertices on them.
        one, other = forks
        if other not in near[one] and len(set(near[one]) & set(near[other])) == 1:
            return "theta"
    side: dict[int, bool] = {}
    for vertex, others in near.items():  # nearest first, so a neighbour has its side already
        side[vertex] = not any(side[other] for other in others if other in side)
    is_bipartite = all(side[u] != side[v] for u, others in near.items() for v in others)
    return "bipartite" if is_bipartite else "free"
