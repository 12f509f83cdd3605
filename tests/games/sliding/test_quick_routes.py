from random import Random

import pytest
from helpers import reference_distances, replay_route

import statespace
from games import sliding
from games.graphs import named_graph
from games.sliding import Board
from games.sliding.frame import Playfield


def test_every_rectangle_with_any_goal():
    random = Random(1)
    for rows in range(1, 7):
        for columns in range(1, 7):
            graph = named_graph(f"grid:{rows}x{columns}")
            for _ in range(8):
                goal = tuple(random.sample(range(graph.order), graph.order))
                board = Board(goal, Playfield(graph, goal, (rows, columns))).shuffled(random)
                route = statespace.solve(board, quick=True)
                assert replay_route(graph, board.labels, route.moves) == goal
                assert route.optimal == (route.lower == route.length)


def test_every_board_of_a_strip_with_its_lower_bound():
    frame = sliding.start(grid="2x3").frame
    for labels, distance in reference_distances(frame.graph, frame.goal).items():
        route = statespace.solve(Board(labels, frame), quick=True)
        assert route.lower <= distance <= route.length


def test_twenty_by_twenty_is_marked_as_not_proved(ss):
    board = sliding.start(grid="20x20").shuffled(Random(2))
    text = ss("solve sliding --quick --no-line --start", str(board)).out
    assert "not proved shortest" in text
    assert f"at least {board.estimate():,} moves" in text


def test_a_hopeless_search_says_so_and_names_quick(ss, monkeypatch):
    monkeypatch.setattr("statespace.solvers.puzzle.exact.PATIENCE", 0)
    board = sliding.start(grid="9x9").shuffled(Random(3))
    run = ss("solve sliding --time-limit 0.5 --json --start", str(board))
    assert (run.status, run.json["optimal"]) == (3, False)
    assert run.json["lower"] >= board.estimate()
    assert "--quick" in run.err


def test_a_hint_on_a_large_board_falls_back_on_a_quick_route(ss):
    run = ss("play sliding --grid 9x9 --seed 1 --time-limit 0.3", stdin="hint\n")
    assert "Hint: " in run.out
    assert "not proved shortest" in run.out


@pytest.mark.parametrize(("mover", "letters"), [("tile", "D R R"), ("blank", "U L L")])
def test_directions_say_what_they_name(ss, mover, letters):
    text = ss(f"solve sliding --start '1 2 5/3 4 0/6 7 8' --notation {mover}").out
    assert f"which way the {mover} goes" in text
    assert text.endswith(f"{letters}\n")


def test_directions_in_a_single_column(ss):
    assert ss("solve sliding --start '1/2/0' --notation tile --json").json["line"] == ["D", "D"]
