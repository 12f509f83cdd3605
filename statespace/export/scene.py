"""The whole drawing, as shapes. Graphviz says where things go; what they look like is here."""

import cmath
import json
from textwrap import wrap
from typing import Any

from statespace.core.budget import Budget
from statespace.export.dot import CROWDED, document
from statespace.export.figures import figure_of
from statespace.export.graphviz import graphviz
from statespace.export.legend import legend
from statespace.export.links import Link, Weight, heading, links_of
from statespace.export.ordering import number_order
from statespace.export.shapes import (
    ACCENT,
    GREY,
    INK,
    PALE,
    TINT,
    WHITE,
    Curve,
    Figure,
    Group,
    Pen,
    Scene,
    Shape,
    Text,
    paragraph,
    polyline,
    rounded,
    width_of,
)
from statespace.solvers.state_graph import Exploration

MARGIN, PADDING, HEADING = 14, 7, 19


def scene_of(graph: Exploration[Any], budget: Budget) -> Scene:
    links = links_of(graph)
    cards = _cards(graph)
    labels = {link.id: _label(link) for link in links}

    widest = max((label.size.real for label in labels.values()), default=0)

    def room_for_card(number: int) -> str:
        inches = cards[number].size / 72
        return f'label="", fixedsize=true, width={inches.real:.3f}, height={inches.imag:.3f}'

    def room_for_label(link: Link) -> str:
        """Dot leaves room beside a line. If all rooms are as wide, labels fit on their lines."""
        tall = labels[link.id].size.imag
        box = f'fixedsize="true" width="{widest + 2:.0f}" height="{tall + 2:.0f}"'
        label = f'label=<<table border="0" cellspacing="0" {box}><tr><td></td></tr></table>>'
        return label if len(links) <= CROWDED else 'label=""'

    outline = document(graph, links, room_for_card, room_for_label, number_order(graph, links))
    layout = json.loads(graphviz(outline, "dot", "json0", budget))
    width, height = map(float, layout["bb"].split(",")[2:])
    key = legend(graph, links, width)
    full_width = max(width, key.size.real) + 2 * MARGIN

    def places(text: str) -> list[complex]:
        """Graphviz's y runs upwards."""
        numbers = map(float, text.replace("e,", "").replace(",", " ").split())
        origin = complex((full_width - width) / 2, MARGIN + height)
        return [origin + complex(x, -y) for x, y in zip(numbers, numbers, strict=True)]

    groups = []
    for cluster in (item for item in layout["objects"] if item["name"].startswith("cluster")):
        shapes = _frame(*places(cluster["bb"]), *places(cluster["lp"]), title=cluster["label"])
        groups.append(Group(cluster["name"], "cluster", shapes))
    placed = {item.get("id"): item for item in layout["objects"] + layout.get("edges", [])}
    for link in sorted(links, key=lambda link: link.weight.value.width):
        edge, label = placed[link.id], labels[link.id]
        points = places(edge["pos"])
        room = places(edge.get("lp", ""))
        level = graph.nodes[link.source].depth == graph.nodes[link.target].depth
        middle = room[0] if room and level else _spot(points[not link.two_way :], *room)
        corner = middle - label.size / 2
        corner = complex(max(corner.real, 0), corner.imag)  # the leftmost could run off the paper
        shapes = _stroke(link, points) + label.at(corner)
        groups.append(Group(link.id, "edge", shapes, link.title))
    for number, (node, card) in enumerate(zip(graph.nodes, cards, strict=True)):
        name = f"state-{number}"
        corner = places(placed[name]["pos"])[0] - card.size / 2
        groups.append(Group(name, "node", card.at(corner), str(node.state)))
    corner = complex((full_width - key.size.real) / 2, height + 2.5 * MARGIN)
    groups.append(Group("legend", "legend", key.at(corner)))
    return Scene(complex(full_width, corner.imag + key.size.imag + MARGIN), groups)


def _cards(graph: Exploration[Any]) -> list[Figure]:
    """Pictures all get the same room, so that a vertex has the same place on every card."""
    figures = [figure_of(node.state) for node in graph.nodes]
    headings = (width_of("    ".join(heading(graph, n)), 10) for n in range(len(figures)))
    width = max(*headings, *(figure.size.real for figure in figures))
    room = complex(width, max(figure.size.imag for figure in figures))
    return [_card(graph, number, figure, room) for number, figure in enumerate(figures)]


def _card(graph: Exploration[Any], number: int, figure: Figure, room: complex) -> Figure:
    node, (left, right) = graph.nodes[number], heading(graph, number)
    note = paragraph(wrap(node.note or "", max(18, int(room.real / 4.5))), 8.5, INK)
    width = max(room.real, note.size.real) + 2 * PADDING
    size = complex(width, HEADING + room.imag + note.size.imag + PADDING + 3 * bool(node.note))
    on_line = number in graph.line
    pen = Pen(ACCENT if on_line else GREY, 2 if on_line else 0.9, dashed=bool(node.note))
    shapes: list[Shape] = [rounded(0, size, 7, pen, TINT if number == 0 or node.goal else WHITE)]
    if node.goal:
        shapes.append(rounded(3 + 3j, size - 6 - 6j, 4.5, Pen(pen.colour, 0.8), None))
    shapes += [
        Text(complex(PADDING, 11), left, 9, GREY, align=-1),
        Text(complex(width - PADDING, 11), right, 10, bold=True, align=1),
        *figure.at((width - room.real) / 2 + HEADING * 1j + (room - figure.size) / 2),
        *note.at(complex((width - note.size.real) / 2, HEADING + room.imag + 4)),
    ]
    return Figure(size, shapes)


def _label(link: Link) -> Figure:
    colour = "#52606d" if link.weight is Weight.PLAIN else link.weight.value.colour
    words = paragraph(link.label, 9.5, colour)
    size = words.size + 3 + 2j
    return Figure(size, [rounded(0, size, 1.5, Pen(WHITE, 0), WHITE), *words.at(1.5 + 1j)])


def _spot(spline: list[complex], room: complex | None = None) -> complex:
    """Where a label goes: on its line, level with its room, or else halfway."""
    samples = [
        a * (1 - t) ** 3 + 3 * t * (1 - t) * (b * (1 - t) + c * t) + d * t**3
        for a, b, c, d in (spline[at : at + 4] for at in range(0, len(spline) - 1, 3))
        for t in (step / 40 for step in range(41))
    ]
    wanted = (spline[0] + spline[-1]) / 2 if room is None else room
    return min(samples, key=lambda at: abs(at.imag - wanted.imag) + abs(at.real - wanted.real) / 20)


def _stroke(link: Link, points: list[complex]) -> list[Shape]:
    """Graphviz lists the tip of an arrowhead before the curve."""
    pen = link.weight.value
    if link.two_way:
        return [Curve(tuple(points), pen)]
    tip, *curve = points
    base = curve[-1]
    wing = 1j * cmath.rect(2 + 0.8 * pen.width, cmath.phase(tip - base))
    head = polyline([tip, base + wing, base - wing, tip], Pen(pen.colour, 0.7), pen.colour)
    return [Curve(tuple(curve), pen), head]


def _frame(*places: complex, title: str) -> list[Shape]:
    bottom_left, top_right, top = places
    corner, size = complex(bottom_left.real, top_right.imag), (top_right - bottom_left).conjugate()
    return [rounded(corner, size, 10, Pen(PALE), None), Text(top, title, 12, bold=True)]
