"""Games and puzzles in which play goes round so often that sweeps alone would never end."""

from fractions import Fraction
from math import inf
from random import Random
from typing import NamedTuple

import dice
import pytest
from dice import Edge, Table, TableGame, TablePuzzle, random_table

from statespace import Budget, GameSolver, PuzzleSolver, Stopped, solve
from statespace.engines import interval_iteration

ENGINES = "value-iteration", "native-value-iteration"


def start_for(engine, table, puzzle):
    if engine.startswith("native"):
        return dice.packed(table, puzzle=puzzle)
    return (TablePuzzle if puzzle else TableGame)(table)


def run_of_heads(length, heads):
    rows = [(Edge(0, 1, True, 1 - heads), Edge(at + 1, 1, True, heads)) for at in range(length)]
    return Table((*rows, ()), (0,) * length + (1,))


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(("length", "sides"), [(25, 2), (30, 3), (90, 2)])
def test_a_long_run_of_heads(engine, length, sides):
    route = solve(start_for(engine, run_of_heads(length, Fraction(1, sides)), True), engine=engine)
    tosses = sum(sides**power for power in range(1, length + 1))
    assert route.optimal and route.lower <= tosses <= route.upper


def with_rare_outcomes(table, seed):
    """Most rolls go one way all but once in a billion times."""
    random, rows = Random(seed), []
    for row in table.edges:
        if row and row[0].odds is not None:
            weights = [
                edge.odds * (10**9 if edge.child < 5 and random.random() < 0.8 else 1)
                for edge in row
            ]
            row = tuple(
                e._replace(odds=w / sum(weights)) for e, w in zip(row, weights, strict=True)
            )
        rows.append(row)
    return table._replace(edges=tuple(rows))


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("puzzle", [False, True])
def test_rare_outcomes_give_the_value_of_the_best_pair_of_strategies(engine, puzzle, monkeypatch):
    solved, solve_directly = [], interval_iteration.solve_directly

    def counting(*arguments):
        solved.append(solve_directly(*arguments))
        return solved[-1]

    monkeypatch.setattr(interval_iteration, "solve_directly", counting)
    for seed in range(42):
        table = random_table(seed, cycles=True, scores=puzzle or seed % 2, puzzle=puzzle)
        table = with_rare_outcomes(table, seed)
        try:
            value = (dice.reference_cost if puzzle else dice.reference_value)(table)
        except dice.ScoresForEver:
            continue
        start = start_for(engine, table, puzzle)
        solver = (PuzzleSolver if puzzle else GameSolver)(
            start, engine=engine, budget=Budget(seconds=20)
        )
        answer = solver.solve(start)
        if value == inf:
            assert answer.solvable is False, seed
            continue
        assert answer.lower <= value <= answer.upper, seed
        if answer.stopped:  # a billion gains and losses cancel, and the odds are only floats
            assert not puzzle and seed % 2 and answer.upper - answer.lower < 1e-5, seed
            continue
        plays = best_moves(solver, start, table)
        secured = (
            dice.outcome(table, [plays], puzzle=True) if puzzle else dice.secured(table, plays)
        )
        assert float(secured) == pytest.approx(float(value), rel=1e-9, abs=1e-9), seed
    assert sum(solved) >= 3 and all(solved)


def best_moves(solver, start, table):
    plays, states = [0] * len(table.edges), {0: start}
    for at in (queue := [0]):
        moves = list(states[at].moves())
        if (best := solver.best(states[at])) is not None:
            plays[at] = moves.index(best)
        for move, edge in zip(moves, table.edges[at], strict=True):
            if edge.odds != 0 and edge.child not in states:
                states[edge.child] = states[at].apply(move)
                queue.append(edge.child)
    return plays


class Ruin(NamedTuple):
    """A fair walk until one of two walls. It begins with a step that is on no cycle."""

    at: int = -1

    def moves(self):
        return [61] if self.at < 0 else [-1, 1] if 0 < self.at < 200 else []

    def odds(self):
        return None if self.at < 0 else [0.5, 0.5]

    def apply(self, step):
        return type(self)(self.at + step)


class RuinPuzzle(Ruin):
    def solved(self):
        return self.at in (0, 200)


class RuinGame(Ruin):
    def score(self, step):
        return 0, True

    def payoff(self):
        return 1 if self.at else -1


@pytest.mark.parametrize(("start", "value"), [(RuinPuzzle(), 1 + 60 * 140), (RuinGame(), -0.4)])
def test_a_stopped_iteration_gives_bounds_and_can_go_on(start, value, monkeypatch):
    def stop(*arguments):
        raise Stopped("time", "the time is up")

    solver = (GameSolver if value < 0 else PuzzleSolver)(start, engine="value-iteration")
    with monkeypatch.context() as patch:
        patch.setattr(interval_iteration, "solve_directly", stop)
        early = solver.solve(start)
    assert early.stopped and (-1.001 if value < 0 else 100) < early.lower < value
    assert value < early.upper <= 1.001 if value < 0 else early.upper is None or value < early.upper
    late = solver.solve(start)
    assert not late.stopped and late.lower <= value <= late.upper
