"""False promises that only a second engine, or a later question, runs into."""

from typing import NamedTuple

import pytest

from statespace import Budget, GameSolver, PuzzleSolver, build_tablebase, listening, solve


def graph(children, **abilities):
    """A class whose states are the nodes of a graph. Each ability is a list with its answers."""

    class Node(NamedTuple):
        at: int

        def moves(self):
            return children[self.at]

        def apply(self, child):
            return Node(child)

    for name, answers in abilities.items():
        setattr(Node, name, lambda node, answers=answers: answers[node.at])
    if "payoff" in abilities:
        Node.score = lambda node, move: (0, False)
    return Node


def test_a_mate_search_carries_on_without_bounds_that_rule_out_a_payoff():
    node, notes = graph([[1], []], payoff=[0, -3], bounds=[(-3, 3), (-1, 1)]), []
    with listening(notes.append):
        solution = solve(node(0), engine="mate-search")
    assert (solution.value, solution.assumes) == (3, ())
    assert "bounds is broken: they are -1 and 1" in notes[0]


def test_a_distance_is_not_taken_from_an_engine_that_has_another_value():
    children = [[2, 1], [2, 4], [3, 4], [4, 5], [5], []]
    node = graph(children, payoff=[-3, 5, -2, -2, -3, -1], canonical=[0, 1, 2, 0, 4, 5])
    solver = GameSolver(node(0), engine="mate-search", fastest=True)
    assert (solver.distance(node(0)), solver.assumes) == (3, ())


@pytest.mark.parametrize("trusted", [False, True])
def test_an_estimate_that_hides_every_route_from_the_count_is_dropped(trusted):
    node, notes = graph([[1], [2], []], solved=[0, 0, 1], estimate=[0, 9, 0]), []
    node.trusted = trusted
    with listening(notes.append):
        route = solve(node(0), engine="breadth-first", count_routes=True)
    assert (route.routes, route.assumes) == (1, ())
    assert "estimate is broken" in notes[0]


def test_a_build_starts_again_if_canonical_joins_states_with_other_moves(tmp_path):
    node = graph([[1, 2], [3], [3, 3], []], payoff=[-1] * 4, canonical=[0, 1, 1, 3])
    built = build_tablebase(node(0), tmp_path / "game.tb", engine="retrograde")
    assert (built.states, built.symmetric, built.assumes) == (4, False, ())


def test_a_table_is_dropped_if_canonical_is_false_of_a_state_outside_its_build(tmp_path):
    children, forms, path = [[1], [], [3], [0]], [0, 1, 0, 3], tmp_path / "either.tb"
    node = graph(children, solved=[0, 1, 0, 0], canonical=forms)
    build_tablebase(node(0), path, engine="retrograde")
    assert PuzzleSolver(node(0), tablebase=path).value(node(2)) == 3

    node = graph(children, payoff=[-1] * 4, canonical=forms)
    build_tablebase(node(0), path, engine="retrograde")
    assert len(GameSolver(node(0), tablebase=path).solve(node(2)).line) == 3


def test_a_value_from_a_symmetric_table_is_confirmed_or_names_its_promise(tmp_path):
    node, path = graph([[], [0]], payoff=[-1, -1], canonical=[0, 0]), tmp_path / "game.tb"
    build_tablebase(node(0), path, engine="retrograde")
    solver = GameSolver(node(0), tablebase=path)
    assert (solver.value(node(0)), solver.assumes) == (-1, ("canonical",))
    solution = solver.solve(node(1), line=False)
    assert (solution.value, solution.assumes) == (1, ())


@pytest.mark.parametrize("engine", ["retrograde", "alpha-beta"])
@pytest.mark.parametrize("false_bounds", [(-1, -1), (2, 4)])
def test_the_bounds_of_a_stopped_search_stay_a_promise_in_later_questions(engine, false_bounds):
    node, budget = (
        graph([[1], []], payoff=[0, -1], bounds=[false_bounds, (-9, 9)]),
        Budget(seconds=0),
    )
    solver = GameSolver(node(0), engine=engine, budget=budget)
    stopped = solver.solve(node(0))
    assert stopped.stopped and stopped.assumes == ("bounds",)
    budget.seconds = None
    solution = solver.solve(node(0), line=False)
    assert (solution.value, solution.assumes) == (1, ())
