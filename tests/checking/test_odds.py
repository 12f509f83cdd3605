"""`check` on games with chance."""

import runpy
from fractions import Fraction

import pytest
from dice import Edge, Table, TableGame, TablePuzzle, random_table
from helpers import ROOT

from statespace import check

HALF = Fraction(1, 2)
TOSS = Table(((Edge(1, 0, True, HALF), Edge(2, 0, True, HALF)), (), ()), (0, 1, -1))


@pytest.mark.parametrize("goal", [6, 100])
def test_pig_has_no_faults(goal):
    start = runpy.run_path(str(ROOT / "docs/examples/pig.py"))["start"](goal)
    assert check(start, max_states=1000).faults == ()


def test_a_puzzle_with_odds_has_no_faults():
    assert check(TablePuzzle(random_table(1, cycles=True, puzzle=True))).faults == ()


def test_bad_odds_are_shown_with_the_way_to_them():
    edges = (Edge(1, 0, True, None),), (Edge(2, 0, True, HALF),), ()
    [fault] = check(TableGame(Table(edges, (0, 0, 1)))).faults
    assert (fault.kind, fault.moves) == ("odds", (0,)) and "sum to 1/2" in fault.message


@pytest.mark.parametrize(("claim", "kinds"), [((0, 0), []), ((1, 1), ["bounds"])])
def test_bounds_are_held_against_the_expectation(claim, kinds):
    class Bounded(TableGame):
        def bounds(self):
            return (-1, 1) if self.at else claim

    assert [fault.kind for fault in check(Bounded(TOSS)).faults] == kinds


def test_a_cycle_that_scores_is_no_fault_if_chance_ends_it():
    streak = Table(((Edge(0, 1, True, HALF), Edge(1, 0, True, HALF)), ()), (0, 0))
    assert check(TableGame(streak)).faults == ()
