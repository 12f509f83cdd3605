"""Connect Four, on rows of strings. The bottom row comes first."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Board:
    rows: tuple[tuple[str, ...], ...]
    turn: str = "R"

    def lines(self):
        yield from self.rows
        yield from zip(*self.rows, strict=True)
        for r in range(len(self.rows) - 3):
            for c in range(len(self.rows[0]) - 3):
                yield [self.rows[r + i][c + i] for i in range(4)]
                yield [self.rows[r + 3 - i][c + i] for i in range(4)]

    @property
    def other(self):
        return "Y" if self.turn == "R" else "R"

    def is_lost(self):
        return any(self.other * 4 in "".join(line) for line in self.lines())

    def moves(self):
        return [] if self.is_lost() else [c for c, cell in enumerate(self.rows[-1]) if cell == "."]

    def apply(self, column):
        grid = [list(row) for row in self.rows]
        next(row for row in grid if row[column] == ".")[column] = self.turn
        return Board(tuple(map(tuple, grid)), self.other)

    def score(self, column):
        return 0, False

    def payoff(self):
        return -1 if self.is_lost() else 0


def start(width: int = 7, height: int = 6):
    return Board(((".",) * width,) * height)
