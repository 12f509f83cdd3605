"""Files of version 1 must always open, whichever way their states are keyed."""

import runpy
from itertools import product
from pathlib import Path

import pytest

from statespace import GameSolver, solve

STORED = Path(__file__).parents[1] / "stored" / "tablebase-v1"
GAME = runpy.run_path(str(STORED / "pile.py"))


@pytest.mark.parametrize("name", ["digest", "digest-symmetric", "layout", "layout-symmetric"])
def test_a_game_is_answered(name):
    piles = GAME["Piles"]
    solver = GameSolver(piles((9, 7)), tablebase=STORED / f"{name}.tb")
    for one, other in product(range(8), range(6)):
        solution = solver.solve(piles((one, other)))
        assert (solution.value, solution.engine) == (-1 if one % 4 == other % 4 else 1, "tablebase")
        assert solution.distance == solve(piles((one, other)), fastest=True).distance


def test_a_packed_puzzle_is_answered():
    route = solve(GAME["EMPTYING"], tablebase=STORED / "packed.tb")
    assert (route.cost, route.moves, route.engine) == (70, (2,) * 10, "tablebase")
