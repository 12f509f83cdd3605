"""A graph drawn level by level. Graphviz says where things go, unless it is crowded."""

import json

from statespace.core.budget import Budget
from statespace.core.protocols import S
from statespace.export.drawing.dot import CROWDED, document
from statespace.export.drawing.graphviz import graphviz
from statespace.export.drawing.links import Link
from statespace.export.drawing.ordering import number_order
from statespace.export.drawing.placement import Placement, in_rows
from statespace.export.drawing.strokes import label_of, stroke
from statespace.export.look import Look
from statespace.export.pictures.of_state import text_of
from statespace.export.shapes import PALE, Figure, Pen, Scene, Shape, ShapeGroup, Text, rounded
from statespace.solvers.state_graph.records import Exploration


def levels_of(
    graph: Exploration[S], cards: list[Figure], links: list[Link], look: Look, budget: Budget
) -> Scene:
    labels = {link.id: label_of(link) for link in links}
    if len(links) > CROWDED:
        placed = in_rows(graph, [card.size for card in cards], links, look)
    else:
        placed = _by_graphviz(_outline(graph, cards, links, labels, look), len(cards), budget)
    groups = []
    for number, (corner, size) in enumerate(placed.frames):
        title = look.words("Component {number}", number=number + 1)
        heading = Text(corner + size.real / 2 + 12j, title, 12, bold=True)
        shapes: list[Shape] = [rounded(corner, size, 10, Pen(PALE), None), heading]
        groups.append(ShapeGroup(f"cluster_{number}", "cluster", shapes))
    onward = 1 if look.left_to_right else 1j
    for link in sorted(links, key=lambda link: link.weight.value.width):
        budget.tick(0)
        points, room = placed.splines[link.id], placed.label_rooms.get(link.id)
        label = labels[link.id]
        level = graph.nodes[link.source].depth == graph.nodes[link.target].depth
        middle = room if room and level else _spot(points[not link.two_way :], onward, room)
        corner = middle - label.size / 2
        corner = complex(max(corner.real, 0), max(corner.imag, 0))  # or it could leave the paper
        shapes = stroke(link, points) + label.at(corner)
        groups.append(ShapeGroup(link.id, "edge", shapes, link.title))
    for number, (node, card) in enumerate(zip(graph.nodes, cards, strict=True)):
        shapes = card.at(placed.middles[number] - card.size / 2)
        groups.append(ShapeGroup(f"state-{number}", "node", shapes, text_of(node.state)))
    return Scene(placed.size, groups)


def _by_graphviz(outline: str, count: int, budget: Budget) -> Placement:
    layout = json.loads(graphviz(outline, "dot", "json0", budget))
    width, height = map(float, layout["bb"].split(",")[2:])

    def places(text: str) -> list[complex]:
        """Graphviz's y runs upwards."""
        numbers = map(float, text.replace("e,", "").replace(",", " ").split())
        return [complex(x, height - y) for x, y in zip(numbers, numbers, strict=True)]

    nodes = {item.get("id"): item for item in layout["objects"]}
    edges = {edge["id"]: edge for edge in layout.get("edges", []) if "id" in edge}
    boxes = (places(item["bb"]) for item in layout["objects"] if item["name"].startswith("cluster"))
    return Placement(
        complex(width, height),
        [places(nodes[f"state-{number}"]["pos"])[0] for number in range(count)],
        {name: places(edge["pos"]) for name, edge in edges.items()},
        {name: places(edge["lp"])[0] for name, edge in edges.items() if "lp" in edge},
        [(complex(low.real, high.imag), (high - low).conjugate()) for low, high in boxes],
    )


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
        return f'label=<<table border="0" cellspacing="0" {box}><tr><td></td></tr></table>>'

    return document(graph, links, look, room_for_card, room_for_label, number_order(graph, links))


def _spot(spline: list[complex], onward: complex, room: complex | None) -> complex:
    """Where a label goes: on its line, level with its room, or else halfway."""
    if room is None:
        a, b, c, d = spline[:4]
        return (a + 3 * (b + c) + d) / 8
    samples = [
        a * (1 - t) ** 3 + 3 * t * (1 - t) * (b * (1 - t) + c * t) + d * t**3
        for a, b, c, d in (spline[at : at + 4] for at in range(0, len(spline) - 1, 3))
        for t in (step / 40 for step in range(41))
    ]

    def miss(at: complex) -> float:
        offset = (at - room) / onward
        return abs(offset.real) + abs(offset.imag) / 20

    return min(samples, key=miss)
