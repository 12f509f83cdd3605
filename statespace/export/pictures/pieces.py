"""A piece, as shapes."""

from statespace.core.pictures import Picture, Piece
from statespace.export.shapes import INK, WHITE, Disc, Pen, Shape, Text, rounded, width_of

PLAYER_COLOURS = "#1f5fbf", "#f5a623"  # one dark and one light, so that they differ in grey print
NEUTRAL = "#d9a866"


def player_colours(picture: Picture) -> list[str]:
    """The colour of each player's pieces."""
    pieces = [cell for cell in picture.cells().values() if isinstance(cell, Piece)]
    own = {piece.player: piece.colour for piece in pieces if piece.colour}
    return [own.get(player, colour) for player, colour in enumerate(PLAYER_COLOURS)]


def colour_of(piece: Piece) -> str:
    return piece.colour or (NEUTRAL if piece.player is None else PLAYER_COLOURS[piece.player])


def ink_on(colour: str) -> str:
    """The colour of text that can be read on this one."""
    red, green, blue = bytes.fromhex(colour[1:])
    return INK if 0.3 * red + 0.59 * green + 0.11 * blue > 140 else WHITE


def piece_shapes(piece: Piece, middle: complex, room: complex) -> list[Shape]:
    """The piece in a box of this size."""
    colour = colour_of(piece)
    rim = Pen("#" + bytes(channel * 6 // 10 for channel in bytes.fromhex(colour[1:])).hex(), 0.8)
    if piece.width is None:
        width = min(room.real, room.imag)
        body: Shape = Disc(middle, width / 2, rim, colour)
    else:
        width = room.real * min(piece.width, 1)
        size = complex(width, room.imag)
        radius = room.imag / 2 if room.real > 3 * room.imag else 2.5
        body = rounded(middle - size / 2, size, min(radius, width / 2), rim, colour)
    font = fitting(piece.text, min(11, 0.72 * room.imag), 0.85 * width)
    return [body, Text(middle, piece.text, font, ink_on(colour), bold=True)]


def fitting(text: str, size: float, width: float) -> float:
    """This font size, or less if the text would be too wide."""
    return round(min(size, width / (width_of(text, 1) or 1)), 1)
