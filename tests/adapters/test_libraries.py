"""Boards of python-chess and states of OpenSpiel."""

import pytest

from statespace import GameSolver, InputError, enumerate_states, listening, solve
from statespace.core.model import state_in

chess = pytest.importorskip("chess")
pyspiel = pytest.importorskip("pyspiel")

CORNERED = "7k/8/5K2/8/8/8/8/6R1 w - - {} 90"  # Kf7 and then Rh1 is mate


def played(board, moves):
    for move in moves.split():
        board.push_uci(move)
    return board


def test_chess_positions_are_those_that_the_laws_compare():
    assert enumerate_states(chess.Board(), max_depth=2).layers == (1, 20, 400)
    start = state_in(chess.Board())
    assert state_in(played(chess.Board(), "g1f3 g8f6 f3g1 f6g8"), start) == start
    moved_rooks = played(chess.Board(), "g1f3 g8f6 h1g1 h8g8 g1h1 g8h8 f3g1 f6g8")
    assert state_in(moved_rooks, start) != start
    capturable, too_late = "e2e4 a7a6 e4e5 d7d5", "e2e4 d7d5 e4e5 a7a6"
    assert len({state_in(played(chess.Board(), m), start) for m in (capturable, too_late)}) == 2


def test_the_ends_of_a_game_of_chess():
    assert solve(played(chess.Board(), "f2f3 e7e5 g2g4 d8h4")).value == -1
    assert solve(chess.Board("7k/5K2/6Q1/8/8/8/8/8 b - - 0 1")).value == 0  # stalemate
    assert solve(chess.Board("7k/8/8/8/8/8/8/KB6 w - - 0 1")).value == 0


def test_a_clock_that_has_nearly_run_out_counts():
    assert solve(chess.Board(CORNERED.format(148))).value == 0
    solution = solve(board := chess.Board(CORNERED.format(147)))
    for step in solution.line:
        board.push(step.move)
    assert solution.value == 1 and board.is_checkmate()


def test_a_mate_in_two_is_found_in_a_large_game():
    solution = solve(chess.Board("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"))
    assert (solution.value, solution.distance, str(solution.best_move)) == (1, 3, "a1a6")


def test_a_history_that_may_end_the_game_is_refused():
    board = played(chess.Board(), "g1f3 g8f6 f3g1 f6g8 " * 3 + "b1c3")
    with pytest.raises(InputError, match="has occurred four times"):
        state_in(board)
    assert state_in(played(board, "e7e5")).original == board
    with pytest.raises(InputError, match=r"is not legal: .*king"):
        state_in(chess.Board("8/8/8/8/8/8/8/KR6 w - - 0 1"))


def value_of_tree(state):
    """For player 0, by every line of play."""
    if state.is_terminal():
        return state.returns()[0]
    if state.is_chance_node():
        return sum(odds * value_of_tree(state.child(a)) for a, odds in state.chance_outcomes())
    best = min if state.current_player() else max
    return best(value_of_tree(state.child(action)) for action in state.legal_actions())


@pytest.mark.parametrize(
    "name",
    [
        "clobber(rows=2,columns=3)",
        "dots_and_boxes(num_rows=1,num_cols=2,utility_margin=true)",
        "hex(board_size=2,swap=true)",
        "mnk(m=3,n=2,k=2)",
        "nim(pile_sizes=1;2;3)",
        "pig(winscore=4,diceoutcomes=3,horizon=6)",
        "y(board_size=3)",
    ],
)
def test_values_are_those_of_the_whole_tree(name):
    solver = GameSolver(game := pyspiel.load_game(name))
    start = game.new_initial_state()
    for state in start, *map(start.child, start.legal_actions()):
        sign = -1 if state.current_player() == 1 else 1
        assert solver.value(state) == pytest.approx(sign * value_of_tree(state))


def test_only_a_game_that_is_known_to_forget_its_history_is_merged():
    assert enumerate_states(pyspiel.load_game("tic_tac_toe"), max_depth=3).layers[3] == 252
    with listening((notes := []).append):
        assert enumerate_states(pyspiel.load_game("go(board_size=2)"), max_depth=3).layers[3] > 60
    assert "each line of play is a state" in notes[0]


def test_an_action_has_its_name_and_can_be_played():
    state = pyspiel.load_game("nim(pile_sizes=3;0)").new_initial_state()
    state.apply_action(move := solve(state).best_move)
    assert str(move) == "pile:1, take:2;" and solve(state).value == -1


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("kuhn_poker", "hides information"),
        ("matrix_rps", "move at the same time"),
        ("pig(players=3)", "for 3 players"),
        ("catch", "for 1 player,"),
    ],
)
def test_other_games_are_refused_with_the_cause(name, cause):
    with pytest.raises(InputError, match=cause):
        solve(pyspiel.load_game(name))
