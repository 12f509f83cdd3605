"""Looking ahead in games that are too big to solve."""

from itertools import islice
from random import Random
from typing import NamedTuple

from statespace import Budget, solve
from statespace.core.model import Model
from statespace.engines.iterative_deepening import Guess, deepen
from statespace.solvers.game import anytime


class Tree(NamedTuple):
    """A random game tree, with points and extra turns."""

    seed: int
    height: int

    def moves(self):
        return range(3 if self.height else 0)

    def apply(self, move):
        return Tree(3 * self.seed + move + 1, self.height - 1)

    def score(self, move):
        random = Random(3 * self.seed + move)
        return random.randint(-2, 2), random.random() < 0.3

    def payoff(self):
        return self.seed % 5 - 2

    def evaluate(self):
        return self.seed % 7 / 4 - 1


class Bait(Tree):
    """Move 1 is always worth far more than the others."""

    def apply(self, move):
        return Bait(*super().apply(move))

    def score(self, move):
        return 100 * (move == 1), False


def move_value(state, move, depth):
    (points, again), child = state.score(move), state.apply(move)
    if not child.moves():
        rest = child.payoff()
    elif depth == 1:
        rest = child.evaluate()
    else:
        rest = max(move_value(child, reply, depth - 1) for reply in child.moves())
    return points + rest if again else points - rest


def test_each_depth_matches_a_search_without_pruning_and_the_last_is_exact():
    for seed in range(25):
        start = Tree(seed, 4)
        guesses = list(islice(deepen(Model.of(start), start, start.moves(), Budget()), 9))
        assert [guess.depth for guess in guesses] == [1, 2, 3, 4]
        for move, estimate, depth in guesses:
            values = [move_value(start, other, depth) for other in start.moves()]
            assert estimate == values[move] == max(values)
        assert guesses[-1].estimate == solve(start).value


def test_a_time_limit_gives_a_move_that_is_marked_as_a_guess():
    solution = solve(Bait(0, 200), budget=Budget(seconds=0.5))
    assert (solution.exact, solution.stopped.reason, solution.best_move) == (False, "time", 1)
    assert solution.estimate == move_value(Bait(0, 200), 1, solution.depth)


def test_a_game_solved_in_time_has_no_guess():
    solution = solve(Tree(0, 3), budget=Budget(seconds=60))
    assert (solution.exact, solution.estimate, solution.depth) == (True, None, None)


def test_a_finished_game_needs_no_time():
    assert solve(Tree(0, 0), budget=Budget(seconds=1e-9)).best_move is None


def test_a_generous_time_limit_is_not_spent_on_guessing(monkeypatch):
    def endless_guesses(model, start, moves, budget):
        while True:
            budget.tick()
            yield Guess(moves[0], 0, 1)

    monkeypatch.setattr(anytime, "FIRST_SECONDS", 0.001)
    monkeypatch.setattr(anytime, "deepen", endless_guesses)
    solution = solve(Tree(0, 7), engine="minimax", budget=Budget(seconds=3600))
    assert (solution.value, solution.stopped) == (solve(Tree(0, 7), engine="minimax").value, None)
