"""Costs of mixed types, conditions that cannot be false, and states of the wrong kind."""

from fractions import Fraction
from typing import NamedTuple

import pytest

from games import edge_removal, sliding
from statespace import (
    GameSolver,
    InputError,
    PuzzleSolver,
    build_tablebase,
    check,
    enumerate_states,
    solve,
)


class Trip(NamedTuple):
    """Each road is (from, to, cost), and is its own move. The goal is town 3."""

    roads: tuple
    town: int = 0

    def moves(self):
        return [road for road in self.roads if road[0] == self.town]

    def apply(self, road):
        return self._replace(town=road[1])

    def cost(self, road):
        return road[2]

    def solved(self):
        return self.town == 3


def two_ways(direct, *legs):
    return Trip(((0, 3, direct), *((at, at + 1, cost) for at, cost in enumerate(legs))))


def stored(start, folder):
    build_tablebase(start, folder / "table")
    return folder / "table"


@pytest.mark.parametrize("has_table", [False, True])
@pytest.mark.parametrize(
    ("trip", "routes"),
    [
        (two_ways(3, 0.8, 1.6, 0.6), 2),  # as floats, those add up to a little over 3
        (two_ways(Fraction(7, 3), Fraction(2, 3), 1, Fraction(2, 3)), 2),
        (two_ways(3e-12, 1e-12, 1e-12, 1e-12), 2),
        (two_ways(3e-12, 1e-12, 1e-12, 2e-12), 1),
        (two_ways(10**12, 1, 10**12 - 1, 1), 1),
    ],
    ids=["whole and float", "fractions", "tiny and equal", "tiny and unequal", "huge"],
)
def test_routes_tie_if_their_costs_differ_only_by_rounding(trip, routes, has_table, tmp_path):
    table = stored(trip, tmp_path) if has_table else None
    route = solve(trip, count_routes=True, list_routes=9, unique=True, tablebase=table)
    assert (route.routes, len(route.lines), route.solutions) == (routes,) * 3


def test_a_free_cycle_in_a_tablebase_is_refused_and_not_followed_for_ever(tmp_path):
    trip = Trip(((0, 1, 0), (1, 0, 0), (1, 3, 1)))
    with pytest.raises(InputError, match="is free"):
        solve(trip, list_routes=2, tablebase=stored(trip, tmp_path))


@pytest.mark.parametrize(
    ("ask", "keyword"), [(solve, "until"), (enumerate_states, "where"), (check, "invariant")]
)
@pytest.mark.parametrize(
    ("slip", "advice"),
    [
        (lambda trip: trip.solved, "call it"),
        (lambda trip: (False for _ in trip.roads), "`all`"),
        (Trip(()).solved, "write Trip.solved"),
    ],
    ids=["not called", "generator", "method of one state"],
)
def test_a_slip_in_a_condition_is_refused_with_advice(ask, keyword, slip, advice):
    with pytest.raises(InputError, match=advice):
        ask(two_ways(3, 1, 1, 1), **{keyword: slip})


def test_an_invariant_without_a_return_is_told_apart_from_a_false_one():
    def is_sane(trip):
        assert trip.town >= 0

    [fault] = check(two_ways(3, 1, 1, 1), invariant=is_sane).faults
    assert fault.message == "is_sane gives None, which counts as false"


def test_a_solver_refuses_a_state_of_the_other_kind():
    game, puzzle = edge_removal.start(graph="path:3"), sliding.start(grid="2x2")
    games, puzzles = GameSolver(game), PuzzleSolver(puzzle)
    for ask in games.value, games.best, games.solve, lambda state: games.move_value(state, 1):
        with pytest.raises(InputError, match="PuzzleSolver"):
            ask(puzzle)
    for ask in puzzles.value, puzzles.solve, puzzles.best:
        with pytest.raises(InputError, match="GameSolver"):
            ask(game)
    assert games.value(game) == 3


def test_a_keyword_for_the_other_kind_is_refused_in_a_sentence():
    with pytest.raises(InputError, match="`unique` is for puzzles"):
        solve(edge_removal.start(graph="path:3"), unique=True)
    with pytest.raises(InputError, match="`line` is for games"):
        solve(sliding.start(grid="2x2"), line=False)
