"""Dots-and-Boxes: draw a line between two dots; whoever closes a box scores it and moves again.

It is edge removal on another picture, and is solved by the same engine.
"""

from collections import Counter
from collections.abc import Mapping
from os import PathLike
from random import Random
from typing import Annotated

from games.boxes.board import Board
from games.boxes.grid import MOST_BOXES, Grid
from games.boxes.reading import read_board
from games.graphs.ranges import Member, members, parse_size
from statespace import InputError, Source, note

__all__ = ["Board", "generate", "start"]

PLAYERS = ("Abe", "Bea")
PHRASES = {"en": "{move} is drawn by {player}", "nl": "{move} wordt getekend door {player}"}
TRANSLATIONS = {
    "nl": {
        "{name}: {size} boxes, {left} of {all} lines left.": (
            "{name}: {size} vakjes, nog {left} van de {all} lijnen."
        ),
        "The score leaves out the boxes that are taken already: {owners}.": (
            "De vakjes die al genomen zijn tellen niet mee: {owners}."
        ),
    }
}
EXAMPLES = {
    "solve": ["board.txt --each-move", "--size 3x3", "--size 1..2x1..4 --csv"],
    "enumerate": ["--size 2x2 --count"],
    "dot": ["board.txt --max-depth 1 -o first-moves.svg"],
    "play": ["--size 2x3", "board.txt --as Bea"],
    "generate": ["--size 3x3 --lines 12 --seed 1"],
}


def start(
    file: Annotated[
        Source | str | PathLike[str] | None, "A drawn board, or - for standard input."
    ] = None,
    /,
    *,
    size: Annotated[str | None, "An empty board: rows and columns of boxes, as in 2x3."] = None,
) -> Board:
    """The board in a file, or an empty one.

    >>> print(start(size="1x2").apply("a1-b1").apply("b1-b2"))
      a   b   c
    1 +---+   +
          |
    2 +   +   +
    """
    if size is not None and file is None:
        return _empty(str(size))
    if file is None or size is not None:
        raise InputError("give either a file with a board or --size RxC, such as --size 2x3.")
    source = file if isinstance(file, Source) else Source.read(file)
    board = read_board(source)
    grid, left = board.grid, len(board.moves())
    note(
        f"{source.name}: {grid.rows}x{grid.columns} boxes, {left} of {len(grid.lines)} lines left."
    )
    if taken := len(grid.sides) - board.bounds()[1]:
        owners = ", ".join(
            f"{mark} {n}" for mark, n in sorted(Counter(board.owners.values()).items())
        )
        note(f"The score leaves out the boxes that are taken already: {owners or taken}.")
    return board


def generate(
    random: Random,
    /,
    *,
    size: Annotated[str, "Rows and columns of boxes, as in 2x3."],
    lines: Annotated[int, "How many lines are drawn."],
) -> str:
    """A board after random moves that offer no box, for as long as there are any."""
    board = _empty(size)
    if not 0 <= lines <= len(board.grid.lines):
        raise InputError(
            f"this board has room for 0 to {len(board.grid.lines)} lines, not {lines}."
        )
    for _ in range(lines):
        near_closing = 0
        for sides in board.grid.sides:
            near_closing |= sides if (sides & board.undrawn).bit_count() == 2 else 0
        safe = Board(board.grid, board.undrawn & ~near_closing).moves()
        board = board.apply(random.choice(safe or board.moves()))
    return str(board)  # with its numbered rows, two boards cannot pass for one tall one


def family(options: Mapping[str, object]) -> list[Member]:
    """The boards in a size with ranges, such as `2x1..4`."""
    return members(options, "size")


def sizes(board: Board) -> dict[str, int]:
    return {"boxes": board.bounds()[1], "lines": len(board.moves())}


def _empty(size: str) -> Board:
    if not (shape := parse_size(size)):
        raise InputError(f"--size takes rows and columns of boxes, as in 2x3, not {size!r}.")
    grid = Grid(*shape)
    if max(grid.rows, grid.columns) > MOST_BOXES:
        raise InputError(f"--size {size}: more than the limit of {MOST_BOXES} boxes along a side.")
    return Board(grid, (1 << len(grid.lines)) - 1)
