"""The Towers of Hanoi on four pegs. Each peg is a tuple of discs, with the top one last."""

from itertools import permutations
from typing import NamedTuple


class Towers(NamedTuple):
    pegs: tuple[tuple[int, ...], ...]

    def moves(self):
        pegs = self.pegs
        pairs = permutations(range(len(pegs)), 2)
        return [(a, b) for a, b in pairs if pegs[a] and (not pegs[b] or pegs[a][-1] < pegs[b][-1])]

    def apply(self, move):
        source, target = move
        pegs = [list(peg) for peg in self.pegs]
        pegs[target].append(pegs[source].pop())
        return Towers(tuple(map(tuple, pegs)))

    def solved(self):
        return not any(self.pegs[:-1])


def start(discs: int = 14):
    return Towers((tuple(range(discs, 0, -1)), (), (), ()))
