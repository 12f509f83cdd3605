"""A game that is brought as it is compiles, also if its positions hold NumPy arrays."""

import numpy as np
from compiler.flat.test_flat_form import assert_same_children, compiled

from statespace import from_successors
from statespace.compiler.lowering import sampling
from statespace.core.adapters import adapt


class Painting:
    """Two arrays in an object, each copied with `np.copy`, which keeps their order in memory."""

    def __init__(self, coats, wet):
        self.coats, self.wet = coats, wet

    def painted(self, row, column):
        coats, wet = np.copy(self.coats), np.copy(self.wet)
        coats[row, column] = 1 - coats[row, column]
        wet[column, row] = not wet[column, row]
        return Painting(coats, wet)


class Decorating:
    initial = Painting(np.zeros((2, 2)), np.zeros((2, 2), bool))

    def actions(self, wall):
        return [(row, column) for row in range(2) for column in range(2)]

    def result(self, wall, cell):
        return wall.painted(*cell)

    def goal_test(self, wall):
        return wall.coats.all() and wall.wet.any()


def test_a_position_with_copied_arrays_compiles():
    start = adapt(Decorating())
    assert_same_children(compiled(start)[0], sampling.walks([start]).states[:16])


def test_parts_of_a_position_may_hold_numbers_of_different_classes():
    def successors(position):
        (low, high), (is_open, is_lit) = position
        return [((high, (low + 1) % 3), (is_lit, not is_open))]

    start = from_successors(((0, 1), (False, True)), successors, lambda position: False)
    assert_same_children(compiled(start)[0], sampling.walks([start]).states[:12])
