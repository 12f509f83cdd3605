"""A later phase of a game may be of a class that has only the methods that it needs."""

from typing import NamedTuple

import pytest

from statespace import solve


class Over(NamedTuple):
    payoff: int

    def moves(self):
        return []

    def apply(self, move):
        raise AssertionError


class Lost(NamedTuple):
    stones: int
    payoff = -1
    moves, apply = Over.moves, Over.apply


@pytest.mark.parametrize("end", [Over(-1), Lost(0)], ids=["a field", "a constant"])
def test_a_finished_game_has_its_payoff_without_a_score(end):
    class Nim(NamedTuple):
        stones: int

        def moves(self):
            return range(1, min(3, self.stones) + 1)

        def apply(self, take):
            return Nim(self.stones - take) if take < self.stones else end

        def score(self, take):
            return 0, False

    assert [solve(Nim(stones)).value for stones in (7, 8)] == [1, -1]


class Carrying(NamedTuple):
    """It is never a goal, so it has no `solved`."""

    at: int

    def moves(self):
        return ["drop"]

    def apply(self, move):
        return Walking(self.at + 1)


class Walking(NamedTuple):
    at: int

    def moves(self):
        return ["lift"]

    def apply(self, move):
        return Carrying(self.at)

    def solved(self):
        return self.at == 2


@pytest.mark.parametrize("engine", ["breadth-first", "astar", "idastar"])
def test_a_phase_without_solved_is_no_goal(engine):
    route = solve(Walking(0), engine=engine, count_routes=True)
    assert (route.cost, route.routes) == (4, 1)
