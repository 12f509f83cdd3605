"""An undirected graph, possibly with loops and parallel edges."""

from collections.abc import Iterable
from functools import cached_property

from attrs import field, frozen

Pair = tuple[int, int]


def _in_order(edges: Iterable[Pair]) -> tuple[Pair, ...]:
    return tuple(sorted((min(edge), max(edge)) for edge in edges))


def _names(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(names)


@frozen(cache_hash=True)
class Graph:
    """Vertices are 0 to `order` - 1, and `names` says what people call them.

    `edges` is sorted, with the smaller end first. A parallel edge is repeated.
    """

    order: int
    edges: tuple[Pair, ...] = field(converter=_in_order)
    names: tuple[str, ...] = field(converter=_names)

    @names.default
    def _numbers(self) -> tuple[str, ...]:
        return tuple(map(str, range(self.order)))

    def __attrs_post_init__(self) -> None:
        if len(self.names) != self.order:
            raise ValueError(f"{self.order} vertices need as many names, not {len(self.names)}")
        if any(u < 0 or v >= self.order for u, v in self.edges):
            raise ValueError(f"an edge has an end outside 0 to {self.order - 1}")

    @cached_property
    def neighbours(self) -> tuple[tuple[int, ...], ...]:
        """For each vertex, the other end of each of its edges, in order. A loop counts once."""
        near: list[list[int]] = [[] for _ in range(self.order)]
        for u, v in self.edges:
            near[u].append(v)
            if u != v:
                near[v].append(u)
        return tuple(map(tuple, near))

    @cached_property
    def numbers(self) -> dict[str, int]:
        """The vertex that has each name."""
        return {name: vertex for vertex, name in enumerate(self.names)}

    def breadth_first_tree(self, root: int) -> dict[int, int]:
        """The parent of each vertex that `root` can reach, nearest first. The root is its own."""
        parents, queue = {root: root}, [root]
        for vertex in queue:
            for other in self.neighbours[vertex]:
                if other not in parents:
                    parents[other] = vertex
                    queue.append(other)
        return parents

    def components(self) -> list[list[int]]:
        """The vertices of each connected part, in breadth-first order."""
        parts, reached = [], set[int]()
        for root in range(self.order):
            if root not in reached:
                parts.append(part := list(self.breadth_first_tree(root)))
                reached.update(part)
        return parts
