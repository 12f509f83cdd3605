"""Listing cheapest routes, telling solutions apart, and the cost by each first move."""

from itertools import islice, pairwise
from math import comb, inf
from random import Random
from typing import NamedTuple

import pytest
from attrs import evolve
from mazes import Maze
from random_games import random_puzzle

from games import sliding
from statespace import (
    Budget,
    InputError,
    Stopped,
    build_tablebase,
    listening,
    shortest_routes,
    solve,
)
from statespace.engines import all_routes


class Walk(NamedTuple):
    """Go right and up on a grid with walls, to the far corner."""

    size: int
    walls: frozenset = frozenset()
    at: tuple = (0, 0)

    def moves(self):
        ahead = {move: self.apply(move).at for move in "RU"}
        return [m for m, at in ahead.items() if max(at) <= self.size and at not in self.walls]

    def apply(self, move):
        x, y = self.at
        return self._replace(at=(x + 1, y) if move == "R" else (x, y + 1))

    def solved(self):
        return self.at == (self.size, self.size)


def random_maze(seed):
    random = Random(seed)
    links = [[(random.randrange(9), random.choice([1, 1, 2])) for _ in range(3)] for _ in range(9)]
    return Maze(links, exits={7, 8})


def random_walk(seed):
    random = Random(seed)
    return Walk(4, frozenset((random.randint(1, 3), random.randint(0, 4)) for _ in range(3)))


def lines_costing(state, cost):
    if state.solved():
        return [()] * (cost == 0)
    prices = {move: state.cost(move) if hasattr(state, "cost") else 1 for move in state.moves()}
    ahead = ((move, cost - price) for move, price in prices.items() if price <= cost)
    return [
        (move, *line) for move, left in ahead for line in lines_costing(state.apply(move), left)
    ]


def classes_by_swapping(start, lines):
    """Two routes are joined if they differ by one swap, and pass the same state after it."""
    classes = {line: {line} for line in lines}
    for line in lines:
        state = start
        for at, (first, second) in enumerate(pairwise(line)):
            other = (*line[:at], second, first, *line[at + 2 :])
            if other in classes and state.apply(first).apply(second) == state.apply(second).apply(
                first
            ):
                joined = classes[line] | classes[other]
                classes |= dict.fromkeys(joined, joined)
            state = state.apply(first)
    return {frozenset(members) for members in classes.values()}


@pytest.mark.parametrize("make", [random_maze, random_walk])
def test_routes_and_solutions_are_those_of_brute_force(make):
    counts = set()
    for start in map(make, range(40)):
        answer = solve(start, unique=True, count_routes=True, list_routes=1000)
        lines = lines_costing(start, answer.cost) if answer.solvable else []
        assert [route.moves for route in shortest_routes(start)] == lines
        classes = classes_by_swapping(start, lines)
        assert (answer.routes, answer.solutions) == (len(lines), len(classes))
        assert answer.unique == (len(classes) == 1)
        assert all(len(members & {*answer.lines}) == 1 for members in classes)
        counts.add(len(classes))
    assert {1, 2} <= counts


def test_the_same_moves_round_either_side_of_a_wall_are_two_solutions():
    assert solve(Walk(2), unique=True).unique
    assert solve(Walk(2, frozenset({(1, 1)})), unique=True).solutions == 2


def test_routes_are_made_only_when_asked_for():
    start = Walk(25)
    answer = solve(start, count_routes=True, unique=True, engine="breadth-first")
    assert (answer.routes, answer.unique) == (comb(50, 25), True)
    first, second = islice(shortest_routes(start, engine="breadth-first"), 2)
    assert first.moves != second.moves and second.states[-1].solved()


def test_too_many_solutions_still_prove_what_they_can(monkeypatch):
    monkeypatch.setattr(all_routes, "MOST_PREFIXES", 2)
    unlike = solve(Maze([[(1, 1), (1, 1)], [(2, 1), (2, 1)], []], exits={2}), unique=True)
    assert (unlike.stopped.reason, unlike.length, unlike.unique) == ("size", 2, False)
    alike = solve(Walk(2), unique=True)
    assert (alike.stopped.reason, alike.unique, alike.solutions) == ("size", None, None)


def test_an_estimate_that_hides_only_other_routes_is_found_out():
    class Misled(Walk):
        def estimate(self):
            return 99 * (self.at == (0, 1))

    with listening((notes := []).append):
        answer = solve(Misled(2), list_routes=99)
    assert (len(answer.lines), answer.assumes) == (6, ())
    assert "estimate is broken" in notes[0]


def test_a_stopped_search_gives_no_routes():
    with pytest.raises(Stopped):
        shortest_routes(Walk(10**6), engine="breadth-first", budget=Budget(seconds=0.05))


def test_free_moves_are_refused():
    with pytest.raises(InputError, match="is free"):
        shortest_routes(Maze([[(0, 0), (1, 1)], []], exits={1}))


def test_a_tablebase_gives_the_same_routes(tmp_path):
    board = sliding.start(start="3 2/1 0")
    build_tablebase(board, tmp_path / "t")
    stored = [route.moves for route in shortest_routes(board, tablebase=tmp_path / "t")]
    assert stored == [route.moves for route in shortest_routes(board)] and len(stored) == 2


def test_compiled_routes_are_the_plain_ones():
    most = 0
    for seed in range(25):
        rules = evolve(random_puzzle(seed, 1)[0], cost=None, estimate=None)
        plain, native = (
            solve(rules, engine=engine, list_routes=99)
            for engine in ("breadth-first", "native-breadth-first")
        )
        assert (native.lines, native.searched) == (plain.lines, plain.searched)
        most = max(most, len(plain.lines))
    assert most > 1


def test_each_first_move_costs_itself_and_the_rest():
    for maze in map(random_maze, range(20)):
        rests = [solve(maze.apply(move)).cost for move in maze.moves()]
        due = [maze.cost(m) + (inf if rest is None else rest) for m, rest in enumerate(rests)]
        assert list(solve(maze, each_move=True).move_values.values()) == due
    assert solve(Walk(2, frozenset({(2, 0), (1, 1)})), each_move=True).move_values == {
        "R": inf,
        "U": 4,
    }


def test_unreachable_says_how_many_states_were_searched():
    assert solve(Walk(3, frozenset({(3, 3)}))).searched == 15
