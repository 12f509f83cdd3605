"""The estimates that have a name."""

import pytest

from games import sliding
from games.sliding.estimates import ESTIMATES
from statespace import InputError, enumerate_states, listening


@pytest.mark.parametrize(
    ("grid", "goal"), [("2x3", "spiral"), ("3x2", "blank-last"), ("3x3", None)]
)
def test_each_is_at_least_the_one_before_and_none_is_too_high(grid, goal):
    def check(distance, board):
        estimates = [estimate(board.labels, board.frame) for estimate in ESTIMATES.values()]
        assert [*estimates, distance] == sorted([*estimates, distance]), board

    start = sliding.start(grid=grid, goal=goal)
    assert enumerate_states(start, visit=check, max_depth=16, engine="breadth-first").states > 200


def test_three_tiles_in_reverse_cost_two_detours_and_not_three():
    board = "0 1 2/5 4 3/6 7 8"
    assert [sliding.start(start=board, estimate=name).estimate() for name in ESTIMATES] == [
        0,
        2,
        4,
        8,
    ]


def test_linear_conflict_needs_rows_and_columns():
    with pytest.raises(InputError, match="rectangle"):
        sliding.start(graph="wheel:4", estimate="linear-conflict")


def test_a_board_on_a_graph_says_which_label_went_where():
    with listening((notes := []).append):
        sliding.start(graph=[("z", "b"), ("b", "a"), ("a", "z")], start="2 0 1")
    assert "The labels go to the vertices in order: 2 → a, 0 → b, 1 → z." in notes
