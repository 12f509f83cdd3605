"""Monte Carlo tree search: what it proves is true, and it plays well."""

import runpy
from functools import cache
from random import Random
from typing import NamedTuple

import dice
import pytest
from dice import Edge, Table, TableGame, random_table
from helpers import ROOT

from statespace import Budget, GameSolver, InputError, solve
from statespace.core import machine
from statespace.core.model import Model
from statespace.engines.monte_carlo import MonteCarlo


@cache
def example(name):
    return runpy.run_path(str(ROOT / f"docs/examples/{name}.py"))["start"]


def margin_against_random(solver, state, seat, random):
    player = 0
    while moves := list(state.moves()):
        move = solver.best(state) if player == seat else random.choice(moves)
        state, player = state.apply(move), player ^ (not state.score(move)[1])
    return state.payoff() * (1 if player == seat else -1)


@pytest.mark.parametrize("engine", ["mcts", "native-mcts"])
@pytest.mark.parametrize("chance", [False, True])
def test_small_games_are_proved(engine, chance):
    for seed in range(60):
        table = random_table(seed, cycles=False, scores=True, chance=chance)
        start = TableGame(table) if engine == "mcts" else dice.packed(table)
        solution = solve(start, engine=engine, seed=seed, each_move=True)
        value = dice.reference_value(table)
        assert solution.engine == engine and solution.exact and not solution.stopped
        assert solution.lower <= value <= solution.upper
        if solution.best_move is not None:
            assert GameSolver(start).move_value(start, solution.best_move) == pytest.approx(value)


def test_with_cycles_only_true_bounds_are_claimed():
    unproved = 0
    for seed in range(60):
        table = random_table(seed, cycles=True)
        solution = solve(dice.packed(table), engine="native-mcts", simulations=300)
        value = dice.reference_value(table)
        assert solution.lower is None or solution.lower <= value
        assert solution.upper is None or solution.upper >= value
        assert solution.exact != bool(solution.stopped)
        unproved += not solution.exact
    assert unproved


def test_plain_search_takes_endless_play_over_a_loss():
    start = TableGame(Table(((Edge(1, 0, True, None), Edge(0, 0, False, None)), ()), (0, -1)))
    engine = MonteCarlo(Model.of(start), Budget())
    engine.search(start, 20, seed=0)
    give_up, go_on = (engine.statistics().tallies[move] for move in (0, 1))
    assert (give_up.lower, give_up.upper) == (-1, -1) and go_on.lower <= 0 <= go_on.upper
    assert go_on.visits > give_up.visits


def test_an_unproved_answer_is_not_called_exact():
    solution = solve(example("connect_four")(), engine="native-mcts", simulations=1000)
    assert (solution.exact, solution.value, solution.simulations) == (False, None, 1000)
    assert solution.stopped.reason == "size" and solution.best_move is not None


def test_a_seed_fixes_the_result_on_several_threads():
    def estimate(seed):
        start, budget = example("connect_four")(), Budget(threads=3)
        solution = solve(start, engine="mcts", budget=budget, seed=seed, simulations=40_000)
        assert solution.simulations == 40_000
        return solution.estimate, solution.best_move, solution.visited

    assert estimate(1) == estimate(1) != estimate(2)


def test_a_full_tree_stops_growing_and_the_search_goes_on():
    start = example("connect_four")()
    solve(start, engine="native-mcts", simulations=1)
    budget = Budget(memory=machine.memory_used() + (24 << 20))
    solution = solve(start, engine="native-mcts", budget=budget, simulations=300_000)
    assert (solution.stopped.reason, solution.simulations) == ("size", 300_000)


def test_a_time_limit_still_gives_a_move():
    solution = solve(example("connect_four")(), engine="native-mcts", budget=Budget(seconds=0.2))
    assert solution.stopped.reason == "time" and solution.best_move is not None


def test_it_wins_connect_four_against_random_play():
    start, random = example("connect_four")().state(), Random(0)
    solver = GameSolver(start, engine="native-mcts", simulations=500)
    margins = [margin_against_random(solver, start, game % 2, random) for game in range(100)]
    assert sum(margin > 0 for margin in margins) >= 95


def test_it_never_loses_tic_tac_toe_to_any_opponent():
    start = example("tic_tac_toe")()
    solver = GameSolver(start, engine="mcts", simulations=5000)

    @cache
    def worst(state, is_mine):
        if not (moves := state.moves()):
            return state.payoff() * (1 if is_mine else -1)
        moves = [solver.best(state)] if is_mine else moves
        return min(worst(state.apply(move), not is_mine) for move in moves)

    assert worst(start, True) == worst(start, False) == 0


def test_a_sure_win_is_proved_in_a_game_with_dice():
    start = example("pig")(goal=30)._replace(at_stake=30)
    solution = solve(start, engine="mcts", simulations=50)
    assert solution.value == pytest.approx(1) and solution.best_move == "hold"


def test_bad_arguments_are_refused():
    with pytest.raises(InputError, match="from 1 up"):
        solve(example("hex")(), engine="mcts", simulations=0)


class Toss(NamedTuple):
    """Worth a half, which its bounds say without being whole numbers."""

    stage: int

    def moves(self):
        return [[1], [2, 3], [], []][self.stage]

    def odds(self):
        return [0.75, 0.25] if self.stage == 1 else None

    def apply(self, stage):
        return Toss(stage)

    def score(self, stage):
        return 0, True

    def payoff(self):
        return 1 if self.stage == 2 else -1

    def bounds(self):
        return (-0.75, 0.75) if self.stage < 2 else (-1.0, 1.0)


@pytest.mark.parametrize("engine", ["mcts", "native-mcts"])
def test_bounds_between_whole_numbers_are_not_rounded_inwards(engine):
    assert solve(Toss(0), engine=engine).value == pytest.approx(0.5)
