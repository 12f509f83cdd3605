"""The fastest win and the slowest loss, in games of any kind."""

from random import Random

import pytest
from attrs import evolve, field, frozen
from duels import packed, random_duel
from mazes import WIDTH, Duel

from statespace import Budget, GameSolver, Stopped, listening, solve
from statespace.engines.depth_to_mate import DepthToMate
from statespace.solvers.game import portfolio
from statespace.solvers.game.forced_wins import ForcedWins
from statespace.solvers.game.mtdf import MTDf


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
class Bounded(Duel):
    limits: list = field(eq=False, repr=False, kw_only=True)

    def bounds(self):
        return self.limits[self.at]


def with_bounds(duel, seed, errors):
    """They are so tight that minimax often needs no search, and then meets no cycle."""
    random, truth = Random(seed), GameSolver(duel, engine="retrograde")
    places = range(len(duel.links))
    values = [truth.value(evolve(duel, at=at)) + random.choice(errors) for at in places]
    limits = [(v - random.choice([0, 0, 1]), v + random.choice([0, 0, 1])) for v in values]
    return Bounded(duel.links, payoffs=duel.payoffs, limits=limits)


def outcome(solution):
    return solution.value, solution.distance, solution.move_values, solution.move_distances


@pytest.mark.parametrize("errors", [[0], [0, 0, 0, 1, -1]])
def test_bounds_that_hide_a_cycle_or_are_false_make_no_difference(errors):
    for seed in range(30):
        duel = random_duel(seed)
        due, start = (
            solve(duel, engine="retrograde", each_move=True),
            with_bounds(duel, seed, errors),
        )
        with listening(lambda _: None):
            found = solve(
                start, engine="minimax", each_move=True, fastest=True, budget=Budget(seconds=20)
            )
        assert outcome(found) == outcome(due), seed


def test_a_value_from_false_bounds_is_not_confirmed_by_a_later_true_distance():
    links = [
        [(3, 2, False), (1, 0, False)],
        [(4, 2, True), (0, 0, False), (3, -1, False)],
        [(3, 0, False), (3, 0, True)],
        [],
        [(4, 0, False), (2, 1, True), (3, 2, True)],
    ]
    limits = [(4, 5), (7, 7), (4, 4), (-4, -2), (4, 6)]
    start = Bounded(links, payoffs=[-2, 3, -2, -3, 1], limits=limits)
    with listening((notes := []).append):
        found = solve(start, engine="minimax", each_move=True, fastest=True)
    assert found.move_values == {0: 5, 1: -6} and "bounds is broken" in notes[0]


@pytest.mark.parametrize("is_too_large", [False, True])
def test_retrograde_analysis_takes_turns_with_a_slow_search_by_depth(monkeypatch, is_too_large):
    distance, tries = DepthToMate.distance, []

    def slow(search, state, value):
        while not tries:
            search._budget.tick()
        return distance(search, state, value)

    def too_large(values, state):
        tries.append(state)
        raise Stopped("memory", "the memory is full")

    monkeypatch.setattr(portfolio, "FIRST_TURN", 0.01)
    monkeypatch.setattr(DepthToMate, "distance", slow)
    monkeypatch.setattr(ForcedWins, "deepen", lambda wins, state: iter(()))
    if is_too_large:
        monkeypatch.setattr(MTDf, "decide_by_retrograde", too_large)
    due = solve(duel := acyclic_duel(0), engine="retrograde", each_move=True)
    found = solve(duel, each_move=True, fastest=True, budget=Budget(seconds=20))
    assert due.value and (outcome(found), found.line) == (outcome(due), due.line)
    assert (found.engine, len(tries)) == (("minimax", 1) if is_too_large else ("retrograde", 0))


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
