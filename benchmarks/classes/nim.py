"""Nim. A move is a heap, and how many to take from it."""

from typing import NamedTuple


class Nim(NamedTuple):
    heaps: tuple[int, ...]

    def moves(self):
        return [(at, take) for at, heap in enumerate(self.heaps) for take in range(1, heap + 1)]

    def apply(self, move):
        chosen, take = move
        return Nim(tuple(heap - take * (at == chosen) for at, heap in enumerate(self.heaps)))

    def score(self, move):
        return 0, False

    def payoff(self):
        return -1


def start(heaps: int = 6, size: int = 19):
    return Nim((size,) * heaps)
