"""The fastest win and the slowest loss, in games of any kind."""

from random import Random

import pytest
from attrs import evolve, frozen
from duels import packed, random_duel
from mazes import WIDTH, Duel

from statespace import Budget, GameSolver, solve


def acyclic_duel(seed):
    random, size = Random(seed), 25

    def link(at):
        points = random.randint(-2, 2) * (seed % 2)
        return random.randrange(at + 1, min(size, at + 5)), points, random.random() < 0.3

    links = [[link(at) for _ in range(random.randint(at < 15, WIDTH))] for at in range(size - 1)]
    return Duel([*links, []], payoffs=[random.randint(-1, 2) for _ in range(size)])


@pytest.mark.parametrize("engine", ["auto", "minimax", "brute-force", "native-minimax"])
def test_a_search_by_depth_agrees_with_retrograde_analysis(engine):
    for seed in range(20 if engine in ("brute-force", "native-minimax") else 100):
        duel = acyclic_duel(seed)
        due = solve(duel, engine="retrograde", each_move=True)
        start = packed(duel) if engine.startswith("native") else duel
        found = solve(start, engine=engine, each_move=True, fastest=True)
        assert (found.value, found.distance) == (due.value, due.distance), seed
        assert found.move_distances == due.move_distances, seed
        if due.value:
            assert found.line == due.line and len(due.line) == due.distance, seed
            assert due.move_distances[due.best_move] == due.distance


@pytest.mark.parametrize("engine", ["auto", "minimax"])
def test_cycles_make_no_difference(engine):
    for seed in range(150):
        duel = random_duel(seed)
        due, found = solve(duel, engine="retrograde"), solve(duel, engine=engine, fastest=True)
        assert (found.value, found.distance) == (due.value, due.distance), seed


@frozen
class Boundless:
    """Counting on wins in the end too, and no engine could visit all the states."""

    number: int = 0

    def moves(self):
        return [] if self.number < 0 else [1, 2, -99]

    def apply(self, move):
        return evolve(self, number=-1 if move < 0 else 3 * self.number + move)

    def score(self, move):
        return 0, move > 0

    def payoff(self):
        return -1

    def bounds(self):
        return (-1, -1) if self.number < 0 else (1, 1)


def test_a_short_win_is_found_in_a_game_without_end():
    solution = solve(Boundless(), fastest=True, each_move=True, budget=Budget(seconds=20))
    assert (solution.distance, solution.best_move) == (1, -99)
    assert solution.move_distances == {1: 2, 2: 2, -99: 1}


def test_no_distance_is_claimed_unless_it_was_counted():
    duel = Duel([[(1, 0, False)], []], payoffs=[0, -1])
    assert GameSolver(duel, fastest=True).distance(duel) == 1
    assert GameSolver(duel).distance(duel) is None
    assert solve(duel, each_move=True).move_distances is None
