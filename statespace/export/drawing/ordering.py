"""Keep each level of a drawing in number order, unless that would tangle its lines."""

from itertools import combinations, groupby

from statespace.core.protocols import S
from statespace.export.drawing.links import Link
from statespace.solvers.state_graph.records import Exploration

LINKS_PER_CROSSING = 5


def number_order(graph: Exploration[S], links: list[Link]) -> list[str]:
    """DOT statements that chain each level from left to right, or none to let dot choose."""
    levels = [node.depth for node in graph.nodes]
    descending = all(levels[link.source] < levels[link.target] for link in links)
    if not descending or graph.nodes[-1].component:
        return []
    crossings = sum(
        levels[a.source] == levels[b.source] and (a.source - b.source) * (a.target - b.target) < 0
        for a, b in combinations(links, 2)
    )
    if crossings * LINKS_PER_CROSSING > len(links):
        return []
    rows = (map(str, row) for _, row in groupby(range(len(levels)), levels.__getitem__))
    return [f"{{rank=same; edge [style=invis]; {' -> '.join(row)}}}" for row in rows]
