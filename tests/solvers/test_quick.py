"""Some route where the cheapest is out of reach, and counting with a derived index."""

from itertools import pairwise
from random import Random

import pytest
from token_puzzles import PUZZLES, Pancakes

from statespace import Budget, InputError, check, enumerate_states, solve
from statespace.core.model import Model
from statespace.solvers.plan import layers
from statespace.solvers.plan.rows import Task
from statespace.solvers.puzzle import quick


def shuffled(cls, size, seed=0):
    return cls(tuple(Random(seed).sample(range(1, size + 1), size)))


def assert_is_a_route(start, route):
    state = start
    for move in route.moves:
        assert move in list(state.moves())
        state = state.apply(move)
    assert state.solved()
    assert route.lower <= route.cost
    assert route.optimal == (route.lower == route.cost)


class Gaps(Pancakes):
    def estimate(self):
        return sum(abs(a - b) > 1 for a, b in pairwise((*self.sizes, len(self.sizes) + 1)))


class Opaque(Pancakes):
    def moves(self):
        print(end="")
        return super().moves()


class Level(Opaque):
    def estimate(self):
        return 0


def test_sixty_pancakes_are_sorted_without_an_estimate():
    route = solve(start := shuffled(Pancakes, 60), quick=True)
    assert_is_a_route(start, route)
    assert route.lower >= Gaps(start.sizes).estimate() - 1
    assert route.cost < 75
    assert route.assumes == ()


def test_a_given_estimate_guides_the_beam_and_is_assumed():
    route = solve(start := shuffled(Gaps, 16), quick=True)
    assert_is_a_route(start, route)
    assert (route.lower, route.assumes) == (start.estimate(), ("estimate",))


@pytest.mark.parametrize("name", ["heavy_pancakes", "decimal", "rings", "frogs", "towers", "tubes"])
def test_the_bounds_hold_the_cheapest_route_between_them(name):
    start, random = PUZZLES[name](False), Random(0)
    for _ in range(4):
        start = start.apply(random.choice(list(start.moves())))
    route, cheapest = solve(start, quick=True), solve(start, engine="astar")
    assert route.solvable == cheapest.solvable
    if route.solvable:
        assert_is_a_route(start, route)
        assert route.lower <= cheapest.cost <= route.cost


def test_a_start_with_no_route_is_left_to_the_exact_search():
    start = PUZZLES["numbered"](False)._replace(tiles=(2, 1, 3, 4, 5, None))
    assert solve(start, quick=True).solvable is False


def test_without_any_estimate_quick_says_why():
    with pytest.raises(InputError, match=r"needs quick_route.*test_quick.py, line \d+: a call of"):
        solve(shuffled(Opaque, 6), quick=True)


def test_a_search_that_meets_its_time_limit_gives_the_best_route_so_far(monkeypatch):
    monkeypatch.setattr("statespace.solvers.puzzle.quick.SHARE_OF_LIMIT", 0.99)

    class Halved(Gaps):
        def estimate(self):
            return super().estimate() // 2

    route = solve(start := shuffled(Halved, 14), budget=Budget(seconds=1))
    assert_is_a_route(start, route)
    assert (route.stopped.reason, route.optimal) == ("time", False)


@pytest.mark.parametrize("name", ["pancakes", "corners", "frogs", "tubes"])
def test_a_class_is_counted_in_a_bitmap(name):
    start, listed, wanted = PUZZLES[name](False), set(), set()
    counted = enumerate_states(start, engine="native-bitmap", visit=lambda *at: listed.add(at))
    plain = enumerate_states(start, engine="breadth-first", visit=lambda *at: wanted.add(at))
    assert (counted.layers, counted.assumes, listed) == (plain.layers, (), wanted)


def test_a_count_that_would_not_fit_goes_over_to_the_bitmap(monkeypatch):
    monkeypatch.setattr(layers, "BYTES_PER_STATE", 10**9)
    monkeypatch.setattr(layers, "ROOM_PER_VISIT", 10**8)
    counted = enumerate_states(Pancakes(tuple(range(1, 10))), engine="native")
    assert counted.engine == "native-bitmap"
    assert counted.layers == (1, 8, 56, 391, 2278, 10666, 38015, 93585, 132697, 79379, 5804)


def test_a_search_from_both_ends_needs_no_promises():
    route = solve(start := shuffled(Pancakes, 7), engine="bidirectional")
    assert (route.cost, route.assumes) == (solve(start, engine="breadth-first").cost, ())


def test_check_says_what_was_derived():
    found = check(shuffled(Pancakes, 7), max_states=50, compile=True).derivation
    assert found == (6, 7, 1, True, 5040, (), None)


def test_a_long_beam_is_interrupted_for_the_exact_search(monkeypatch):
    start, budget, turns = Level(shuffled(Pancakes, 12).sizes), Budget(), []
    monkeypatch.setattr(quick, "monotonic", lambda: budget.visited)
    monkeypatch.setattr(quick, "FIRST_VISITS", 10)

    def search_exactly(seconds):
        turns.append(seconds)
        return len(turns) == 5

    quick.QuickSearch(Task(Model.of(start), budget)).find(search_exactly)
    assert len(turns) == 5
    assert all(later < 1.2 * quick.TURN_GROWTH * turn for turn, later in pairwise(turns))
