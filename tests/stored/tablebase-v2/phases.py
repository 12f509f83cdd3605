"""The game in the tablebase beside this file, which must never be rebuilt.

Left takes 1 or 4 stones, and Right 2 or 3; whoever cannot move has lost. As tuples, the states of
the two are equal.
"""

from typing import NamedTuple


class Left(NamedTuple):
    stones: int

    def moves(self):
        return [take for take in (1, 4) if take <= self.stones]

    def apply(self, take):
        return Right(self.stones - take)

    def score(self, take):
        return 0, False

    def payoff(self):
        return -1


class Right(Left):
    def moves(self):
        return [take for take in (2, 3) if take <= self.stones]

    def apply(self, take):
        return Left(self.stones - take)
