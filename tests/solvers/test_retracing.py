"""An exception in the rules comes with the moves that lead to it."""

import re
from functools import reduce

import pytest
from attrs import evolve
from random_games import random_puzzle

from statespace import build_tablebase, check, enumerate_states, solve, state_graph
from statespace.solvers import retracing

GAME = """
from typing import NamedTuple

class Climb(NamedTuple):
    at: int = 1

    def moves(self):
        return ["add", "double"] if self.at < 20 else []

    def apply(self, move):
        assert (self.at, move) != (6, "add")
        return Climb(self.at + 1 if move == "add" else 2 * self.at)

    def solved(self):
        return self.at == 19

    def positive(self):
        return self.at > 0

def start():
    return Climb()
"""


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "climb.py").write_text(GAME)
    (tmp_path / "line.txt").write_text("add")
    exec(compile(GAME, tmp_path / "climb.py", "exec"), scope := {})
    return scope["start"]()


@pytest.mark.parametrize(
    "command",
    [
        "solve climb.py",
        "solve climb.py --list-routes 2",
        "enumerate climb.py --where positive",
        "dot climb.py",
        "tablebase climb.py -o climb.tb",
        "review climb.py --line line.txt",
        "play climb.py",
    ],
)
def test_every_verb_gives_the_moves(command, game, ss):
    status, _, err = ss(command, stdin="hint\n")
    assert status == 2 and err.endswith("  move: add\n  reached by: add add double\n")


def test_the_moves_count_from_the_position_that_was_asked_about(game, ss):
    assert ss("solve climb.py --after 'double add'").err.endswith("reached by: double\n")


def test_the_library_adds_them_as_a_note(game):
    for call in solve, enumerate_states, state_graph, lambda start: build_tablebase(start, "t"):
        with pytest.raises(AssertionError) as caught:
            call(game)
        assert caught.value.__notes__ == ["state: Climb(at=6)\nreached by: add add double"]
    [fault] = check(game, invariant=type(game).positive).faults
    assert (fault.kind, fault.moves) == ("exception", ("add", "add", "double", "add"))


def test_a_fault_in_a_callback_is_not_put_down_to_a_state(game):
    with pytest.raises(ZeroDivisionError) as caught:
        enumerate_states(game, visit=lambda depth, state: 1 / depth)
    assert not hasattr(caught.value, "__notes__")


class Cells(tuple):
    def moves(self):
        assert sum(self) < 30
        return [at for at, cell in enumerate(self) if not cell]

    def apply(self, at):
        return Cells((*self[:at], 1, *self[at + 1 :]))

    def score(self, at):
        return 0, False

    def payoff(self):
        return 1


def test_a_state_too_deep_for_breadth_first_search_is_found(monkeypatch):
    monkeypatch.setattr(retracing, "NEAR_SECONDS", 0.01)
    start, deep = Cells([0] * 40), Cells([0, 1, 1, 1] * 10)
    assert reduce(Cells.apply, retracing.moves_to_failure(Exception(), start, deep), start) == deep
    with pytest.raises(AssertionError) as caught:
        solve(start, engine="alpha-beta")
    assert re.search(r"reached by:( \d+){30}$", caught.value.__notes__[0])


def test_the_compiled_search_finds_the_way_too(monkeypatch):
    start = evolve(random_puzzle(0, 1)[0], cost=None, estimate=None).state()
    found = enumerate_states(start, engine="native-breadth-first")
    monkeypatch.setattr(retracing, "_best_first", lambda *_: None)
    monkeypatch.setattr(retracing, "NEAR_SECONDS", 60)
    moves = retracing.moves_to_failure(Exception(), start, found.farthest[0])
    assert len(moves) == len(found.layers) - 1 > 0
    assert reduce(type(start).apply, moves, start) == found.farthest[0]
