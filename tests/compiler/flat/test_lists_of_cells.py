"""A cell and a tuple of cells, with the walls in a list: how Sokoban is often written."""

from random import Random
from typing import NamedTuple

import pytest
from compiler.flat.flat_only import flat_children

from statespace.compiler.lowering import inference, sampling
from statespace.compiler.lowering.parts import Record, Row

WALLS = [(x, y) for x in range(14) for y in range(14) if {x, y} & {0, 13} or x % 4 == y % 4 == 0]
BOXES = tuple(Random(0).sample([(x, y) for x in range(2, 12) for y in (3, 5, 7)], 16))


class Store(NamedTuple):
    things: tuple = ((6, 6), BOXES)

    def moves(self):
        (x, y), boxes = self.things
        return [
            (dx, dy)
            for dx, dy in ((0, 1), (1, 0), (0, -1), (-1, 0))
            if (near := (x + dx, y + dy)) not in WALLS
            if near not in boxes or not ((far := (x + 2 * dx, y + 2 * dy)) in WALLS or far in boxes)
        ]

    def apply(self, move):
        (x, y), boxes, (dx, dy) = self.things[0], list(self.things[1]), move
        if (near := (x + dx, y + dy)) in boxes:
            boxes.pop(at := boxes.index(near))
            boxes.insert(at, (x + 2 * dx, y + 2 * dy))
        return Store((near, tuple(boxes)))


class Shuffle(NamedTuple):
    """Indices that are negative or too large, in a list whose length varies."""

    cells: tuple = ((0, 1), (2, 0), (1, 3))
    at: int = 0

    def moves(self):
        return range(3)

    def apply(self, move):
        cells = list(self.cells)
        if move == 0 and len(cells) < 5:
            cells.insert(self.at - 5, (self.at % 4, 2))
        elif move == 1 and -len(cells) <= self.at - 5 < len(cells):
            cells.pop(self.at - 5)
        return Shuffle(tuple(cells), (self.at + 3) % 11)


@pytest.mark.parametrize("start", [Store(), Shuffle()])
def test_the_flat_form_agrees_with_python(start):
    states, children = flat_children(start)
    for state in sampling.spread(states, 150):
        assert children(state) == [state.apply(move) for move in state.moves()]


def test_a_cell_and_a_tuple_of_cells_are_packed_apart():
    assert isinstance(inference.part_for([((x, 1), ((2, x), (3, 3))) for x in range(4)]), Record)
    assert isinstance(inference.part_for([((1, 2), ()), ((1,), (2,)), ((2, 1), ())]), Row)
