"""Breadth-first search on all cores, its routes, and their number, against the plain engines."""

from functools import cache
from math import comb
from random import Random
from typing import NamedTuple

import pytest
from attrs import evolve
from helpers import listing
from mazes import Maze
from twins import rules_of, twins

from statespace import Budget, InputError, enumerate_states, listening, solve
from statespace.native import route_count

NATIVE = "native-breadth-first"


@pytest.fixture(autouse=True)
def tiny_rounds(monkeypatch):
    """So that small searches take many rounds, use threads, and grow their shards."""
    monkeypatch.setattr("statespace.native.breadth_first.successors.LEAST_STATES", 1)
    monkeypatch.setattr("statespace.native.breadth_first.successors.MOST_ROOM", 30)
    monkeypatch.setattr("statespace.native.breadth_first.hash_set.FIRST_SLOTS", 8)
    monkeypatch.setattr("statespace.native.breadth_first.hash_set.REPRESENTATIVE", 2)
    monkeypatch.setattr("statespace.native.breadth_first.rounds.WORTH_THREADS", 100)
    for name, value in ("WORDS", 64), ("FEWEST", 1), ("SKIPPED", 1):
        monkeypatch.setattr(f"statespace.native.breadth_first.recent.{name}", value)


def every_route(state, length):
    """How many ways of just this length end in a goal."""

    @cache
    def ways(state, left):
        children = map(state.apply, state.moves())
        return sum(ways(child, left - 1) for child in children) if left else state.solved()

    return ways(state, length)


@pytest.mark.parametrize("folded", [False, True])
@pytest.mark.parametrize("threads", [1, 3])
def test_states_come_in_the_order_of_the_plain_engine(folded, threads):
    rules, how = twins(threads), {"up_to_symmetry": folded, "budget": Budget(threads=threads)}
    assert enumerate_states(rules, engine=NATIVE, **how).engine == NATIVE
    assert listing(rules, NATIVE, **how) == listing(rules, "breadth-first", **how)


@pytest.mark.parametrize("folded", [False, True])
def test_the_last_layer_is_counted_whether_or_not_it_is_listed(folded):
    rules, how = twins(2, nodes=200), {"up_to_symmetry": folded, "budget": Budget(threads=2)}
    deepest = len(enumerate_states(rules, **how).layers) - 1
    for depth in 0, 1, 3, deepest, deepest + 1:
        how["max_depth"] = depth
        plain, native = (
            enumerate_states(rules, engine=e, **how) for e in ("breadth-first", NATIVE)
        )
        assert (native.layers, native.complete) == (plain.layers, plain.complete)
        assert native.farthest == plain.farthest
        assert listing(rules, NATIVE, **how) == listing(rules, "breadth-first", **how)


@pytest.mark.parametrize("folded", [False, True])
def test_routes_and_their_number_are_those_of_the_plain_engine(folded):
    counts, budget = set(), Budget(threads=3)
    for seed in range(12):
        rules = twins(seed, nodes=40 * (seed + 1))
        rules = rules if folded else evolve(rules, canonical=None)
        plain = solve(rules, engine="breadth-first", count_routes=True)
        native = solve(rules, engine=NATIVE, count_routes=True, budget=budget)
        assert (native.engine, native.moves, native.routes) == (NATIVE, plain.moves, plain.routes)
        assert plain.routes == (every_route(rules.state(), plain.length) if plain.solvable else 0)
        counts.add(plain.routes)
    assert len(counts) > 1


def test_routes_are_counted_by_symmetry_if_memory_runs_out(monkeypatch):
    routes, notes = route_count._RouteCounter.routes, []

    def greedy(count, length):
        count._program.budget.reserve(0 if count._program.has_symmetry else 1 << 60)
        return routes(count, length)

    monkeypatch.setattr(route_count._RouteCounter, "routes", greedy)
    for rules in (twins(seed, nodes=300) for seed in range(8)):
        with listening(notes.append):
            route = solve(rules, engine=NATIVE, count_routes=True)
        assert route.routes == (every_route(rules.state(), route.length) if route.solvable else 0)
    assert any("by symmetry" in text for text in notes)


def test_symmetry_spares_visits_in_a_search_for_a_route():
    rules = twins(5, goals=[3])
    folded, whole = (solve(r, engine=NATIVE) for r in (rules, evolve(rules, canonical=None)))
    assert folded.moves == whole.moves
    assert folded.visited < whole.visited


def test_a_canonical_form_that_ignores_the_goal_gives_no_wrong_route():
    notes = []
    for seed in range(20):
        rules = twins(seed, nodes=60, goals=[1 + seed % 2])
        plain = solve(rules, engine="breadth-first", count_routes=True)
        with listening(notes.append):
            native = solve(rules, engine=NATIVE, count_routes=True)
        assert (native.moves, native.routes) == (plain.moves, plain.routes)
    assert any("without symmetry" in text for text in notes)


@pytest.mark.parametrize("engine", ["breadth-first", NATIVE])
def test_routes_are_counted_beyond_64_bits(engine):
    links = [2 * node + 2 + twin for node in range(101) for twin in (0, 0, 1)]
    chain = rules_of([3] * 100 + [0], links, [0] * 100 + [3])
    assert solve(chain, engine=engine, count_routes=True).routes == 3**100
    assert solve(chain, engine=engine).routes is None


class Coins(NamedTuple):
    """Turn over any two of a ring of coins that are next to each other."""

    heads: tuple = (0,) * 8

    def moves(self):
        return range(8)

    def apply(self, move):
        return Coins(tuple(side ^ ((at - move) % 8 < 2) for at, side in enumerate(self.heads)))

    def solved(self):
        return all(self.heads)

    def canonical(self):
        return min(self.heads[at:] + self.heads[:at] for at in range(8))


def test_a_class_is_folded_as_by_the_plain_engine():
    how = {"up_to_symmetry": True, "budget": Budget(threads=3)}
    assert listing(Coins(), NATIVE, **how) == listing(Coins(), "breadth-first", **how)
    assert solve(Coins(), engine=NATIVE).moves == solve(Coins(), engine="breadth-first").moves


class Walk(NamedTuple):
    """From a corner of an endless grid."""

    x: int = 0
    y: int = 0

    def moves(self):
        return (0, 1), (1, 0), (0, -1), (-1, 0)

    def apply(self, move):
        return Walk(self.x + move[0], self.y + move[1])

    def solved(self):
        return self == (40, 40)

    def estimate(self):
        return abs(self.x - 40) + abs(self.y - 40)


@pytest.mark.parametrize("engine", ["astar", "native"])
def test_an_estimate_spares_the_count_all_states_that_are_off_every_route(engine):
    route = solve(Walk(), engine=engine, count_routes=True)
    assert route.routes == comb(80, 40)
    assert route.visited < 4 * 41 * 41


def test_cheapest_routes_are_counted_where_moves_have_costs():
    def ways(maze, left):
        if maze.solved() or left <= 0:
            return maze.solved() and left == 0
        return sum(ways(maze.apply(move), left - maze.cost(move)) for move in maze.moves())

    random = Random(1)
    for _ in range(40):
        links = [[(random.randrange(7), random.randint(1, 2)) for _ in "abc"] for _ in range(7)]
        route = solve(maze := Maze(links, exits={5, 6}), count_routes=True)
        assert route.routes == (ways(maze, route.cost) if route.solvable else 0)
    tenths = Maze([[(1, 0.1), (2, 0.3)], [(2, 0.2)], []], exits={2})
    assert solve(tenths, count_routes=True).routes == 2
    with pytest.raises(InputError, match="is free"):
        solve(Maze([[(0, 0), (1, 1)], []], exits={1}), count_routes=True)


@pytest.mark.parametrize(
    "canonical", [lambda _, s: str(s[1]), lambda _, s: hash(frozenset([s[1] >> 50]))]
)
def test_a_canonical_form_that_does_not_compile_stays_in_python(canonical):
    rules, notes = twins(1, nodes=50), []
    with listening(notes.append):
        result = enumerate_states(
            evolve(rules, canonical=canonical), engine="native", up_to_symmetry=True
        )
    assert result.layers == enumerate_states(rules, up_to_symmetry=True).layers
    assert result.engine == "breadth-first"
    assert "Carrying on in Python" in notes[-1]
