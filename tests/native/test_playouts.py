"""A playout takes all children at once where the rules make them anyway, and plays the same."""

import runpy

import dice
from attrs import evolve
from dice import random_table
from helpers import ROOT

from statespace import Budget, solve
from statespace.core.model import Model
from statespace.core.origin import Origin
from statespace.solvers.plan.rows import Task


def test_a_playout_is_the_same_with_all_children_at_once():
    def sampled(rules, seed):
        solution = solve(rules, engine="native-mcts", seed=seed, simulations=30)
        return solution.estimate, solution.best_move, solution.visited

    for seed in range(20):
        rules = dice.packed(random_table(seed, cycles=False, scores=True, chance=seed % 2)).rules
        at_once = evolve(rules, origin=Origin(has_flat_children=True))
        assert sampled(at_once, seed) == sampled(rules, seed)


def test_a_flat_class_says_that_it_makes_all_children_anyway():
    start = runpy.run_path(str(ROOT / "docs/examples/tic_tac_toe.py"))["start"]()
    assert Task(Model.of(start), Budget()).rules().origin.has_flat_children
