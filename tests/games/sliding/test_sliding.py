"""Layers and shortest routes, plain and native."""

import pytest
from helpers import FIFTEEN_LAYERS, connected_graphs, listing, reference_distances, replay_route
from hypothesis import given
from hypothesis import strategies as st

from games import sliding
from games.sliding import Board
from games.sliding.frame import Playfield
from statespace import Budget, PuzzleSolver, enumerate_states, solve

both_engines = pytest.mark.parametrize("engine", ["breadth-first", "native"])


@st.composite
def boards(draw):
    """Any start and any goal, so about half cannot be solved."""
    graph = draw(connected_graphs())
    labellings = st.permutations(range(graph.order)).map(tuple)
    return Board(draw(labellings), Playfield(graph, draw(labellings)))


@given(boards())
def test_layers_hold_each_reachable_board_once_in_the_same_order(board):
    found = listing(board, "native")
    assert found == listing(board, "breadth-first")
    expected = reference_distances(board.frame.graph, board.labels)
    assert sorted((state.labels, depth) for depth, state in found) == sorted(expected.items())


@pytest.mark.parametrize("grid", ["4x4", "5x5"])
@pytest.mark.parametrize("goal", ["blank-first", "blank-last"])
def test_boards_that_fill_the_top_bit_or_several_words(grid, goal):
    start = sliding.start(grid=grid, goal=goal)
    found = listing(start, "native", max_depth=9)
    assert found == listing(start, "breadth-first", max_depth=9)
    depth, farthest = found[-1]
    assert solve(farthest, engine="native").length == depth == 9


@both_engines
@given(board=boards())
def test_a_route_is_legal_and_shortest_or_there_is_none(engine, board):
    graph, goal = board.frame.graph, board.frame.goal
    distance = reference_distances(graph, board.labels).get(goal)
    route = solve(board, engine=engine)
    assert (route.solvable, route.length) == (distance is not None, distance)
    if route.solvable:
        assert route.optimal
        assert replay_route(graph, board.labels, route.moves) == goal


@both_engines
def test_two_swapped_tiles_are_unreachable_and_not_a_failure(engine):
    route = solve(sliding.start(start="0 2 1/3 4 5"), engine=engine)
    assert (route.solvable, route.moves, route.stopped) == (False, None, None)


def test_no_state_or_parent_is_lost_when_the_native_arrays_grow():
    result = enumerate_states(sliding.start(grid="3x3"), engine="native")
    assert (result.states, result.complete) == (181_440, True)
    assert result.layers[29:] == (760, 221, 2)
    hardest = sliding.start(start="8 6 7/2 5 4/3 0 1", goal="blank-last")
    assert solve(hardest, engine="native").length == 31


@both_engines
@pytest.mark.parametrize("depth", [0, 1, 8])
def test_max_depth_includes_its_own_layer(engine, depth):
    result = enumerate_states(sliding.start(grid="4x4"), engine=engine, max_depth=depth)
    assert result.layers == FIFTEEN_LAYERS[: depth + 1]
    assert (result.complete, result.stopped) == (False, None)


@pytest.mark.parametrize(
    ("grid", "goal", "text"),
    [
        ("2x3", None, "0 1 2/3 4 5"),
        ("3x2", "blank-last", "1 2/3 4/5 0"),
        ("3x3", "spiral", "1 2 3/8 0 4/7 6 5"),
        ("3x4", "spiral", "1 2 3 4/10 11 0 5/9 8 7 6"),
        (None, "3 1/0 2", "3 1/0 2"),
    ],
)
def test_without_a_start_the_board_is_the_goal(grid, goal, text):
    board = sliding.start(grid=grid, goal=goal)
    assert str(board) == text
    assert board.solved()


def test_following_hints_needs_no_second_search():
    board, budget = sliding.start(start="3 4 5/0 1 2"), Budget()
    solver = PuzzleSolver(board, budget=budget)
    assert solver.value(board) == 21
    for left in reversed(range(21)):
        board = board.apply(solver.best(board))
        assert (solver.value(board), budget.visited) == (left, 0)
    assert solver.best(board) is None


def test_loops_and_parallel_edges_need_their_flag_and_change_nothing(ss, tmp_path):
    path = tmp_path / "ring.txt"
    path.write_text("0 1\n1 2\n2 3\n3 0\n1 1\n0 1\n")
    assert "--multigraph" in ss(f"enumerate sliding --graph {path} --count").err
    counted = ss(f"enumerate sliding --graph {path} --multigraph --count")
    assert counted.out == ss("enumerate sliding --graph cycle:4 --count").out
