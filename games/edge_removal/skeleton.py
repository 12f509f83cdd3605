"""A core with its chains contracted.

A *chain* is a path whose inner vertices, its *coins*, have two edges each. After one cut anywhere
all its coins are on offer, so a chain stays whole or goes whole, and one bit can stand for it.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from games.edge_removal.captures import Core
from games.graphs.graph import Pair


class Chain(NamedTuple):
    """It joins junctions `u` < `v`. The ground, where loops lead, is the highest junction."""

    u: int
    v: int
    coins: int


def chain_between(u: int, v: int, coins: int) -> Chain:
    return Chain(min(u, v), max(u, v), coins)


class Skeleton:
    """The junctions of a core, numbered from 0, and the chains between them, sorted."""

    def __init__(self, core: Core) -> None:
        ends: dict[int, list[int]] = {}
        for number, edge in enumerate(core):
            for vertex in set(edge):
                ends.setdefault(vertex, []).append(number)
        self._core, self._copies, self._ends = core, Counter(core), ends
        junctions = {vertex for vertex, edges in ends.items() if len(edges) > 2}
        # No chain may end where it began, so one that would gets a junction halfway.
        while closed := [path for path in self._paths(junctions) if path[0][0] == path[0][-1]]:
            junctions.update(vertices[len(vertices) // 2] for vertices, _ in closed)

        number_of = {vertex: at for at, vertex in enumerate([*sorted(junctions), _GROUND])}
        found = sorted(
            (chain_between(number_of[way[0]], number_of[way[-1]], len(way) - 2), edge)
            for way, edge in self._paths(junctions)
        )
        self.ground = len(junctions)
        self.chains = [chain for chain, _ in found]
        self._marks = [edge for _, edge in found]  # an edge of each chain

    def chains_in(self, core: Core) -> Iterator[int]:
        """The numbers of the chains that are left in a later core."""
        left = Counter(core)
        if not left <= self._copies:
            raise ValueError("this state has an edge that the game did not begin with")
        for number, mark in enumerate(self._marks):
            if left[mark]:
                left[mark] -= 1
                yield number

    def _paths(self, junctions: set[int]) -> Iterator[tuple[list[int], Pair]]:
        """Each chain's vertices from end to end, and an edge that only its like can have."""
        unseen = set(range(len(self._core)))
        for first in range(len(self._core)):
            if first in unseen:
                unseen.remove(first)
                u, v = self._core[first]
                way, edges = [u, _GROUND if u == v else v], [first]
                for _ in "both", "ends":
                    while (end := way[-1]) not in (_GROUND, way[0]) and end not in junctions:
                        (edge,) = unseen.intersection(self._ends[end])
                        unseen.remove(edge)
                        edges.append(edge)
                        u, v = self._core[edge]
                        way.append(_GROUND if u == v else u + v - end)
                    way.reverse()
                yield way, self._core[edges[0]]


_GROUND = -1
