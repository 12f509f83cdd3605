"""One line of play, as a strip of states that wraps like text."""

from statespace.core.protocols import S
from statespace.export.drawing.links import Link
from statespace.export.drawing.strokes import label_of, stroke
from statespace.export.pictures.of_state import text_of
from statespace.export.shapes import A4, Figure, Scene, ShapeGroup
from statespace.solvers.state_graph.records import Exploration

LEAST_GAP, ROW_GAP, HEAD = 24, 12, 7


def strip_of(graph: Exploration[S], cards: list[Figure], links: list[Link]) -> Scene:
    """A line that goes round for ever ends with the state that it comes back to."""
    labels = [label_of(link) for link in links]
    gap = max([LEAST_GAP, *(label.size.real + 4 for label in labels)])
    rise = max((label.size.imag + 5 for label in labels), default=0)
    width, height = max(c.size.real for c in cards), max(2 * rise, *(c.size.imag for c in cards))
    waist = max(rise, min(card.size.imag for card in cards) / 2)
    columns = max(1, int(A4.real // (width + gap)))
    groups, right, bottom = [], 0.0, 0.0
    for place, number in enumerate([0, *(link.target for link in links)]):
        row, column = divmod(place, columns)
        corner, card = complex(column * (width + gap), row * (height + ROW_GAP)), cards[number]
        name = f"state-{number}" + "-again" * (place != number)
        shapes = card.at(corner + (width - card.size.real) / 2)
        groups.append(ShapeGroup(name, "node", shapes, text_of(graph.nodes[number].state)))
        if place < len(links):
            link, label = links[place], labels[place]
            tail = corner + complex(width + 3, waist)
            tip = tail + gap - 6
            shapes = stroke(link, [tip, tail, tail, tip - HEAD, tip - HEAD])
            shapes += label.at((tail + tip - label.size.real) / 2 - (label.size.imag + 5) * 1j)
            groups.append(ShapeGroup(link.id, "edge", shapes, link.title))
        right = max(right, corner.real + width + gap * (place < len(links)))
        bottom = corner.imag + height
    return Scene(complex(right, bottom), groups)
