"""The moves that arrow keys make on a state's picture."""

from statespace import Move
from statespace.core.pictures import Tiles
from statespace.core.position import Position
from statespace.export.pictures import gestures
from statespace.export.pictures.of_state import own_picture

DIRECTIONS = tuple(gestures.DIRECTIONS.values())


def arrow_moves(position: Position) -> dict[str, Move]:
    """The move for each arrow key, if every move slides a tile in a direction of its own."""
    if not isinstance(picture := own_picture(position.state), Tiles):
        return {}
    moves, found = list(position.state.moves()), gestures.Gestures(position).at(position)
    keys = gestures.arrow_keys(picture, list(map(str, moves)), found)
    return dict(zip(keys, moves, strict=False))
