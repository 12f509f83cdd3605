"""A picture of either kind, as shapes."""

from statespace.core.pictures import Picture, Tiles
from statespace.export.pictures.diagram import DiagramLayout
from statespace.export.pictures.gestures import Gesture
from statespace.export.pictures.tiles import TileLayout
from statespace.export.shapes import VIOLET, Figure, Pen

LAST_MOVE = Pen(VIOLET, 1.6)


def layout_of(picture: Picture) -> TileLayout | DiagramLayout:
    return TileLayout(picture) if isinstance(picture, Tiles) else DiagramLayout(picture)


def figure_of(picture: Picture, last_move: Gesture | None = None) -> Figure:
    """The last move is marked where it ended."""
    layout = layout_of(picture)
    size, shapes = layout.figure()
    outline = layout.area(last_move.spots[-1]).outline if last_move else ()
    return Figure(size, [*shapes, *(curve._replace(pen=LAST_MOVE) for curve in outline)])
