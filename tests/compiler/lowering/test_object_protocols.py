"""Corners of Python's objects, in a state that no sample has: the same result, or a refusal."""

import copy
from dataclasses import dataclass
from functools import cached_property

import pytest
from compiler.lowering.test_copies import RARE, Puzzle, following, form  # noqa: F401
from compiler.lowering.test_lowered import agree, unoptimised  # noqa: F401

from statespace.core.errors import NotCompiled


def game_with(rare):
    @dataclass(frozen=True)
    class Game(Puzzle):
        n: int = 0

        def apply(self, move):
            return Game(rare(move) if self.n == RARE else following(self.n, move))

    return Game()


class Base:
    def __add__(self, other):
        return 1

    def __lt__(self, other):
        return True


class Derived(Base):
    def __radd__(self, other):
        return 2

    def __gt__(self, other):
        return False


def test_a_subclass_has_the_first_say_in_an_operator():
    def rare(move):
        left, right = Base(), Derived() if move == 1 else Base()
        return (left + right) + 4 * (left < right) + 8 * (Base() + Derived())

    agree(game_with(rare), 30)


class Box:
    def __init__(self, size):
        self.size = size

    @cached_property
    def sides(self):
        return [self.size]


def test_a_cached_property_that_could_not_be_kept_is_not_worked_out_anew():
    def rare(move):
        box, total = Box(move), 0
        for _ in {move, 4}:
            total += box.sides[0]
        box.size = 0
        return total + box.sides[0]

    with pytest.raises(NotCompiled, match="order"):
        agree(game_with(rare), 30)


@dataclass(frozen=True)
class Cell:
    value: int = 0


@dataclass(frozen=True)
class Pair(Puzzle):
    cells: tuple
    n: int = 0

    def apply(self, move):
        cells = copy.deepcopy(self.cells)
        if self.n == RARE:
            object.__setattr__(cells[0], "value", 1)
        return Pair(cells, following(self.n, move))


def test_a_change_to_a_deep_copy_of_a_shared_frozen_object_is_refused():
    with pytest.raises(NotCompiled, match="change a frozen object"):
        agree(Pair((Cell(),) * 2), 30)
