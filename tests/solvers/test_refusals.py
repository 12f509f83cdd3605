"""Slips in a program that uses the library get an `InputError` that names the cause."""

from dataclasses import dataclass
from typing import NamedTuple

import pytest

from games import edge_removal
from statespace import GameSolver, InputError, build_tablebase, enumerate_states, solve, state_graph


class Pile(NamedTuple):
    stones: int

    def moves(self):
        return [take for take in (1, 2) if take <= self.stones]

    def apply(self, take):
        return Pile(self.stones - take)

    def score(self, take):
        return take, False


@pytest.mark.parametrize("move", [0, 2, -1, "1", None, [1]])
def test_an_illegal_move_has_no_value(move):
    with pytest.raises(InputError, match="no legal move in the state Pile"):
        GameSolver(Pile(1)).move_value(Pile(1), move)


def test_a_legal_move_in_another_form_has_its_value():
    path = edge_removal.start(graph="path:3")
    assert GameSolver(path).move_value(path, (1, 0)) == 3


@dataclass
class Thawed:
    stones: int
    moves, score = Pile.moves, Pile.score

    def apply(self, take):
        return Thawed(self.stones - take)


class Trail(NamedTuple):
    steps: tuple

    def moves(self):
        return [1]

    def apply(self, step):
        return Trail([*self.steps, step])

    def solved(self):
        return len(self.steps) == 2


@pytest.mark.parametrize("start, advice", [(Thawed(3), "frozen=True"), (Trail(()), "tuples")])
def test_a_state_that_cannot_be_hashed_is_refused(start, advice, tmp_path):
    for ask in solve, enumerate_states, state_graph, lambda s: build_tablebase(s, tmp_path / "t"):
        with pytest.raises(InputError, match=f"cannot be hashed; .*{advice}"):
            ask(start)
