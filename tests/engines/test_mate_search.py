"""Mate search gives the values, distances and lines of retrograde analysis."""

from random import Random
from typing import NamedTuple

from statespace import GameSolver


def random_game(seed, size=40):
    random = Random(seed)
    links = [random.sample(range(size), random.choice([0, 1, 2, 2, 3])) for _ in range(size)]
    ends = [random.choice([-1, -1, 0, 1]) for _ in range(size)]

    class Token(NamedTuple):
        at: int

        def moves(self):
            return links[self.at]

        def apply(self, to):
            return Token(to)

        def score(self, to):
            return 0, False

        def payoff(self):
            return ends[self.at]

    Token._ends_by_mate = True
    return list(map(Token, range(size)))


def test_it_agrees_with_retrograde_analysis_on_random_graphs():
    mates = 0
    for seed in range(12):
        states = random_game(seed)
        whole, reused = GameSolver(states[0], engine="retrograde"), GameSolver(states[0])
        for state in states[:12]:
            wanted = whole.solve(state)
            for found in GameSolver(state).solve(state), reused.solve(state):
                assert (found.value, found.distance) == (wanted.value, wanted.distance)
                assert not found.value or found.line == wanted.line
                mates += found.engine == "mate-search" and (found.distance or 0) > 2
    assert mates > 10
