"""Tablebases of games and puzzles with chance."""

import runpy

import dice
import pytest
from dice import random_table
from helpers import ROOT

from statespace import GameSolver, InputError, PuzzleSolver, build_tablebase, listening

PIG = runpy.run_path(str(ROOT / "docs/examples/pig.py"))
STORED = ROOT / "tests/stored/tablebase-v1-pig.sstb"  # of Pig to 4


def test_a_stored_table_of_pig_gives_every_value_and_move():
    start = PIG["start"](goal=4)
    stored, searched = GameSolver(start, tablebase=STORED), GameSolver(start)
    states = [start]
    for state in states:
        states += {state.apply(move) for move in state.moves()} - {*states}
        one, other = stored.solve(state), searched.solve(state)
        assert (one.engine, one.visited, one.best_move) == ("tablebase", 0, other.best_move)
        assert (one.value, one.win_chance) == pytest.approx((other.value, other.win_chance))


@pytest.mark.parametrize("engine", ["value-iteration", "native"])
@pytest.mark.parametrize("puzzle", [False, True])
def test_a_table_answers_as_the_search_does(engine, puzzle, tmp_path):
    for seed in range(12):
        start = dice.packed(random_table(seed, cycles=True, puzzle=puzzle), puzzle=puzzle)
        built = build_tablebase(start, tmp_path / "table", engine=engine)
        assert built.won + built.lost + built.undecided == built.states and built.longest is None
        solver = PuzzleSolver if puzzle else GameSolver
        stored, searched = solver(start, tablebase=tmp_path / "table"), solver(start, engine=engine)
        assert stored.solve(start).engine == "tablebase"
        assert stored.value(start) == pytest.approx(searched.value(start))
        assert stored.best(start) == searched.best(start)


def test_a_table_from_other_odds_is_refused(monkeypatch):
    loaded = [0.5] + [0.1] * 5
    monkeypatch.setattr(PIG["Pig"], "odds", lambda self: loaded if self.is_rolling else None)
    with pytest.raises(InputError, match="built from other rules"):
        GameSolver(PIG["start"](goal=4), tablebase=STORED)


def test_monte_carlo_search_says_that_it_uses_no_tablebase():
    notes, start = [], PIG["start"](goal=4)
    with listening(notes.append):
        GameSolver(start, engine="mcts", tablebase=STORED, fastest=True)
    assert notes == [
        "`fastest` does not apply to Monte Carlo search.",
        "`tablebase` does not apply to Monte Carlo search.",
    ]
