"""Mate search gives the values, distances and lines of retrograde analysis, or sound bounds."""

from itertools import product
from random import Random
from typing import NamedTuple

import pytest
from attrs import evolve, frozen
from duels import random_duel
from mazes import Duel, packed_duel

from statespace import Budget, GameSolver, Stopped, listening, solve
from statespace.core.model import Model
from statespace.engines.mate_search import MOVER, OPPONENT, Claim, MateSearch
from statespace.solvers.game.mtdf import MTDf


@frozen
class WonOrLost(Duel):
    def bounds(self):
        return -1, 1


def plain_duel(seed, size=40):
    random = Random(seed)
    links = [
        [(to, 0, random.random() < 0.2) for to in random.sample(range(size), count)]
        for count in random.choices([0, 1, 2, 2, 3], k=size)
    ]
    return WonOrLost(links, payoffs=random.choices([-1, -1, 0, 1], k=size))


def packed(duel, limit):
    """The limit is the payoff of one more state, so that all games share their machine code."""
    duel = evolve(duel, links=[*duel.links, []], payoffs=[*duel.payoffs, limit])
    return evolve(packed_duel(duel), bounds=bounds)


def bounds(tables, state):
    limit = tables.ends[len(tables.ends) - 1]
    return -limit, limit


def by_definition(duel, side, margin, depth):
    if not duel.moves():
        return side * duel.payoff() >= margin
    rest = (
        by_definition(
            evolve(duel, at=to), side if again else -side, margin - side * gain, depth - 1
        )
        for to, gain, again in duel.links[duel.at]
    )
    return depth > 0 and (any if side == MOVER else all)(rest)


@pytest.mark.parametrize("is_native", [False, True])
def test_a_table_that_has_met_repetitions_answers_by_the_definition(is_native):
    from statespace.native.mate_search import NativeMateSearch

    answers = []
    for seed in range(25):
        duel = random_duel(seed)
        rules = packed(duel, 99).state().packed()
        engine = (
            NativeMateSearch(rules, Budget()) if is_native else MateSearch(Model.of(duel), Budget())
        )
        questions = list(product(range(len(duel.links)), (MOVER, OPPONENT), (-1, 1, 2), range(6)))
        for at, side, margin, depth in Random(seed).sample(questions, 60):
            state = rules.unpack((at,)) if is_native else evolve(duel, at=at)
            answers.append(engine.proves(state, Claim(side, margin), depth))
            assert answers[-1] == by_definition(evolve(duel, at=at), side, margin, depth), seed
    assert 100 < sum(answers) < len(answers) - 100


@pytest.mark.parametrize("engine", ["mate-search", "native-mate-search"])
def test_it_agrees_with_retrograde_analysis_where_one_wins_or_loses(engine):
    mates = 0
    for seed, at in product(range(12 if engine == "mate-search" else 4), range(10)):
        duel = evolve(plain_duel(seed), at=at)
        wanted = solve(duel, engine="retrograde", each_move=True)
        if wanted.value:
            start = duel if engine == "mate-search" else packed(duel, 1)
            found = solve(start, engine=engine)
            assert (found.value, found.distance) == (wanted.value, wanted.distance), seed
            assert found.line == wanted.line, seed
            mates += found.engine == engine and found.distance > 2
    assert mates > 3


def test_a_solver_that_is_asked_again_agrees_too():
    for seed in range(12):
        first = plain_duel(seed)
        whole, reused = (GameSolver(first, engine=name) for name in ("retrograde", "mate-search"))
        for state in (evolve(first, at=at) for at in range(12)):
            wanted, found = (each.solve(state, each_move=True) for each in (whole, reused))
            assert (found.value, found.move_values) == (wanted.value, wanted.move_values)
            assert not wanted.value or found.move_distances == wanted.move_distances


@pytest.mark.parametrize("fastest", [False, True])
def test_points_and_payoffs_of_any_size_give_the_value_and_a_best_line(fastest):
    by_mate = 0
    for seed in range(50):
        duel = random_duel(seed, with_points=seed % 2)
        truth = GameSolver(duel, engine="retrograde")
        found, state = solve(duel, engine="mate-search", fastest=fastest), duel
        assert found.value == truth.value(duel), seed
        assert found.distance in [truth.distance(duel)] + [None] * (not fastest), seed
        for step in found.line:
            assert truth.move_value(state, step.move) == truth.value(state), seed
            state = state.apply(step.move)
        assert found.endless == bool(state.moves())
        by_mate += found.engine == "mate-search"
    assert fastest or by_mate > 7  # without bounds, no proof is known to be the fastest


class Plain(NamedTuple):
    """An endless walk, with a way out that takes three moves. The loser has no choice on it."""

    x: int = 0
    y: int = 0
    way_out: int = 0
    prize: int = 1

    def moves(self):
        if self.way_out:
            return ["out"] * (self.way_out < 3)
        return ["east", "north"] + ["out"] * (self.x == self.y == 0)

    def apply(self, move):
        return self._replace(
            x=self.x + (move == "east"),
            y=self.y + (move == "north"),
            way_out=self.way_out + (move == "out"),
        )

    def score(self, move):
        return 0, False

    def payoff(self):
        return -self.prize


class BoundedPlain(Plain):
    def bounds(self):
        return -self.prize, self.prize


@pytest.mark.parametrize("prize", [1, 1000])
def test_a_short_win_beside_an_endless_space_is_found(prize):
    solution = solve(BoundedPlain(prize=prize), budget=Budget(seconds=60))
    assert (solution.value, solution.distance, solution.assumes) == (prize, 3, ("bounds",))
    assert [step.move for step in solution.line] == ["out"] * 3


def test_constant_payoffs_make_such_a_win_exact_without_a_promise():
    class Walk(NamedTuple):
        at: int

        def moves(self):
            return [] if self.at < 0 else [1, 2] + [-1] * (self.at == 0)

        def apply(self, step):
            return Walk(self.at + step)

        def score(self, step):
            return 0, False

        def payoff(self):
            return -1

    solution = solve(Walk(0), engine="mate-search", budget=Budget(seconds=20))
    assert (solution.value, solution.distance, solution.assumes) == (1, 1, ())


def test_without_bounds_such_a_win_is_only_a_lower_bound():
    def stop_when_deep(budget):
        if budget.task.startswith("Looking for a win within 6"):
            raise Stopped("time", "that is enough")

    budget = Budget(seconds=60, progress=stop_when_deep)
    solution = solve(Plain(prize=1000), engine="mate-search", budget=budget)
    assert (solution.lower, solution.upper, solution.best_move) == (1000, None, "out")
    assert solution.stopped and solution.assumes == ()


def test_bounds_that_hide_a_greater_win_are_dropped():
    duel = WonOrLost([[(1, 0, False), (2, 0, False)], [], []], payoffs=[0, -1, -5])
    with listening((notes := []).append):
        assert solve(duel, engine="mate-search").value == 5
    assert "bounds is broken" in notes[0]


def test_the_mate_search_goes_on_alone_if_the_other_engine_runs_out_of_memory(monkeypatch):
    def fill_memory(values, state):
        values.count_distances()
        raise Stopped("memory", "the memory is full")

    monkeypatch.setattr(MTDf, "value", fill_memory)
    assert GameSolver(BoundedPlain()).value(BoundedPlain()) == 1
    ring = Duel([[(1, 0, False)], [(0, 0, False)]], payoffs=[0, 0])
    assert solve(ring).stopped.reason == "memory"
