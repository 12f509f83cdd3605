"""King and rook against king, as an ordinary class. A move is a piece and a square: Rh8."""

from collections.abc import Container, Iterator
from typing import NamedTuple

PLAYERS = ("White", "Black")
SQUARES = range(64)
NAMES = [file + rank for rank in "12345678" for file in "abcdefgh"]
NEAR = [{b for b in SQUARES if max(abs(a % 8 - b % 8), abs(a // 8 - b // 8)) == 1} for a in SQUARES]
VIEWS = [
    [(square // 8 + square % 8 * 8 if swap else square) ^ flip for square in SQUARES]
    for swap in (False, True)
    for flip in (0, 7, 56, 63)
]


def rook_sees(rook: int, blockers: Container[int]) -> Iterator[int]:
    for step, room in (1, 7 - rook % 8), (-1, rook % 8), (8, 7 - rook // 8), (-8, rook // 8):
        for far in range(1, room + 1):
            if rook + far * step in blockers:
                break
            yield rook + far * step


class Position(NamedTuple):
    king: int
    rook: int
    black: int
    white_moves: bool

    def moves(self) -> list[str]:
        king, rook, black, white_moves = self
        if rook == black:
            return []
        if white_moves:
            steps = ["K" + NAMES[to] for to in sorted(NEAR[king] - NEAR[black] - {rook})]
            return steps + ["R" + NAMES[to] for to in rook_sees(rook, (king, black))]
        safe = NEAR[black] - NEAR[king] - set(rook_sees(rook, (king,)))
        return ["k" + NAMES[to] for to in sorted(safe)]

    def apply(self, move: str) -> "Position":
        piece, to = move[0], NAMES.index(move[1:])
        return Position(
            to if piece == "K" else self.king,
            to if piece == "R" else self.rook,
            to if piece == "k" else self.black,
            not self.white_moves,
        )

    def score(self, move: str) -> tuple[int, bool]:
        return 0, False

    def payoff(self) -> int:
        return -1 if self.black in rook_sees(self.rook, (self.king,)) else 0

    def canonical(self) -> tuple[int, int, int, bool]:
        return min((v[self.king], v[self.rook], v[self.black], self.white_moves) for v in VIEWS)

    def __str__(self) -> str:
        men = f"K{NAMES[self.king]} R{NAMES[self.rook]} k{NAMES[self.black]}"
        return f"{men}, {PLAYERS[not self.white_moves]} to move"


def start() -> Position:
    return Position(NAMES.index("a1"), NAMES.index("b2"), NAMES.index("c3"), True)
