"""Tic-tac-toe. A move is a cell, from 1 to 9 in reading order."""

from dataclasses import dataclass

from statespace import Piece, Tiles, to_svg

PLAYERS = ("X", "O")
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
QUARTER_TURN = (6, 3, 0, 7, 4, 1, 8, 5, 2)
MIRROR = (2, 1, 0, 5, 4, 3, 8, 7, 6)


@dataclass(frozen=True)
class Board:
    cells: str

    def moves(self) -> list[int]:
        return [] if self.has_line() else [i for i, mark in enumerate(self.cells, 1) if mark == "."]

    def apply(self, cell: int) -> "Board":
        mark = "X" if self.cells.count(".") % 2 else "O"
        return Board(self.cells[: cell - 1] + mark + self.cells[cell:])

    def score(self, cell: int) -> tuple[int, bool]:
        """No move earns points or another turn: only the end counts."""
        return 0, False

    def payoff(self) -> int:
        """A line can only be the opponent's, who has just moved."""
        return -1 if self.has_line() else 0

    def has_line(self) -> bool:
        return any(self.cells[a] == self.cells[b] == self.cells[c] != "." for a, b, c in LINES)

    def canonical(self) -> str:
        """The least of the eight ways to turn and flip the board."""
        views = [self.cells]
        for order in [QUARTER_TURN] * 3 + [MIRROR] + [QUARTER_TURN] * 3:
            views.append("".join(views[-1][i] for i in order))
        return min(views)

    def picture(self) -> Tiles:
        pieces = {mark: Piece(mark, player) for player, mark in enumerate(PLAYERS)}
        return Tiles(map(pieces.get, row) for row in str(self).split("/"))

    def __str__(self) -> str:
        return f"{self.cells[:3]}/{self.cells[3:6]}/{self.cells[6:]}"

    _repr_svg_ = to_svg


def start() -> Board:
    return Board("." * 9)
