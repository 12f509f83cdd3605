"""Derived estimates never exceed the true distance, and pruning loses no cheapest route."""

from functools import cache
from itertools import pairwise, permutations
from math import inf
from random import Random
from zlib import crc32

import numpy as np
import pytest
from factored_puzzles import distances, pancakes, position, puzzle_of, random_puzzle, reversal

from statespace import Budget
from statespace.compiler.analysis.factored import Operator
from statespace.core import machine
from statespace.engines.support.routes import finish
from statespace.native.factored import databases, idastar
from statespace.native.factored.astar import TokenAStar
from statespace.native.factored.building import build
from statespace.native.factored.databases import (
    NO_WAY,
    GrowingDatabases,
    PatternDatabases,
)
from statespace.native.factored.idastar import TokenIdaStar
from statespace.native.factored.parity import ParityInvariant
from statespace.native.factored.patterns import partitioners
from statespace.native.factored.pruning import has_many_transpositions
from statespace.native.factored.schreier_sims import GoalOrbits
from statespace.native.factored.tokens import Tokens
from statespace.native.idastar import passes
from statespace.native.idastar.perimeter import Perimeter
from statespace.tables import HEADER

UNIT, SMALL, FREE, LARGE = (1,), (2, 4, 6), (0, 1, 2), (1, 30, 1000)


@cache
def solved_puzzle(seed, costs):
    puzzle = random_puzzle(seed, costs)
    return puzzle, distances(puzzle)


def first_estimates(puzzle, states):
    tokens = Tokens(puzzle)
    best = GrowingDatabases(tokens, Budget()).best
    return best.estimate(tokens.of_facts(puzzle.first_fact + np.array(states))) * tokens.unit


def cost_of(search):
    """The cost of the route, which is replayed, after checking the bounds on the way."""
    bounds = [0]
    path = finish(search, until=bounds.append)
    if path is None:
        return inf
    assert path[-1].solved()
    cost = sum(min(a.cost(m) for m in a.moves() if a.apply(m) == b) for a, b in pairwise(path))
    assert max(bounds) <= cost
    return cost


@pytest.fixture
def small_tables(monkeypatch):
    monkeypatch.setattr(databases, "TRIAL_BITS", 3)


@pytest.mark.parametrize("costs", [UNIT, SMALL, FREE, LARGE])
def test_no_way_to_make_tables_overestimates(costs):
    informed = 0
    for seed in range(18):
        puzzle, truth = solved_puzzle(seed, costs)
        tokens = Tokens(puzzle)
        states = tokens.of_facts(puzzle.first_fact + np.array(list(truth)))
        for partition in {way(limit) for way in partitioners(tokens) for limit in (1, 70, 600)}:
            tables = PatternDatabases(
                tokens, partition, *build(tokens, partition, Budget(threads=1))
            )
            estimates = tables.estimate(states)
            assert (estimates * tokens.unit <= list(truth.values())).all(), (seed, partition)
            assert estimates[estimates < NO_WAY].max(initial=0) <= tables.highest
            informed += estimates.any()
    assert informed > 100


@pytest.mark.parametrize("seed", range(6))
def test_a_table_of_all_tokens_is_exact(seed):
    puzzle, truth = solved_puzzle(seed, FREE)
    estimates = first_estimates(puzzle, list(truth))
    assert [inf if each >= NO_WAY else each for each in estimates] == list(truth.values())


@pytest.mark.parametrize("top_is_first", [True, False])
def test_pairs_of_neighbours_find_the_gap_bound(top_is_first):
    stacks = [Random(seed).sample(range(14), 14) for seed in range(20)]
    puzzle = pancakes(stacks[0], top_is_first)
    estimates = first_estimates(puzzle, stacks)
    for stack, estimate in zip(stacks, estimates, strict=True):
        on_plate = [*stack, 14] if top_is_first else [-1, *stack]
        assert estimate >= sum(abs(a - b) > 1 for a, b in pairwise(on_plate))


@pytest.mark.usefixtures("small_tables")
@pytest.mark.parametrize(("costs", "threads"), [(UNIT, 1), (UNIT, 3), (SMALL, 1)])
def test_idastar_loses_no_cheapest_route(costs, threads, monkeypatch):
    monkeypatch.setattr(Perimeter, "_would_repay", lambda self, _: self.radius < 4)
    monkeypatch.setattr(passes, "SOLO_VISITS", 0)
    monkeypatch.setattr(passes, "STATES_TO_SHARE", 2)
    for seed in range(18):
        puzzle, truth = solved_puzzle(seed, costs)
        engine = TokenIdaStar(Tokens(puzzle), Budget(threads=threads))
        solvable = sorted((values for values in truth if truth[values] < inf), key=truth.get)
        for values in solvable[:: -1 - len(solvable) // 8]:
            assert cost_of(engine.route(position(puzzle, values))) == truth[values], seed


@pytest.mark.usefixtures("small_tables")
@pytest.mark.parametrize("costs", [FREE, LARGE])
def test_astar_finds_the_cheapest_route_or_that_there_is_none(costs):
    for seed in range(12):
        puzzle, truth = solved_puzzle(seed, costs)
        engine = TokenAStar(Tokens(puzzle), Budget())
        for values in sorted(truth, key=truth.get)[:: -1 - len(truth) // 3]:
            assert cost_of(engine.route(position(puzzle, values))) == truth[values], seed


@pytest.mark.usefixtures("small_tables")
def test_more_operators_than_a_word_has_bits():
    orders = Random(0).sample(list(permutations(range(6))), 70)
    operators = [Operator(1, order, (tuple(range(6)),) * 6) for order in orders]
    puzzle = puzzle_of([6] * 6, operators, [[{v} for v in range(6)]], range(6))
    truth, engine = distances(puzzle), TokenIdaStar(Tokens(puzzle), Budget())
    for values in list(truth)[::24]:
        assert cost_of(engine.route(position(puzzle, values))) == truth[values]


def test_tables_show_that_a_start_is_unsolvable():
    swaps = [
        reversal(4, 4, first, first + 3) for first in (0, 1)
    ]  # each keeps to odd or even places
    puzzle = puzzle_of([4] * 4, swaps, [[{0}, {1}, {2}, {3}]], [1, 0, 2, 3])
    assert (
        cost_of(TokenIdaStar(Tokens(puzzle), Budget()).route(position(puzzle, puzzle.start))) == inf
    )


def test_transpositions_are_told_from_a_tree():
    assert has_many_transpositions(Tokens(pancakes(range(5))))
    assert not has_many_transpositions(Tokens(pancakes(range(12))))


def test_the_group_rules_out_just_the_starts_that_reach_no_goal():
    ruled_out = 0
    for seed in range(1, 40, 2):  # these have no preconditions
        puzzle, truth = solved_puzzle(seed, UNIT)
        tokens, random = Tokens(puzzle), Random(seed)
        orbits, in_one_goal = (
            GoalOrbits(tokens),
            all(len(each) == 1 for box in puzzle.goals for each in box),
        )
        is_exact = in_one_goal and len(set(tokens.places)) == len(tokens.places)
        for _ in range(200 * is_exact):
            state = np.array([random.choice(places) for places in tokens.places])
            if len(set(tokens.variable_of[state])) == len(state):
                values = puzzle.values_of(np.argsort(tokens.renumbered[:-1])[state])
                assert orbits.rule_out(state) == (values not in truth), seed
                ruled_out += values not in truth
        assert not orbits.rule_out(tokens.start)
    assert ruled_out > 10


def test_parity_rules_out_no_start_that_reaches_a_goal():
    for seed in range(18):
        puzzle, truth = solved_puzzle(seed, UNIT)
        tokens = Tokens(puzzle)
        parity, solvable = ParityInvariant(tokens), [v for v in truth if truth[v] < inf]
        assert not any(map(parity.rules_out, tokens.of_facts(puzzle.first_fact + solvable[:50])))


def test_idastar_ends_where_only_the_group_shows_that_there_is_no_route(monkeypatch):
    monkeypatch.setattr(idastar, "SUSPECT_VISITS", 1000)
    pairs = [reversal(8, 16, first, first + 2, turn=1) for first in range(7)]
    pairs += [reversal(8, 16, first, first + 3) for first in range(6)]
    goal = [{2 * v} for v in range(8)]
    puzzle = puzzle_of([16] * 8, pairs, [goal], [1, *range(2, 16, 2)])  # one is upside down
    engine = TokenIdaStar(Tokens(puzzle), Budget())
    assert cost_of(engine.route(position(puzzle, puzzle.start))) == inf


class TestGrowth:
    @pytest.fixture(autouse=True)
    def cache(self, monkeypatch, tmp_path, small_tables):
        GrowingDatabases(Tokens(pancakes(range(3))), Budget())  # loads the kernel
        monkeypatch.setattr(machine, "cache_folder", lambda: tmp_path)
        monkeypatch.setattr(databases, "LEAST_STORED", 1000)

    def grown(self, puzzle, work=inf):
        growing = GrowingDatabases(Tokens(puzzle), Budget())
        assert not growing.grow(1)
        assert growing.grow(work)
        return growing.best.lookups.values

    def test_stored_tables_are_loaded_and_serve_another_start(self, monkeypatch, tmp_path):
        values = self.grown(pancakes([2, 0, 4, 1, 3]))
        monkeypatch.setattr(GrowingDatabases, "_built", None)
        assert np.array_equal(self.grown(pancakes([4, 1, 3, 0, 2])), values)

    def test_another_goal_has_its_own_tables(self, tmp_path):
        puzzle = pancakes(range(5))
        other = puzzle_of(
            puzzle.sizes, puzzle.operators, [*puzzle.goals, [{1}, {3}, {0}, {4}, {2}]], range(5)
        )
        assert not np.array_equal(self.grown(puzzle), self.grown(other))
        assert len(list(tmp_path.rglob("*.table"))) == 2

    def test_a_damaged_table_is_built_again(self, tmp_path):
        values = self.grown(pancakes(range(5))).copy()
        [path] = tmp_path.rglob("*.table")
        path.write_bytes(path.read_bytes()[:-100] + bytes(100))
        assert np.array_equal(self.grown(pancakes(range(5))), values)

    def test_other_entries_come_with_another_version(self, tmp_path):
        """If this fails, raise `VERSION`, so that the tables in users' caches are not misread."""
        self.grown(pancakes([2, 0, 4, 1, 3]))
        [path] = tmp_path.rglob("*.table")
        entries = path.read_bytes()[HEADER:]
        assert (databases.VERSION, len(entries), crc32(entries)) == (1, 3136, 1397892440)

    def test_a_table_of_another_version_is_not_loaded(self, monkeypatch, tmp_path):
        self.grown(pancakes(range(5)))
        monkeypatch.setattr(databases, "VERSION", databases.VERSION + 1)
        self.grown(pancakes(range(5)))
        assert len(list(tmp_path.rglob("*.table"))) == 2

    def test_tables_stay_within_the_memory_limit(self, monkeypatch):
        monkeypatch.setattr(Budget, "room", lambda self: 30_000)
        assert 1000 < len(self.grown(pancakes(range(9)))) <= 10_000
