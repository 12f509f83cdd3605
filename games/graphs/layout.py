"""Where to draw a graph's vertices. The same graph always gets the same places."""

import cmath
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import combinations, islice

from games.graphs.graph import Graph, Pair
from games.graphs.named import FAMILIES

MOST_RELAXED = 60, 120  # with more vertices or edges than this, nothing beats a circle by much
ATTEMPTS, ROUNDS = 12, 150


@lru_cache(maxsize=16)
def layout(graph: Graph) -> tuple[tuple[float, float], ...]:
    """The usual picture of a named graph, and otherwise the clearest of a few attempts."""
    edges = {(u, v) for u, v in graph.edges if u != v}
    parts = graph.components()
    is_union = 1 < len(parts) <= MOST_RELAXED[0]
    places = _in_rows(parts, edges) if is_union else _places(graph.order, edges)
    return tuple((place.real, place.imag) for place in places)


def _in_rows(parts: list[list[int]], edges: set[Pair]) -> list[complex]:
    """Each component by itself, scaled so that its shortest edge is as long as the gaps."""
    places: dict[int, complex] = {}
    corner, bottom, width = 0j, 0.0, 1.6 * sum(map(len, parts)) ** 0.5
    for part in map(sorted, parts):
        number = {vertex: at for at, vertex in enumerate(part)}
        own_edges = {(number[u], number[v]) for u, v in edges if u in number}
        own = _places(len(part), own_edges)
        unit = min((abs(own[u] - own[v]) for u, v in own_edges), default=1)
        origin = complex(min(place.real for place in own), min(place.imag for place in own))
        own = [corner + (place - origin) / unit for place in own]
        places.update(zip(part, own, strict=True))
        right, bottom = max(p.real for p in own) + 1, max(bottom, *(p.imag for p in own))
        corner = complex(right, corner.imag) if right < width else complex(0, bottom + 1)
    return [place for _, place in sorted(places.items())]


def _places(order: int, edges: set[Pair]) -> list[complex]:
    if order < 2:
        return [0j] * order
    for kind, sizes, places in _familiar(order):
        family = FAMILIES[kind]
        if family.order(*sizes) == order and _same(family.edges(*sizes), edges):
            return places
    if order > MOST_RELAXED[0] or len(edges) > MOST_RELAXED[1]:
        return _ring(order)
    return min([*_relaxed(order, edges), _ring(order)], key=lambda places: _clutter(places, edges))


def _same(pairs: Iterable[Pair], edges: set[Pair]) -> bool:
    return {(min(pair), max(pair)) for pair in islice(pairs, len(edges) + 1)} == edges


def _familiar(order: int) -> Iterator[tuple[str, tuple[int, ...], list[complex]]]:
    """The named graphs that might have this many vertices, and their places."""
    half, hub = order // 2, [0j, *_ring(order - 1)]
    for columns in (columns for columns in range(order, 0, -1) if order % columns == 0):
        cells = [complex(vertex % columns, vertex // columns) for vertex in range(order)]
        yield "grid", (order // columns, columns), cells
    yield "complete", (order,), _ring(order)
    yield "cycle", (order,), _ring(order)
    yield "star", (order,), hub
    yield "wheel", (order - 1,), hub
    yield "friendship", (half,), [place * cmath.rect(1, cmath.tau / 4) for place in hub]
    yield "prism", (half,), _nested(_ring(half), 0.4 if half < 5 else 0.55)
    yield "petersen", (), _nested(_ring(5), 0.55)
    yield "hypercube", (3,), _nested([-1 - 1j, 1 - 1j, -1 + 1j, 1 + 1j], 0.4)
    pentagons = [place * (1.7 if at % 2 else 0.5) for at, place in enumerate(_ring(10))]
    yield "dodecahedron", (), _ring(10) + pentagons
    for top in range(2, min(order, MOST_RELAXED[0])):
        rows = enumerate([top, order - top])
        places = [complex(at - size / 2, 1.5 * y) for y, size in rows for at in range(size)]
        yield "bipartite", (top, order - top), places


def _ring(count: int) -> list[complex]:
    """Clockwise from the top, standing on a flat side."""
    first = 0 if count % 2 else -0.5
    return [-1j * cmath.rect(1, cmath.tau * (first + at) / count) for at in range(count)]


def _nested(outer: list[complex], scale: float) -> list[complex]:
    return outer + [place * scale for place in outer]


def _relaxed(order: int, edges: set[Pair]) -> Iterator[list[complex]]:
    """Stress majorisation: distances on paper come to match the distances in the graph."""
    import numpy as np

    distance = np.where(np.eye(order), 0, np.inf)
    for u, v in edges:
        distance[u, v] = distance[v, u] = 1
    for via in range(order):
        distance = np.minimum(distance, distance[:, [via]] + distance[[via], :])
    weight = 1 / (distance + np.eye(order)) ** 2
    random = np.random.RandomState(0)
    for _ in range(ATTEMPTS):
        places = random.randn(order) + 1j * random.randn(order)
        for _ in range(ROUNDS):
            wanted = places + distance * np.exp(1j * np.angle(places[:, None] - places))
            places = (weight * wanted).sum(axis=1) / weight.sum(axis=1)
        places -= places.mean()
        yield (places * np.exp(-0.5j * np.angle((places**2).sum()))).tolist()  # long side level


def _clutter(places: list[complex], edges: set[Pair]) -> float:
    """A penalty for edges that graze a vertex, for crossings, and for taking up room."""

    def seen_from(edge: Pair, vertex: int) -> complex:
        """A vertex's place, if the edge ran from 0 to 1."""
        return (places[vertex] - places[edge[0]]) / (places[edge[1]] - places[edge[0]])

    def grazes(edge: Pair, vertex: int) -> bool:
        at, length = seen_from(edge, vertex), abs(places[edge[1]] - places[edge[0]])
        return 0 < at.real < 1 and abs(at.imag) * length < 0.3 * gaps[0]

    def splits(edge: Pair, other: Pair) -> bool:
        return seen_from(edge, other[0]).imag * seen_from(edge, other[1]).imag < -1e-9

    gaps = sorted(abs(a - b) for a, b in combinations(places, 2))
    if not gaps[0]:
        return float("inf")
    grazed = sum(grazes(e, v) for e in edges for v in range(len(places)) if v not in e)
    crossings = sum(splits(a, b) and splits(b, a) for a, b in combinations(edges, 2))
    return 10 * grazed + crossings + round(gaps[-1] / gaps[0], 2)
