"""Random games and puzzles with extreme numbers, cycles and free moves, through every engine."""

import pytest
from attrs import evolve
from random_games import random_game, random_puzzle

from statespace import Budget, GameSolver, InputError, listening, solve
from statespace.core.model import Model
from statespace.solvers.plan.games import VALUES
from statespace.solvers.plan.routes import ROUTES
from statespace.solvers.plan.rows import Task

SCALES = [1, 1 << 27, 1 << 45]
SEEDS = range(25)
NEED_AN_END = {"brute-force", "alpha-beta"}


def engines(question, rules):
    task = Task(Model.of(rules), Budget())
    rows = [row.name for row in question.rows(task) if not row.refusal(task)]
    return [name for name in ("auto", "native", *rows) if "mcts" not in name]


@pytest.mark.parametrize("cycles", [False, True])
@pytest.mark.parametrize("scale", SCALES)
def test_games_have_the_value_of_the_definition(scale, cycles):
    for seed in SEEDS:
        rules, value = random_game(seed, scale, cycles)
        for engine in set(engines(VALUES, rules)) - (NEED_AN_END if cycles else set()):
            solution = solve(rules, engine=engine)
            assert solution.value == value, (seed, engine)
            assert cycles or engine == "auto" or solution.engine.startswith(engine)


@pytest.mark.parametrize("engine", ["minimax", "native"])
def test_following_best_wins_whatever_the_loser_does(engine):
    won = 0
    for seed in range(150):
        rules, value = random_game(seed, 1, cycles=True)
        solver = GameSolver(rules, engine=engine)

        def ends(state, is_winner, passed, solver=solver):
            options = state.moves()
            if is_winner and options:
                options = [solver.best(state)]
            again = {move: state.score(move)[1] for move in options}
            return len(passed) < 30 and all(
                ends(state.apply(m), is_winner == again[m], [*passed, state]) for m in options
            )

        won += value > 0
        assert value <= 0 or ends(rules.state(), True, []), seed
    assert won > 20


def test_values_beyond_compiled_code_are_found_in_python_with_a_note():
    seen = []
    for seed in SEEDS:
        rules, value = random_game(seed, 1 << 57)
        with listening(seen.append):
            assert solve(rules, engine="native").value == value
    assert any("2**52" in note for note in seen)


@pytest.mark.parametrize("payoff", [0.5, float("-inf"), float("nan"), 1 << 62, "won"])
@pytest.mark.parametrize("engine", ["brute-force", "alpha-beta", "minimax", "retrograde"])
def test_a_payoff_outside_the_range_is_refused(engine, payoff):
    rules = evolve(random_game(0, 1)[0], payoff=lambda data, state: payoff)
    with pytest.raises(InputError, match=r"payoff gives .* whole number"):
        solve(rules, engine=engine)


@pytest.mark.parametrize("reversible", [False, True])
@pytest.mark.parametrize("scale", SCALES)
def test_puzzles_have_the_cost_of_the_definition(scale, reversible):
    for seed in SEEDS:
        rules, cost = random_puzzle(seed, scale, reversible)
        routes = {engine: solve(rules, engine=engine) for engine in engines(ROUTES, rules)}
        for engine, route in routes.items():
            assert (route.cost, route.solvable) == (cost, cost is not None), (seed, engine)
        for plain in {"astar", "bidirectional"} & routes.keys():
            twin = routes[f"native-{plain}"]
            assert (twin.moves, twin.engine) == (routes[plain].moves, f"native-{plain}")
