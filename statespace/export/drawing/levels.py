"""A graph laid out level by level. Graphviz says where things go."""

import json

from statespace.core.budget import Budget
from statespace.core.protocols import S
from statespace.export.drawing.dot import CROWDED, document
from statespace.export.drawing.graphviz import graphviz
from statespace.export.drawing.links import Link
from statespace.export.drawing.ordering import number_order
from statespace.export.drawing.strokes import label_of, stroke
from statespace.export.look import Look
from statespace.export.shapes import PALE, Figure, Pen, Scene, Shape, ShapeGroup, Text, rounded
from statespace.solvers.state_graph.records import Exploration


def levels_of(
    graph: Exploration[S], cards: list[Figure], links: list[Link], look: Look, budget: Budget
) -> Scene:
    labels = {link.id: label_of(link) for link in links}
    outline = _outline(graph, cards, links, labels, look)
    layout = json.loads(graphviz(outline, "dot", "json0", budget))
    width, height = map(float, layout["bb"].split(",")[2:])

    def places(text: str) -> list[complex]:
        """Graphviz's y runs upwards."""
        numbers = map(float, text.replace("e,", "").replace(",", " ").split())
        return [complex(x, height - y) for x, y in zip(numbers, numbers, strict=True)]

    groups = []
    for cluster in (item for item in layout["objects"] if item["name"].startswith("cluster")):
        shapes = _frame(*places(cluster["bb"]), *places(cluster["lp"]), title=cluster["label"])
        groups.append(ShapeGroup(cluster["name"], "cluster", shapes))
    placed = {item.get("id"): item for item in layout["objects"] + layout.get("edges", [])}
    onward = 1 if look.left_to_right else 1j
    for link in sorted(links, key=lambda link: link.weight.value.width):
        edge, label = placed[link.id], labels[link.id]
        points, room = places(edge["pos"]), places(edge.get("lp", ""))
        level = graph.nodes[link.source].depth == graph.nodes[link.target].depth
        middle = room[0] if room and level else _spot(points[not link.two_way :], onward, *room)
        corner = middle - label.size / 2
        corner = complex(max(corner.real, 0), max(corner.imag, 0))  # or it could leave the paper
        groups.append(
            ShapeGroup(link.id, "edge", stroke(link, points) + label.at(corner), link.title)
        )
    for number, (node, card) in enumerate(zip(graph.nodes, cards, strict=True)):
        name = f"state-{number}"
        corner = places(placed[name]["pos"])[0] - card.size / 2
        groups.append(ShapeGroup(name, "node", card.at(corner), str(node.state)))
    return Scene(complex(width, height), groups)


def _outline(
    graph: Exploration[S],
    cards: list[Figure],
    links: list[Link],
    labels: dict[str, Figure],
    look: Look,
) -> str:
    """The graph in DOT, with empty boxes of the right sizes."""
    widest = max((label.size.real for label in labels.values()), default=0)
    tallest = max((label.size.imag for label in labels.values()), default=0)

    def room_for_card(number: int) -> str:
        inches = cards[number].size / 72
        return f'label="", fixedsize=true, width={inches.real:.3f}, height={inches.imag:.3f}'

    def room_for_label(link: Link) -> str:
        """Dot leaves room beside a line. If all rooms are as wide, labels fit on their lines."""
        size = labels[link.id].size
        wide, tall = (size.real, tallest) if look.left_to_right else (widest, size.imag)
        box = f'fixedsize="true" width="{wide + 2:.0f}" height="{tall + 2:.0f}"'
        label = f'label=<<table border="0" cellspacing="0" {box}><tr><td></td></tr></table>>'
        return label if len(links) <= CROWDED else 'label=""'

    return document(graph, links, look, room_for_card, room_for_label, number_order(graph, links))


def _spot(spline: list[complex], onward: complex, room: complex | None = None) -> complex:
    """Where a label goes: on its line, level with its room, or else halfway."""
    samples = [
        a * (1 - t) ** 3 + 3 * t * (1 - t) * (b * (1 - t) + c * t) + d * t**3
        for a, b, c, d in (spline[at : at + 4] for at in range(0, len(spline) - 1, 3))
        for t in (step / 40 for step in range(41))
    ]
    wanted = (spline[0] + spline[-1]) / 2 if room is None else room

    def miss(at: complex) -> float:
        offset = (at - wanted) / onward
        return abs(offset.real) + abs(offset.imag) / 20

    return min(samples, key=miss)


def _frame(*places: complex, title: str) -> list[Shape]:
    bottom_left, top_right, top = places
    corner, size = complex(bottom_left.real, top_right.imag), (top_right - bottom_left).conjugate()
    return [rounded(corner, size, 10, Pen(PALE), None), Text(top, title, 12, bold=True)]
