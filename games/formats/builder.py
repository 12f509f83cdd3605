"""What all formats share: the limits, the order of vertices, and the rule on repeated edges."""

from collections import Counter
from collections.abc import Iterable, Sequence
from numbers import Real
from typing import NamedTuple

from attrs import frozen

from games.formats.cells import shown
from games.formats.words import SYNTAX, whole
from statespace import InputError, Source, note

Pair = tuple[int, int]
Listing = tuple[Sequence[str], Sequence[Pair]]  # the vertices' names, and the edges by number

MAX_EDGES = 100_000
MAX_ARCS = 2 * MAX_EDGES  # a list may give each edge in both directions
MULTIGRAPH = "loops and parallel edges need --multigraph"


class Arc(NamedTuple):
    """An edge as a list gives it."""

    tail: str
    head: str
    line: int | None = None


@frozen
class GraphBuilder:
    """Makes a `Listing` of what a reader found in `source`, or refuses to."""

    source: Source
    max_vertices: int
    multigraph: bool

    def check_order(self, order: int, line: int | None = None) -> None:
        if order > self.max_vertices:
            raise self.source.error(too_many(order, self.max_vertices), line)

    def check_size(self, count: int, line: int | None = None, limit: int = MAX_EDGES) -> None:
        if count > limit:
            raise self.source.error(f"more than the limit of {MAX_EDGES:,} edges", line)

    def check_weight(self, cell: str, line: int | None) -> None:
        if whole(cell) != 1:
            cause = "weighted graphs are not read; repeat an edge and give --multigraph instead"
            raise self.source.error(f"found the weight {shown(cell)}, but {cause}", line)

    def check_name(self, name: str, line: int | None) -> None:
        """Refuse what is left of some other syntax. Only quotes make that a name."""
        quoted = f"'{name}'", '"{}"'.format(name.replace('"', '""'))
        if SYNTAX.search(name) and not any(each in self.source.text for each in quoted):
            cause = "does not look like a vertex; quote it if it is one, or give --format"
            raise self.source.error(f"{shown(name)} {cause}", line)

    def check_count(self, arcs: Sequence[Arc], size: int, line: int) -> None:
        if not has_size(arcs, size):
            raise self.source.error(f"expected {size:,} edges, found {len(arcs):,}", line)

    def from_pairs(self, kind: str, names: Sequence[str], edges: Sequence[Pair]) -> Listing:
        """The graph with these vertices in this order."""
        self.check_size(len(edges))
        vertices = "1 vertex" if len(names) == 1 else f"{len(names):,} vertices"
        size = "1 edge" if len(edges) == 1 else f"{len(edges):,} edges"
        note(f"{self.source.name}: {kind}, {vertices}, {size}.")
        return names, edges

    def from_arcs(self, kind: str, arcs: Sequence[Arc], vertices: Iterable[str] = ()) -> Listing:
        """The graph with these edges, and any more vertices."""
        self.check_size(len(arcs), limit=MAX_ARCS)
        found = ends_of(arcs).union(vertices)
        self.check_order(len(found))
        if not self.multigraph and arcs and is_two_way(arcs):
            kind, arcs = f"{kind} with each edge in both directions", one_way(arcs)
        self.check_simple(arcs)
        numeric = all(name.removeprefix("-").isdecimal() for name in found)
        names = sorted(found, key=lambda name: (float(name) if numeric else name.casefold(), name))
        number = {name: at for at, name in enumerate(names)}
        return self.from_pairs(kind, names, [(number[u], number[v]) for u, v, _ in arcs])

    def check_simple(self, arcs: Sequence[Arc]) -> None:
        seen = set()
        for u, v, line in () if self.multigraph else arcs:
            if u == v:
                raise self.source.error(f"vertex {shown(u)} has a loop; {MULTIGRAPH}", line)
            if (u, v) in seen or (v, u) in seen:
                cause = f"the edge between {shown(u)} and {shown(v)} is repeated; {MULTIGRAPH}"
                raise self.source.error(cause, line)
            seen.add((u, v))


def too_many(order: int, max_vertices: int) -> str:
    """The cause to give for a graph past the limit."""
    count = f"{order:,}" if order < 10**18 else "over 10^18"
    return f"{count} vertices is more than the limit of {max_vertices:,}; --max-vertices raises it"


def check_vertex_limit(max_vertices: int) -> None:
    if not isinstance(max_vertices, Real) or max_vertices < 0:
        raise InputError(f"--max-vertices takes a whole number from 0 up, not {max_vertices!r}.")


def ends_of(arcs: Iterable[Arc]) -> set[str]:
    return {end for arc in arcs for end in arc[:2]}


def is_two_way(arcs: Sequence[Arc]) -> bool:
    """Whether each edge is given as often in one direction as in the other."""
    counts = Counter((u, v) for u, v, _ in arcs)
    return all(counts[v, u] == count for (u, v), count in counts.items())


def has_size(arcs: Sequence[Arc], size: int) -> bool:
    """Whether a list matches the number of edges that it announced."""
    return size == len(arcs) or (2 * size == len(arcs) and is_two_way(arcs))


def one_way(arcs: Sequence[Arc]) -> list[Arc]:
    return [arc for arc in arcs if arc.tail <= arc.head]


def vertex_name(cell: str) -> str:
    """One spelling for `3`, `03` and `3.0`. Numbers too long for a float are left alone."""
    value = whole(cell)
    return cell if value is None or value >= 10**15 else str(value)
