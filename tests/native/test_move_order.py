"""A learnt order of moves saves visits, and changes no value and no line."""

import runpy
from functools import partial
from random import Random

import pytest
from helpers import ROOT
from random_games import WIDTH, Table, apply, flat, moves, payoff, score

import statespace
from statespace import Budget, Rules
from statespace.core.errors import Cycle
from statespace.core.model import Model
from statespace.native.minimax import NativeMinimax, engine
from statespace.native.minimax.ordering import by_evaluation, by_policy
from statespace.native.minimax.ordering.lookahead import new_lookahead
from statespace.native.minimax.stack import LOOKED_AHEAD
from statespace.solvers.plan.rows import Task

domineering = runpy.run_path(ROOT / "benchmarks/classes/domineering.py")["start"]
kalah = runpy.run_path(ROOT / "docs/examples/kalah.py")["start"]

LEARNING = {
    "by change": (by_policy, partial(by_policy.new_policy, (0,), True, 0)),
    "by label": (by_policy, partial(by_policy.new_policy, (0,), False, 0)),
    "by evaluation": (by_evaluation, partial(new_lookahead, (0,), WIDTH)),
}


def long_game(seed, scale, size=6000):
    """A game without cycles that takes thousands of visits, with extra turns and sudden ends."""
    random = Random(seed)

    def onward(node):
        count = WIDTH if node < 500 else random.choice([0, 1, *[3, WIDTH] * 6])
        return [to for _ in range(count) if (to := node + random.randint(1, 200)) < size]

    targets = [onward(node) for node in range(size)]
    points = [[random.randint(0, scale) for _ in row] for row in targets]
    agains = [[random.random() < 0.2 for _ in row] for row in targets]
    ends = [random.randint(-scale - 1, scale + 1) for _ in targets]
    table = Table([*map(len, targets)], flat(targets), flat(points), flat(agains), ends, 0)
    rules = {"moves": moves, "apply": apply, "score": score, "payoff": payoff}
    return Rules(data=table, start=(0,), max_moves=WIDTH, **rules)


def oracle_for(state, threads=1):
    budget = Budget(threads=threads)
    return NativeMinimax(Task(Model.of(state), budget).rules(), budget), budget


@pytest.mark.parametrize(("seed", "scale"), [(0, 0), (1, 3), (2, 1 << 40)])
def test_values_and_lines_are_those_of_the_plain_engine(seed, scale, monkeypatch):
    monkeypatch.setattr(engine, "UNORDERED_VISITS", 0)
    monkeypatch.setattr(engine, "SOLO_VISITS", 50)
    game = long_game(seed, scale)
    plain = statespace.solve(game, engine="minimax")
    for learning in LEARNING.values():
        monkeypatch.setattr(engine, "learning_for", lambda *_, learning=learning: learning)
        for threads in 1, 3:
            found = statespace.solve(game, engine="native", budget=Budget(threads=threads))
            assert (found.value, found.line) == (plain.value, plain.line)


@pytest.mark.parametrize("name", LEARNING)
def test_those_games_are_long_enough_for_reviews(name, monkeypatch):
    monkeypatch.setattr(engine, "UNORDERED_VISITS", 0)
    monkeypatch.setattr(engine, "learning_for", lambda *_: LEARNING[name])
    state = long_game(1, 3).state()
    oracle, _ = oracle_for(state)
    oracle.probe(state, statespace.solve(state, engine="minimax", line=False).value)
    assert oracle._driver.total(LOOKED_AHEAD) > 0


def test_a_search_that_is_known_to_be_long_needs_only_the_kernel_that_learns(monkeypatch):
    orderings, search_with = [], engine.kernel.search_with
    monkeypatch.setattr(
        engine.kernel, "search_with", lambda o: orderings.append(o) or search_with(o)
    )
    state, budget = long_game(1, 3).state(), Budget()
    value = statespace.solve(state, engine="minimax", line=False).value
    oracle = NativeMinimax(Task(Model.of(state), budget).rules(), budget, is_long=True)
    assert oracle.probe(state, value).lower == oracle.probe(state, value + 1).upper == value
    assert len(orderings) == 1 and orderings != [engine.by_rank]


@pytest.mark.parametrize("name", LEARNING)
def test_a_cycle_is_still_noticed(name, monkeypatch):
    monkeypatch.setattr(engine, "UNORDERED_VISITS", 0)
    monkeypatch.setattr(engine, "SOLO_VISITS", 5)
    monkeypatch.setattr(engine, "learning_for", lambda *_: LEARNING[name])
    game = long_game(1, 3)
    for node, count in enumerate(game.data.counts):
        if count == 0:  # now no game ends
            game.data.counts[node], game.data.targets[WIDTH * node] = 1, 0
    oracle, _ = oracle_for(state := game.state())
    with pytest.raises(Cycle):
        oracle.probe(state, 0)


def test_a_policy_proves_a_win_in_few_visits_and_the_code_shows_that_none_is_greater():
    oracle, budget = oracle_for(board := domineering(6))
    assert oracle.probe(board, 0) == (1, 1)
    assert oracle._ordering is by_policy
    assert budget.visited < 600_000


def test_an_evaluation_guesses_the_margin_and_proves_it_in_few_visits(monkeypatch):
    monkeypatch.setattr(engine, "VISITS_FOR_A_GUESS", 200_000)
    oracle, budget = oracle_for(board := kalah(6, 3))
    assert 0 <= oracle.guess(board, 1) <= 5
    assert oracle.guess(board, 40) == oracle.guess(board, 1)
    assert (oracle.probe(board, 2).lower, oracle.probe(board, 3).upper) == (2, 2)
    assert oracle._ordering is by_evaluation
    assert budget.visited < 4_000_000
