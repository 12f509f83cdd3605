"""A state as it stands in a drawing: its picture in a frame, with words above and below."""

from textwrap import wrap

from statespace.core.position import Position
from statespace.core.protocols import S
from statespace.export.drawing.captions import Caption, captions_of
from statespace.export.look import Look
from statespace.export.pictures.figures import figure_of
from statespace.export.pictures.gestures import Gesture, Gestures, picture_at
from statespace.export.positions import positions_of
from statespace.export.shapes import (
    ACCENT,
    GREY,
    INK,
    LILAC,
    RED,
    ROSE,
    TINT,
    WHITE,
    Figure,
    Pen,
    Shape,
    Text,
    faded,
    paragraph,
    rounded,
    width_of,
)
from statespace.solvers.state_graph.records import Arrow, Exploration, StateNode

PADDING, HEADING = 7, 19


def cards_of(graph: Exploration[S], look: Look) -> list[Figure]:
    """Pictures all get the same room, so that a vertex has the same place on every card."""
    positions = positions_of(graph, look)
    last_moves = _last_moves(graph, positions) if graph.only == "line" else {}
    figures = [figure_of(picture_at(at), last_moves.get(n)) for n, at in enumerate(positions)]
    captions = list(captions_of(graph, look))
    headings = (width_of(f"{caption.left}    {caption.right}", 10) for caption in captions)
    width = max(*headings, *(figure.size.real for figure in figures))
    room = complex(width, max(figure.size.imag for figure in figures))
    return [
        _card(node, caption, figure, room, is_start=node is graph.nodes[0])
        for node, caption, figure in zip(graph.nodes, captions, figures, strict=True)
    ]


def _last_moves(graph: Exploration[S], positions: list[Position]) -> dict[int, Gesture | None]:
    """Along one line, the move that led to each state."""
    gestures = Gestures(positions[0])

    def gesture_of(arrow: Arrow) -> Gesture | None:
        before = positions[arrow.source]
        return gestures.at(before)[list(before.state.moves()).index(arrow.moves[0])]

    return {arrow.target: gesture_of(arrow) for arrow in graph.arrows if arrow.target}


def _card(
    node: StateNode[S], caption: Caption, figure: Figure, room: complex, is_start: bool
) -> Figure:
    lines = [*caption.below, *wrap(caption.note, max(18, int(room.real / 4.5)))]
    below = paragraph(lines, 9, INK)
    width = max(room.real, below.size.real) + 2 * PADDING
    size = complex(width, HEADING + room.imag + below.size.imag + PADDING + 3 * bool(lines))
    pen = Pen(ACCENT, 2) if caption.on_line else Pen(GREY, 0.9)
    fill = LILAC if node.chance else TINT if is_start or node.goal else WHITE
    if caption.dead_end:
        pen, fill = Pen(RED, 1.4), ROSE
    frame = rounded(0, size, 18 if node.chance else 5, pen._replace(dashed=bool(node.note)), fill)
    shapes: list[Shape] = [frame]
    if node.goal:
        shapes.append(rounded(3 + 3j, size - 6 - 6j, 3, Pen(pen.colour, 0.8), None))
    is_step = not caption.left.startswith("#")
    shapes += [
        Text(complex(PADDING, 11), caption.left, 9, INK if is_step else GREY, is_step, align=-1),
        Text(complex(width - PADDING, 11), caption.right, 10, bold=True, align=1),
        *figure.at((width - room.real) / 2 + HEADING * 1j + (room - figure.size) / 2),
        *below.at(complex((width - below.size.real) / 2, HEADING + room.imag + 4)),
    ]
    return Figure(size, list(map(faded, shapes)) if caption.unsearched else shapes)
