"""The whole drawing, as shapes: the graph, its legend and a margin."""

from statespace.core.budget import Budget
from statespace.core.protocols import S
from statespace.export.drawing.cards import cards_of
from statespace.export.drawing.legend import legend
from statespace.export.drawing.levels import levels_of
from statespace.export.drawing.links import links_of
from statespace.export.drawing.strip import strip_of
from statespace.export.drawing.strokes import LABEL_SIZE
from statespace.export.look import Look
from statespace.export.shapes import A4, Figure, Scene, ShapeGroup, moved
from statespace.solvers.state_graph.records import Exploration

MARGIN = 14


def scene_of(graph: Exploration[S], look: Look, budget: Budget) -> Scene:
    cards, links = cards_of(graph, look), links_of(graph, look)
    if graph.only == "line":
        size, groups = strip_of(graph, cards, links)
    else:
        size, groups = levels_of(graph, cards, links, look, budget)
    key = legend(graph, links, look, size.real) if look.legend else Figure(0, [])
    width, height = max(size.real, key.size.real) + 2 * MARGIN, size.imag + 2 * MARGIN
    corner = complex((width - size.real) / 2, MARGIN)
    groups = [group._replace(shapes=moved(group.shapes, corner)) for group in groups]
    if key.shapes:
        corner = complex((width - key.size.real) / 2, height + MARGIN / 2)
        groups.append(ShapeGroup("legend", "legend", key.at(corner)))
        height = corner.imag + key.size.imag + MARGIN
    return Scene(complex(width, height), groups)


def printed_size(scene: Scene) -> float:
    """The labels' font size in points, once the drawing is shrunk to fit A4, upright or turned."""
    width, height = scene.size.real, scene.size.imag
    fits = (min(a / width, b / height) for a, b in [(A4.real, A4.imag), (A4.imag, A4.real)])
    return LABEL_SIZE * min(1, max(fits))
