"""A class whose moves come in the order of a set gets the route that Python finds."""

from random import Random
from typing import NamedTuple

from statespace import PuzzleSolver, solve


class Picks(NamedTuple):
    left: frozenset

    def moves(self):
        return list(self.left)

    def apply(self, number):
        return Picks(self.left - {number})

    def solved(self):
        return len(self.left) < 4 and sum(self.left) % 7 == 0


def test_the_route_is_the_first_in_the_order_of_the_class():
    solver = PuzzleSolver(Picks(frozenset(range(40))), engine="native")
    for seed in range(12):
        start = Picks(frozenset(Random(seed).sample(range(40), 7)))
        assert solver.solve(start).moves == solve(start, engine="breadth-first").moves
