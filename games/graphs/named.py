"""Graphs by name, such as `complete:7` or `boxes:3x3`."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, islice, product
from typing import NamedTuple

from games.formats.builder import MAX_EDGES, too_many
from games.graphs.graph import Graph, Pair
from games.graphs.ranges import refuse_range
from statespace import InputError


def _ring(first: int, count: int) -> Iterator[Pair]:
    return ((first + at, first + (at + 1) % count) for at in range(count))


def _spokes(count: int) -> Iterator[Pair]:
    return ((0, v) for v in range(1, count + 1))


def _two_rings(count: int, stride: int) -> Iterator[Pair]:
    """An outer ring, joined to an inner one whose edges skip `stride` - 1 vertices."""
    yield from _ring(0, count)
    for at in range(count):
        yield at, count + at
        yield count + at, count + (at + stride) % count


def _grid(rows: int, columns: int) -> Iterator[Pair]:
    yield from ((v, v + 1) for v in range(rows * columns) if (v + 1) % columns)
    yield from ((v, v + columns) for v in range((rows - 1) * columns))


def _boxes(rows: int, columns: int) -> Iterator[Pair]:
    """Dots-and-Boxes: a vertex for each box, and a loop for each line on the border."""
    count = rows * columns
    yield from _grid(rows, columns)
    yield from ((v, v) for v in (*range(columns), *range(count - columns, count)))
    yield from ((v, v) for v in (*range(0, count, columns), *range(columns - 1, count, columns)))


def _hypercube(dimension: int) -> Iterator[Pair]:
    steps = product(range(1 << dimension), range(dimension))
    return ((v, v | 1 << bit) for v, bit in steps if not v >> bit & 1)


class Family(NamedTuple):
    sizes: str
    least: int
    order: Callable[..., int]
    edges: Callable[..., Iterable[Pair]]


FAMILIES = {
    "complete": Family("N", 1, lambda n: n, lambda n: combinations(range(n), 2)),
    "cycle": Family("N", 3, lambda n: n, lambda n: _ring(0, n)),
    "path": Family("N", 1, lambda n: n, lambda n: _grid(1, n)),
    "star": Family("N", 1, lambda n: n, lambda n: _spokes(n - 1)),
    "wheel": Family("N", 3, lambda n: n + 1, lambda n: (*_spokes(n), *_ring(1, n))),
    "prism": Family("N", 3, lambda n: 2 * n, lambda n: _two_rings(n, 1)),
    "friendship": Family(
        "N",
        1,
        lambda n: 2 * n + 1,
        lambda n: (*_spokes(2 * n), *((v, v + 1) for v in range(1, 2 * n, 2))),
    ),
    "hypercube": Family("D", 0, lambda d: 1 << min(d, 64), _hypercube),
    "bipartite": Family(
        "AxB", 1, lambda a, b: a + b, lambda a, b: product(range(a), range(a, a + b))
    ),
    "grid": Family("RxC", 1, lambda r, c: r * c, _grid),
    "boxes": Family("RxC", 1, lambda r, c: r * c, _boxes),
    "petersen": Family("", 0, lambda: 10, lambda: _two_rings(5, 2)),
    "dodecahedron": Family("", 0, lambda: 20, lambda: _two_rings(10, 2)),
}
NAMES = ", ".join(f"{name}:{family.sizes}".rstrip(":") for name, family in FAMILIES.items())


_TERM = re.compile(r"(?:(\d{1,18})\s*[*x×]\s*)?(.*)", re.DOTALL)  # copies, and a name


def is_graph_name(text: str) -> bool:
    """Whether this is meant as a name, well formed or not."""
    return _term(text.partition("+")[0])[1].partition(":")[0] in FAMILIES


def named_graph(name: str, max_vertices: int = MAX_EDGES) -> Graph:
    """The graph with this name. `docs/commands.md` gives each family's numbering.

    `cycle:3+path:2` is a disjoint union, numbered from left to right, and `2xcycle:3` is one too.

    >>> named_graph("2xpath:2+path:1").edges
    ((0, 1), (2, 3))
    """
    parts = [(copies, *_parsed(part)) for copies, part in map(_term, str(name).split("+"))]
    order = sum(copies * family.order(*sizes) for copies, family, sizes in parts)
    if order > max_vertices:
        raise InputError(f"{name}: {too_many(order, max_vertices)}.")
    # Every family is connected, and building a vast one would not even get to its first edge.
    is_vast = order > 2 * MAX_EDGES
    edges = [] if is_vast else list(islice(_side_by_side(parts), MAX_EDGES + 1))
    if is_vast or len(edges) > MAX_EDGES:
        raise InputError(f"{name}: more than the limit of {MAX_EDGES:,} edges.")
    return Graph(order, edges)


def _term(text: str) -> tuple[int, str]:
    match = _TERM.fullmatch(text.strip().lower())
    assert match
    return int(match[1] or 1), match[2]


def _parsed(name: str) -> tuple[Family, list[int]]:
    kind, _, rest = name.partition(":")
    if not (family := FAMILIES.get(kind)):
        raise InputError(f"no graph is named {name!r}; the names are {NAMES}.")
    refuse_range(name)
    pattern = "[x×]".join(r"(\d{1,18})" for letter in family.sizes if letter.isupper())
    if not (match := re.fullmatch(pattern, rest.strip())):
        raise InputError(f"{name}: write this graph as {f'{kind}:{family.sizes}'.rstrip(':')}.")
    sizes = [int(size) for size in match.groups()]
    if any(size < family.least for size in sizes):
        raise InputError(f"{name}: a size must be at least {family.least}.")
    return family, sizes


def _side_by_side(parts: list[tuple[int, Family, list[int]]]) -> Iterator[Pair]:
    first = 0
    for copies, family, sizes in parts:
        for _ in range(copies):
            yield from ((first + u, first + v) for u, v in family.edges(*sizes))
            first += family.order(*sizes)
