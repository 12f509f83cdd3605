"""Pictures of states with unusual fields, and pictures with a mistake in them."""

from dataclasses import dataclass
from typing import NamedTuple

import pytest

from statespace import Diagram, InputError, Tiles, state_graph
from statespace.export.pictures.of_state import picture_of


@dataclass
class Holder:
    cells: tuple


def test_a_tuple_of_lists_is_a_board():
    assert picture_of(Holder(([1, 2],) * 9)).rows == (("1", "2"),) * 9


def test_a_square_number_of_dicts_can_be_drawn():
    assert picture_of(Holder(({},) * 9)).rows == (("{}",) * 3,) * 3


@pytest.mark.parametrize(
    "picture", [Tiles(["ab"], clicks={"go": 2}), Diagram([(0, 0)], [], clicks={"go": 1})]
)
def test_a_click_beside_the_picture_is_named(picture, tmp_path):
    class Step(NamedTuple):
        is_done: bool

        def moves(self):
            return [] if self.is_done else ["go"]

        def apply(self, move):
            return Step(True)

        def solved(self):
            return self.is_done

        def picture(self):
            return picture

    with pytest.raises(InputError, match=r"a click at \d, where it has no cell"):
        state_graph(Step(False)).save(tmp_path / "page.html")
