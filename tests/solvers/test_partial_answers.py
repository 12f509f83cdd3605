"""Whatever a solver reports of single moves is true, also where a limit stops it."""

from itertools import count, product
from random import Random
from typing import NamedTuple

import pytest

from statespace import Budget, Stopped, solve, state_graph
from statespace.solvers.puzzle.exact import ExactRouteFinder
from statespace.solvers.puzzle.quick import QuickSearch


class CountingBudget(Budget):
    """It stops at a visit and not at a time, so that a test can stop a search at every point."""

    def __init__(self, last_visit):
        super().__init__(threads=1)
        self.last_visit = last_visit

    def tick(self, visits=1):
        super().tick(visits)
        if self.visited > self.last_visit:
            raise Stopped("time", "the visits are spent")


def game_with_bounds(seed):
    """Its start, and the worth of each first move. Its bounds are true, and some are tight."""
    random, size = Random(seed), 9
    ways = [
        [(random.randrange(node + 1, size), random.randint(-1, 2)) for _ in range(3)]
        for node in range(size - 1)
    ] + [[]]
    values = [0] * size
    for node in reversed(range(size - 1)):
        values[node] = max(points - values[child] for child, points in ways[node])
    slack = [random.choice([0, 1, 5]) for _ in range(2 * size)]

    class Node(NamedTuple):
        at: int

        def moves(self):
            return range(len(ways[self.at]))

        def apply(self, move):
            return Node(ways[self.at][move][0])

        def score(self, move):
            return float(ways[self.at][move][1]), False

        def bounds(self):
            return values[self.at] - slack[2 * self.at], values[self.at] + slack[2 * self.at + 1]

    return Node(0), [points - values[child] for child, points in ways[0]]


def test_the_move_of_a_stopped_search_gets_the_lower_bound():
    named = 0
    for seed, engine in product(range(8), ["minimax", "retrograde", "mate-search"]):
        start, worths = game_with_bounds(seed)
        for last_visit in count(0, 2):
            found = solve(start, engine=engine, budget=CountingBudget(last_visit))
            assert type(found.lower) is int and found.lower <= max(worths) <= found.upper
            if found.best_move is not None:
                assert worths[found.best_move] >= found.lower
                named += bool(found.stopped)
            if not found.stopped or found.line or last_visit > 20:
                break
    assert named


class Up(NamedTuple):
    by: int


class Down(NamedTuple):
    by: int


class Lift(NamedTuple):
    floor: int

    def moves(self):
        return [Up(1)] * (self.floor < 5) + [Down(1)] * (self.floor > 0)

    def apply(self, move):
        return Lift(self.floor + (move.by if isinstance(move, Up) else -move.by))

    def solved(self):
        return self.floor == 0


def test_moves_of_a_puzzle_that_are_equal_as_tuples_have_their_own_costs():
    costs = solve(Lift(2), each_move=True).move_values
    assert (len(costs), costs[Up(1)], costs[Down(1)]) == (2, 4, 2)


class Detour(NamedTuple):
    """Its quick route counts by ones, and the shortest by twos."""

    count: int

    def moves(self):
        return [step for step in (1, 2) if self.count + step <= 40]

    def apply(self, step):
        return Detour(self.count + step)

    def solved(self):
        return self.count == 40

    def quick_route(self):
        return [1] * (40 - self.count)


@pytest.mark.parametrize("searches", [0, 1])
def test_a_quick_route_at_a_time_limit_is_no_least_cost(searches, monkeypatch):
    search, calls = ExactRouteFinder._searched, count()

    def runs_late(finder, task):
        """After so many searches, one runs into the time kept for a quick route, and then out."""
        if (call := next(calls)) < searches:
            return search(finder, task)
        if call > searches:
            raise Stopped("time", "the time is up")
        monkeypatch.setattr(task.budget._trials[-1], "end", 0)
        task.budget.tick()

    monkeypatch.setattr(ExactRouteFinder, "_searched", runs_late)
    monkeypatch.setattr(QuickSearch, "_beams", lambda _: iter(()))
    route = solve(Detour(0), each_move=True, budget=Budget(seconds=60))
    assert route.stopped and route.cost == [40, 20][searches]
    assert route.move_values == {1: None, 2: [None, 20][searches]}


class Tolls(NamedTuple):
    """0.1 + 0.2 is not quite 0.3."""

    place: int

    def moves(self):
        return range(self.place + 1, 3)

    def apply(self, place):
        return Tolls(place)

    def cost(self, place):
        return {(0, 1): 0.1, (1, 2): 0.2, (0, 2): 0.3}[self.place, place]

    def solved(self):
        return self.place == 2


def test_routes_that_differ_only_by_rounding_are_all_drawn_as_best():
    assert [arrow.best for arrow in state_graph(Tolls(0)).arrows] == [True] * 3
