"""A class whose moves come in the order of a set gets the route that Python finds."""

from random import Random
from typing import NamedTuple

import pytest

from statespace import PuzzleSolver, listening, solve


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


class CarelessPicks(Picks):
    """Its `canonical` joins states that have nothing in common but their size."""

    def moves(self):
        return list(self.left)

    def apply(self, number):
        return CarelessPicks(self.left - {number})

    def canonical(self):
        return self.left if len(self.left) < 5 else frozenset(range(len(self.left)))


def test_an_unsound_symmetry_cannot_lead_the_class_off_the_route(monkeypatch):
    # Given the time, the check in Python would find the broken promise first.
    monkeypatch.setattr("statespace.solvers.promises.Promises.confirm", lambda *_: False)
    solver, notes = PuzzleSolver(CarelessPicks(frozenset(range(40))), engine="native"), []
    for seed in range(40):
        start, notes[:] = frozenset(Random(seed).sample(range(40), 7)), []
        with listening(notes.append):
            route = solver.solve(CarelessPicks(start))
        if any("only some lead to a goal" in text for text in notes):
            break
    else:
        pytest.fail("no search left the DAG")
    assert route.moves == solve(Picks(start), engine="breadth-first").moves
