"""Choose the patterns. Tiles whose homes are close get in each other's way, so group those."""

from itertools import combinations
from random import Random

from games.sliding.distances import distances_from
from games.sliding.pattern_databases.scheme import Scheme

Patterns = list[list[int]]  # the homes of each pattern's tiles

TRIES = 1600  # divided by the number of cells
CLOSENESS = {1: 8, 2: 1}  # of two homes in one pattern, by their distance


def partition(scheme: Scheme) -> Patterns:
    """The best of many hill climbs from random patterns. It is the same on every call."""
    graph, random = scheme.graph, Random(0)
    close = [[CLOSENESS.get(d, 0) for d in distances_from(graph, u)] for u in range(graph.order)]
    cells = [cell for cell in range(graph.order) if cell != scheme.blank]
    groups = [pattern for pattern, size in enumerate(scheme.sizes) for _ in range(size)]

    def climb() -> tuple[int, Patterns]:
        group = dict(zip(random.sample(cells, len(cells)), groups, strict=True))
        closeness = [[0] * len(scheme.sizes) for _ in close]  # of each cell to each pattern
        for u in cells:
            for v in cells:
                closeness[u][group[v]] += close[u][v]
        improved = True
        while improved:
            improved = False
            for u, v in combinations(cells, 2):
                a, b = group[u], group[v]
                swapped = closeness[u][b] + closeness[v][a] - 2 * close[u][v]
                if a != b and swapped > closeness[u][a] + closeness[v][b]:
                    group[u], group[v], improved = b, a, True
                    for w in cells:
                        closeness[w][a] += close[w][v] - close[w][u]
                        closeness[w][b] += close[w][u] - close[w][v]
        patterns = [[u for u in cells if group[u] == at] for at in range(len(scheme.sizes))]
        return sum(closeness[u][group[u]] for u in cells), patterns

    return max(climb() for _ in range(TRIES // graph.order))[1]
