"""Mū tōrere, a Māori game on a ring of eight points, 1 to 8, around a centre, 0.

A move is the point whose piece steps to the one empty point. A piece enters the centre only from
beside an enemy. Whoever cannot move loses.
"""

from math import cos, sin, tau
from typing import NamedTuple

from statespace import Diagram, Piece

PLAYERS = ("Black", "White")
CENTRE, RING = 0, range(1, 9)
BESIDE = {point: ((point - 2) % 8 + 1, point % 8 + 1) for point in RING}

PLACES = [(0.0, 0.0), *((sin(tau * point / 8), -cos(tau * point / 8)) for point in RING)]
LINES = [(point, other) for point in RING for other in (CENTRE, BESIDE[point][1])]


class Board(NamedTuple):
    points: str
    mover: str

    @property
    def enemy(self) -> str:
        return "W" if self.mover == "B" else "B"

    def moves(self) -> list[int]:
        empty = self.points.index(".")
        if empty == CENTRE:
            able = [p for p in RING if any(self.points[q] == self.enemy for q in BESIDE[p])]
        else:
            able = [CENTRE, *BESIDE[empty]]
        return [point for point in able if self.points[point] == self.mover]

    def apply(self, point: int) -> "Board":
        filled = self.points.replace(".", self.mover)
        return Board(filled[:point] + "." + filled[point + 1 :], self.enemy)

    def score(self, point: int) -> tuple[int, bool]:
        return 0, False

    def payoff(self) -> int:
        return -1

    def picture(self) -> Diagram:
        looks = {"B": (0, "#23272e"), "W": (1, "#f4efe0")}
        labels = [Piece(at, *looks[p]) if p in looks else at for at, p in enumerate(self.points)]
        return Diagram(PLACES, LINES, labels, faint=[self.points.index(".")])

    def __str__(self) -> str:
        return f"{self.points[1:]} around {self.points[CENTRE]} with {self.mover} to move"


def start() -> Board:
    return Board(".BBBBWWWW", "B")
