"""Expected values, against a direct solution in fractions."""

import runpy
from fractions import Fraction
from math import inf
from typing import NamedTuple

import dice
import pytest
from dice import Edge, Table, TableGame, TablePuzzle, random_table
from helpers import ROOT

from statespace import (
    Budget,
    GameSolver,
    InputError,
    PuzzleSolver,
    Rules,
    build_tablebase,
    listening,
    solve,
)

pig = runpy.run_path(str(ROOT / "docs/examples/pig.py"))["start"]
HALF = Fraction(1, 2)
ITERATIONS = "value-iteration", "native-value-iteration"


def start_for(engine, table, puzzle=False):
    if engine.startswith("native"):
        return dice.packed(table, puzzle=puzzle)
    return (TablePuzzle if puzzle else TableGame)(table)


def policy(solver, start, table):
    """The solver's move in each state that can be reached, by its place among the moves."""
    plays, queue = [0] * len(table.edges), [(0, start)]
    for at, state in queue:
        moves = list(state.moves())
        if (best := solver.best(state)) is not None:
            plays[at] = moves.index(best)
        for move, edge in zip(moves, table.edges[at], strict=True):
            if edge.odds != 0 and edge.child not in dict(queue):
                queue.append((edge.child, state.apply(move)))
    return plays


def test_exact_odds_without_cycles_give_the_exact_fraction():
    for seed in range(100):
        table = random_table(seed, cycles=False, scores=True)
        solution = solve(TableGame(table))
        assert solution.engine == "expectiminimax" and not isinstance(solution.value, float)
        assert solution.lower == solution.upper == dice.reference_value(table)


def test_float_odds_without_cycles_give_sound_bounds():
    for seed in range(100):
        table = random_table(seed, cycles=False, scores=True)
        solution = solve(dice.packed(table), engine="expectiminimax")
        assert solution.lower <= dice.reference_value(table) <= solution.upper
        assert solution.exact


@pytest.mark.parametrize("scores", [False, True])
def test_games_with_cycles_get_sound_bounds_and_moves_that_secure_them(scores):
    refused = 0
    for seed in range(60):
        table = random_table(seed, cycles=True, scores=scores)
        try:
            value = dice.reference_value(table)
        except dice.ScoresForEver:
            value, refused = None, refused + 1
        for engine in ITERATIONS:
            solver = GameSolver(start := start_for(engine, table), engine=engine)
            if value is None:
                with pytest.raises(InputError, match="a cycle scores points"):
                    solver.solve(start)
                continue
            solution = solver.solve(start)
            assert solution.lower <= value <= solution.upper <= solution.lower + 1e-9, seed
            plays = policy(solver, start, table)
            assert dice.secured(table, plays) == value, seed
            if solution.win_chance is not None:
                wins = dice.outcome(table, (plays, plays), payoff=lambda margin: margin > 0)
                assert solution.win_chance == pytest.approx(wins, abs=1e-9)
    assert bool(refused) == scores and refused < 30


@pytest.mark.parametrize("engine", ["auto", *ITERATIONS])
def test_puzzles_get_the_least_expected_cost_and_moves_that_get_there(engine):
    for seed in range(80):
        table = random_table(seed, cycles=seed % 4, scores=True, puzzle=True)
        solver = PuzzleSolver(start := start_for(engine, table, True), engine=engine)
        route, cost = solver.solve(start), dice.reference_cost(table)
        assert route.solvable == (cost < inf), seed
        if route.solvable:
            assert route.lower <= cost <= route.upper <= route.lower + 1e-9, seed
            assert route.optimal and route.cost == pytest.approx(cost, abs=1e-9)
            assert dice.outcome(table, [policy(solver, start, table)], puzzle=True) == cost, seed


@pytest.mark.parametrize("engine", ITERATIONS)
def test_a_gamble_that_looks_good_at_first_does_not_linger_in_a_loop(engine):
    wait_or_gamble = Edge(0, 0, True, None), Edge(1, 0, True, None)
    gamble = Edge(3, 0, True, HALF), Edge(2, 0, True, HALF)
    late_loss = Edge(4, 0, True, HALF), Edge(0, 0, True, HALF)
    table = Table((wait_or_gamble, gamble, late_loss, (), ()), (0, 0, 0, 1, -9))
    solution = solve(start_for(engine, table), engine=engine)
    assert (solution.value, solution.best_move, solution.win_chance) == (0, 0, None)


def test_a_cheap_cycle_does_not_crawl_up_to_a_dear_exit():
    table = Table(((Edge(0, 1, True, None), Edge(1, 10**12, True, None)), ()), (0, 1))
    assert solve(TablePuzzle(table), budget=Budget(seconds=60)).cost == 10**12


class Hop(NamedTuple):
    """Choose a die, for a price of 1, and hop as far as it shows. Only 3 exactly will do."""

    at: int = 0
    die: int = 0

    def moves(self):
        return range(1, self.die + 1) if self.die else [2, 4]

    def odds(self):
        return [1 / self.die] * self.die if self.die else None

    def apply(self, move):
        return Hop((self.at + move) % 4) if self.die else Hop(self.at, move)

    def cost(self, move):
        return 0 if self.die else 1

    def solved(self):
        return self.at == 3


def test_a_puzzle_keeps_its_odds_when_its_class_is_compiled(tmp_path):
    """With the large die first, x0 = 1 + (x0 + x1 + x2) / 4, x1 = 1 + x2 / 2, x2 = 1 + x0 / 2."""
    build_tablebase(Hop(), table := tmp_path / "table", engine="native")
    for how in {"engine": "native"}, {"engine": "value-iteration"}, {"tablebase": table}:
        assert solve(Hop(), **how).cost == pytest.approx(26 / 9)


def test_packed_rules_that_lack_the_odds_are_not_used():
    class Packed(Hop):
        def packed(self):
            rules = {"moves": lambda data, state, out: 0, "apply": lambda data, state, move: state}
            return Rules(start=(0,), max_moves=1, **rules)

    with listening((notes := []).append):
        assert solve(Packed(), engine="native").cost == pytest.approx(26 / 9)
    assert "odds, which only the State has" in notes[0]


def test_pig():
    solution = solve(pig(goal=10), engine="value-iteration", each_move=True)
    assert solution.win_chance == pytest.approx(0.7094243226, abs=1e-9)
    assert solution.move_values == {"roll": pytest.approx(solution.value)}
    assert (solution.best_move, solution.line) == ("roll", None)
    assert GameSolver(pig(goal=10)).best(pig(goal=10).apply("roll")) is None


def test_a_stopped_search_claims_no_value():
    solution = solve(pig(), engine="value-iteration", budget=Budget(seconds=0.05))
    assert solution.stopped.reason == "time"
    assert (solution.value, solution.best_move, solution.win_chance) == (None, None, None)


@pytest.mark.parametrize("engine", ["minimax", "retrograde", "native-minimax", "astar", "quick"])
def test_no_deterministic_engine_answers(engine):
    for kind in TableGame, TablePuzzle:
        with pytest.raises(InputError, match="with odds; choose from auto"):
            solve(kind(random_table(0, cycles=False, puzzle=True)), engine=engine)


def countdown(odds, left=3):
    class Count(NamedTuple):
        left: int

        def moves(self):
            return [1, 2][: self.left]

        def apply(self, move):
            return Count(self.left - move)

        def score(self, move):
            return 0, False

        def payoff(self):
            return -1

    Count.odds = odds
    return Count(left)


@pytest.mark.parametrize(
    ("odds", "fault"),
    [
        ([0.5, 0.4], "sum to 0.9, not to 1"),
        ([HALF, Fraction(1, 3)], "sum to 5/6, not to 1"),
        ([1, 1], "sum to 2, not to 1"),
        ([1.5, -0.5], "include -0.5"),
        ([float("nan"), 1], "include nan"),
        ([1.0], "number 1, but its moves number 2"),
        ({1: 0.5, 2: 0.5}, "must be a list"),
        (0.5, "must be a list"),
    ],
)
def test_bad_odds_are_refused_with_the_state(odds, fault):
    start = countdown(lambda self: odds if self.left == 2 else None)
    for engine in "auto", "value-iteration", "mcts":
        with pytest.raises(InputError, match=rf"odds in the state Count\(left=2\) .*{fault}"):
            solve(start, engine=engine)


def test_compiled_engines_refuse_bad_odds_too():
    bad = Edge(2, 0, True, HALF), Edge(2, 0, True, HALF / 2)
    table = Table(((Edge(1, 0, True, None),), bad, ()), (0, 0, 1))
    for engine in "native", "native-mcts":
        with pytest.raises(InputError, match=r"odds in the state 1 sum to 0\.75"):
            solve(dice.packed(table), engine=engine)


@pytest.mark.parametrize("member", [lambda self, player: 3, property(lambda self: [1]), (3, 1)])
def test_a_member_named_odds_that_is_no_such_method_is_left_alone(member):
    with listening(lambda _: None):
        solution = solve(countdown(member))
    assert (solution.value, solution.engine, len(solution.line)) == (-1, "minimax", 2)


@pytest.mark.parametrize("method", [lambda self: self.left % 2, lambda self: "long"])
def test_a_method_named_odds_must_give_odds(method):
    with pytest.raises(InputError, match="must be a list with a number for each move"):
        solve(countdown(method))


def test_a_phase_with_odds_is_not_taken_for_a_choice():
    class Toss(NamedTuple):
        def moves(self):
            return ["heads", "tails"]

        def odds(self):
            return [HALF, HALF]

        def apply(self, move):
            return Call(False)

        def score(self, move):
            return move == "heads", True

    class Call(NamedTuple):
        may_toss: bool

        def moves(self):
            return ["toss"] * self.may_toss

        def apply(self, move):
            return Toss()

        def score(self, move):
            return 0, True

    with pytest.raises(InputError, match=r"Toss has odds, so Call needs"):
        solve(Call(True))
    Call.odds = lambda self: None
    assert solve(Call(True)).value == HALF
