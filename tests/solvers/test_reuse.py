"""A solver that is kept between levels, or meets states that are equal only as tuples."""

from typing import NamedTuple

import pytest
from attrs import evolve, field, frozen

from statespace import GameSolver, PuzzleSolver, Rules, enumerate_states, solve

WALLS = set()


@frozen
class Walk:
    """Go down to 0 in steps of 1 or 2. A wall may be kept in any of three places."""

    at: int
    walls: set = field(factory=set, eq=False)
    class_walls = frozenset()

    def moves(self):
        walls = self.walls | self.class_walls | WALLS
        return [step for step in (1, 2) if step <= self.at and self.at - step not in walls]

    def apply(self, step):
        return evolve(self, at=self.at - step)


class Descent(Walk):
    def solved(self):
        return self.at == 0


class Race(Walk):
    def score(self, step):
        return step, False


@pytest.mark.parametrize("place", ["global", "class", "field", "shared field"])
@pytest.mark.parametrize(("kind", "solver_for"), [(Descent, PuzzleSolver), (Race, GameSolver)])
def test_a_later_level_gets_its_own_answer(kind, solver_for, place, monkeypatch):
    first = later = kind(6)
    solver = solver_for(first)
    before = solver.value(first)
    if place == "global":
        monkeypatch.setitem(globals(), "WALLS", {2, 4})
    elif place == "class":
        monkeypatch.setattr(kind, "class_walls", frozenset({2, 4}), raising=False)
    elif place == "field":
        later = kind(6, {2, 4})
    else:
        first.walls.update({2, 4})
    assert before != solver.value(later) == solver_for(later).value(later)


def test_what_was_learnt_is_kept_while_the_rules_stay():
    puzzles, games = PuzzleSolver(Descent(6)), GameSolver(Race(6))
    assert puzzles.solve(Descent(6)).visited and games.solve(Race(6)).visited
    assert puzzles.solve(Descent(4)).visited == games.solve(Race(6)).visited == 0


class Take(NamedTuple):
    n: int


class Skip(NamedTuple):
    n: int


class Left(NamedTuple):
    """Left takes 1 or skips its turn, and Right takes 2 or 3. As tuples, the two are equal."""

    n: int

    def moves(self):
        return [Take(1), Skip(1)] if self.n else []

    def apply(self, move):
        return Right(self.n - isinstance(move, Take))

    def score(self, move):
        return isinstance(move, Take), False


class Right(NamedTuple):
    n: int

    def moves(self):
        return [Take(n) for n in (2, 3) if n <= self.n]

    def apply(self, move):
        return Left(self.n - move.n)

    def score(self, move):
        return move.n, False


def move_values(state):
    return [state.score(m)[0] - max(move_values(state.apply(m)), default=0) for m in state.moves()]


@pytest.mark.parametrize("engine", ["auto", "brute-force", "alpha-beta", "mcts"])
def test_two_phases_and_two_kinds_of_move_are_told_apart(engine):
    for start in map(Left, range(1, 9)):
        solution = solve(start, engine=engine, each_move=True, fastest=engine == "auto")
        assert solution.value == max(move_values(start))
        if engine != "mcts":
            assert [solution.move_values[move] for move in start.moves()] == move_values(start)


class Outward(NamedTuple):
    """Walk out to 2, turn, and walk home over the same numbers."""

    n: int
    reversible = True

    def moves(self):
        return [step for step in (1, -1) if 0 <= self.n + step <= 3]

    def apply(self, step):
        other = Homeward if isinstance(self, Outward) else Outward
        return other(2) if self.n + step == 3 else type(self)(self.n + step)

    def solved(self):
        return False

    def goals(self):
        return [Homeward(0)]


class Homeward(NamedTuple):
    n: int
    moves, apply = Outward.moves, Outward.apply

    def solved(self):
        return self.n == 0


@pytest.mark.parametrize("engine", ["breadth-first", "bidirectional", "astar", "idastar"])
def test_a_route_may_pass_equal_tuples_of_two_classes(engine):
    route = solve(Outward(0), engine=engine, count_routes=True)
    assert (route.length, route.routes, route.engine) == (5, 1, engine)
    assert enumerate_states(Outward(0)).states == 6


def test_rules_without_checks_are_not_fingerprinted_but_other_rules_still_are(monkeypatch):
    def moves(most, state, out):
        for at in range(count := min(most[0], state[0])):
            out[at] = at + 1
        return count

    rules = Rules(
        data=(2,),
        start=(6,),
        max_moves=3,
        moves=moves,
        apply=lambda _, state, take: (state[0] - take,),
        score=lambda *_: (0, False),
        payoff=lambda *_: -1,
        checked=False,
    )
    solver = GameSolver(rules)
    with monkeypatch.context() as patch:
        patch.delattr("statespace.solvers.reuse.RulesSnapshot")
        assert [solver.value(rules.state()), solver.value(rules.state().apply(1))] == [-1, 1]
    assert solver.value(evolve(rules, data=(3,)).state()) == 1
    assert solver.value(rules.state()) == -1
