"""Where the cards and lines of a drawing go."""

from collections import defaultdict
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from more_itertools import map_reduce

from statespace.core.protocols import S
from statespace.export.drawing.links import Link
from statespace.export.look import Look
from statespace.solvers.state_graph.records import Exploration

GAP, LEAST_RISE, HEAD, FRAME = 16, 48, 7, 26  # between cards; between levels; of an arrow; padding


class Placement(NamedTuple):
    """`middles` are those of the cards. A link has a spline, and perhaps a place for its label.

    As in Graphviz, the tip of an arrowhead comes before the points of its spline. A component's
    frame is a corner and a size.
    """

    size: complex
    middles: list[complex]
    splines: dict[str, list[complex]]
    label_rooms: dict[str, complex]
    frames: list[tuple[complex, complex]]


def in_rows(
    graph: Exploration[S], sizes: list[complex], links: list[Link], look: Look
) -> Placement:
    """A row for each level, in the order of the parents' mean places: the barycentre heuristic.

    It takes one pass, where Graphviz would take minutes over a crowded graph.
    """

    def turned(place: complex) -> complex:
        return 1j * place.conjugate() if look.left_to_right else place

    sizes = list(map(turned, sizes))
    step, tallest = max(size.real for size in sizes) + GAP, max(size.imag for size in sizes)
    components = _ordered_rows(graph, links)
    longest = max(len(row) for rows in components for row in rows)
    pitch = tallest + max(LEAST_RISE, 4 * sqrt(longest * step))  # room for the lines to fan out
    padding = FRAME * (len(components) > 1)
    middles, frames, left = [0j] * len(sizes), [], 0.0
    for rows in components:
        width = max(map(len, rows)) * step + 2 * padding
        for level, row in enumerate(rows):
            for at, number in enumerate(row):
                across = left + width / 2 + (at - (len(row) - 1) / 2) * step
                middles[number] = complex(across, padding + tallest / 2 + level * pitch)
        height = (len(rows) - 1) * pitch + tallest + LEAST_RISE + padding
        frames.append((complex(left), complex(width, height)))
        left += width + GAP
    splines = {link.id: list(map(turned, _spline(link, middles, sizes))) for link in links}
    size = complex(left - GAP, max(size.imag for _, size in frames))
    frames = [(turned(corner), turned(size)) for corner, size in frames if padding]
    return Placement(turned(size), list(map(turned, middles)), splines, {}, frames)


def _ordered_rows(graph: Exploration[S], links: list[Link]) -> list[list[list[int]]]:
    nodes, neighbours, places = graph.nodes, defaultdict(list), dict[int, float]()
    for link in links:
        neighbours[link.target].append(link.source)

    def barycentre(number: int) -> float:
        return fmean([places[other] for other in neighbours[number] if other in places] or [0])

    components = defaultdict(list)
    levels = map_reduce(range(len(nodes)), lambda n: (nodes[n].component, nodes[n].depth))
    for (component, _), row in levels.items():
        row.sort(key=barycentre)
        places |= {number: at - len(row) / 2 for at, number in enumerate(row)}
        components[component].append(row)
    return list(components.values())


def _spline(link: Link, middles: list[complex], sizes: list[complex]) -> list[complex]:
    """Straight from one level to another, or in an arc below a level."""
    ends = link.source, link.target
    drop = (middles[link.target] - middles[link.source]).imag
    sides = (1, -1) if drop > 0 else (-1, 1) if drop < 0 else (1, 1)
    a, b = (middles[n] + side * 0.5j * sizes[n].imag for n, side in zip(ends, sides, strict=True))
    if not drop:
        a, b = a - GAP / 2, b + GAP / 2  # so that a move to the same state is a loop
    bends = (a, a) if drop else (a + LEAST_RISE * 1j, b + LEAST_RISE * 1j)
    base = b if link.two_way else b - HEAD * (b - bends[1]) / abs(b - bends[1])
    return [*[b] * (not link.two_way), a, bends[0], base if drop else bends[1], base]
