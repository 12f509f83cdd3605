"""`ss play`, with moves from a pipe."""

import re
from types import ModuleType

import pytest
from helpers import reference_value
from piles import Piles

from cli.loading.catalogue import GameModule
from games import sliding
from games.graphs import named_graph
from statespace import GameSolver, PuzzleSolver, Route, Solution, Stopped

NEAR = 'play sliding --start "1 3/2 0"'  # solved by 3, then 1
TRIANGLE = "play edge-removal --graph cycle:3"
OUT_OF_TIME = {
    "engine": "any",
    "visited": 0,
    "seconds": 0,
    "stopped": Stopped("time", "time is up"),
}


def lines(*words):
    return "".join(f"{word}\n" for word in words)


@pytest.fixture
def own_game(monkeypatch):
    """Make every game's name stand for one that starts in this state."""

    def install(state):
        module = ModuleType("own")
        module.start = lambda: state
        monkeypatch.setattr("cli.app.load_game", lambda name: GameModule(name, module))

    return install


def test_an_illegal_move_changes_nothing(ss):
    status, out, err = ss(NEAR, stdin=lines(1, "", "é", 3, 1))
    assert status == 0
    assert "Solved in 2 moves.\nThat is the shortest route.\n" in out
    assert "1 is not a legal move" in err


def test_a_detour_is_compared_with_the_optimum(ss):
    out = ss(NEAR, stdin=lines(2, 2, 3, 1)).out
    assert "Solved in 4 moves.\nThe shortest route takes 2 moves.\n" in out


def test_undo_takes_a_move_off_the_count(ss):
    out = ss(NEAR, stdin=lines("undo", 2, "UNDO", 3, 1)).out
    assert "nothing to undo" in out
    assert "Solved in 2 moves." in out


def test_hint_and_solution_start_from_here_and_play_nothing(ss):
    out = ss(NEAR, stdin=lines(2, "hint", "solution", "quit", 2, 3, 1)).out
    assert "Hint: 2. The shortest route from here takes 3 moves." in out
    assert "takes 3 moves: 2 3 1\n" in out
    assert out.endswith("Left unfinished. Moves: 1.\n")


@pytest.mark.parametrize("frame", ["--grid 2x3", "--graph wheel:4", "--graph cycle:5"])
def test_a_shuffle_can_be_repeated_and_solved(ss, frame, monkeypatch):
    monkeypatch.setenv("COLUMNS", "500")  # so that any route stays on one line
    first = ss(f"play sliding {frame}", stdin="solution")
    seed = re.search(r"--seed (\d+)", first.err)[1]
    route = re.search(r"moves?: (.*)", first.out)[1].split()
    again = ss(f"play sliding {frame} --seed {seed}", stdin=lines(*route))
    assert f"Solved in {len(route)} move" in again.out


def test_an_unreachable_goal_is_said_at_once(ss):
    status, out, _ = ss('play sliding --start "0 2/1 3"')
    assert (status, out[:12]) == (0, "Unreachable:")


def test_a_grid_is_a_board_with_an_empty_cell(ss):
    assert lines("│ 1 │ 3 │", "├───┼───┤", "│ 2 │   │") in ss(NEAR).out


def test_a_graph_shows_its_labels_and_what_is_joined(ss):
    out = ss('play sliding --graph star:4 --start "2 1 0 3"').out
    assert lines("2 is joined to 1, _, 3", "1 is joined to 2", "_ is joined to 2") in out


@pytest.mark.parametrize(
    ("found", "hint", "ending"),
    [
        ({"solvable": None, "lower": 2}, "time is up. It takes at least 2 moves", "from 2 to 4"),
        ({"solvable": True, "lower": 1, "moves": (3, 1)}, "not proved shortest", "from 1 to 2"),
        ({"solvable": True, "lower": 1, "moves": (2,) * 10}, "not proved shortest", "from 1 to 4"),
    ],
)
def test_an_unproved_route_is_never_called_the_shortest(ss, monkeypatch, found, hint, ending):
    monkeypatch.setattr(PuzzleSolver, "solve", lambda *_, **__: Route(**found, **OUT_OF_TIME))
    out = ss(NEAR, stdin=lines("hint", 2, 2, 3, 1)).out
    assert hint in out
    assert f"not proved; it takes {ending} moves.\n" in out
    assert "not proved optimal" in out


@pytest.mark.parametrize(
    ("command", "answer"),
    [
        ("sliding --graph wheel:30 --seed 1 --engine breadth-first", "No route was found"),
        ("edge-removal --graph complete:12 --engine minimax", "No best line was found"),
    ],
)
def test_a_hopeless_question_ends_without_a_time_limit(ss, monkeypatch, command, answer):
    monkeypatch.setattr("cli.verbs.play.THINKING_SECONDS", 0.1)
    status, out, _ = ss(f"play {command}", stdin="solution")
    assert status == 0
    assert f"{answer}: the time limit of 0.1 s" in out


def test_a_hint_on_a_hopeless_rectangle_follows_a_quick_route(ss, monkeypatch):
    monkeypatch.setattr("cli.verbs.play.THINKING_SECONDS", 0.1)
    out = ss("play sliding --grid 6x6 --seed 1 --engine breadth-first", stdin="hint").out
    assert "Hint: " in out
    assert "not proved shortest" in out


def test_hints_stay_on_one_quick_route(ss, monkeypatch):
    solve, board = PuzzleSolver.solve, "8 7 6/5 4 3/2 1 0"

    def only_quick(self, state, quick=False):
        return solve(self, state, quick=True) if quick else Route(solvable=None, **OUT_OF_TIME)

    monkeypatch.setattr(PuzzleSolver, "solve", only_quick)
    route = list(sliding.start(start=board).quick_route())
    out = ss("play sliding --start", board, stdin="".join(f"hint\n{m}\n" for m in route)).out
    hints = re.findall(r"Hint: (\d+)\. .*? takes (\d+) move", out)
    assert hints == [(str(move), str(len(route) - at)) for at, move in enumerate(route)]


def test_the_computer_keeps_the_turn_when_it_scores(ss):
    out = ss(TRIANGLE, stdin="1 0").out
    assert lines("(0,1) is removed by Abe", "(0,2) is removed by Bea  +1") in out
    assert "Bea (the second player) wins by 3 points: Abe 0, Bea 3.\n" in out


@pytest.mark.parametrize("side", ["Abe", "bea"])
@pytest.mark.parametrize("name", ["complete:4", "wheel:4", "friendship:2"])
def test_the_computer_never_gets_less_than_the_value(ss, side, name):
    edges = tuple(named_graph(name, 50).edges)
    out = ss(f"play edge-removal --graph {name} --as {side}", stdin=lines(*edges[::-1])).out
    abe, bea = map(int, re.search(r": Abe (\d+), Bea (\d+)\.\n", out).groups())
    gain = abe - bea - reference_value(edges)
    assert gain <= 0 if side == "Abe" else gain >= 0


def test_undo_takes_back_the_computers_reply_too(ss):
    out = ss("play edge-removal --graph complete:4", stdin=lines("0 1", "undo", "quit")).out
    start, after_reply, undone = re.findall(r"(?:.* is joined to .*\n)+", out)
    assert start == undone != after_reply


def test_two_people_in_dutch(ss):
    out = ss(f"{TRIANGLE} --as both --lang nl", stdin=lines("1-2", "hint", "0,2", "0,1")).out
    assert "Hint: (0,1). Voor Bea is de waarde vanaf hier 3." in out
    assert "(0,2) wordt weggenomen door Bea  +1" in out
    assert "Abe 0, Bea 1. Bea is aan zet." in out
    assert "winnend voor Bea" in out


def test_the_best_line_counts_the_points_so_far(ss):
    out = ss(f'{TRIANGLE} --as Bea --after "0,1 0,2"', stdin="solution").out
    assert lines("  (1,2) is removed by Bea  +2", "  Bea (the second player) wins by 3")[:-1] in out


def test_a_computer_without_advice_is_greedy_and_says_so(ss, monkeypatch):
    nothing = Solution(lower=-2, upper=None, **OUT_OF_TIME)
    monkeypatch.setattr(GameSolver, "solve", lambda *_: nothing)
    out = ss("play edge-removal --graph friendship:2", stdin=lines("hint", "3 4")).out
    assert "No hint: time is up. For Abe, the value from here is at least -2." in out
    assert "by Abe\n(0,3) is removed by Bea  +1  (not proved best)" in out


def test_ctrl_c_in_a_search_ends_the_game(ss, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("statespace.Budget.tick", interrupt)
    assert ss("play edge-removal --graph complete:4 --as Bea").status == 130
    assert ss(NEAR, stdin="hint").status == 130


def test_the_payoff_of_a_users_game_counts(ss, own_game):
    own_game(Piles(3, 0))  # taking 2 scores nothing, and leaves Bea a payoff of 2
    assert "Bea (the second player) wins by 2 points." in ss("play own", stdin="2").out


def test_a_move_may_have_the_name_of_a_command(ss, own_game):
    class Job(int):
        def moves(self):
            return ["quit"]

        def apply(self, move):
            return Job(0)

        def solved(self):
            return self == 0

    own_game(Job(1))
    assert "Solved in 1 move." in ss("play own", stdin="quit").out


def test_sides_are_checked(ss):
    assert ss(f"{TRIANGLE} --as Cy")[::2] == (2, "Error: --as takes Abe, Bea or both, not 'Cy'.\n")
    assert ss(f"{NEAR} --as Abe").status == 2


def test_the_moves_to_choose_from_are_wrapped_and_all_there(ss, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    listed = ss("play edge-removal --graph complete:7").out.partition("Choose from:")[2]
    *rows, _ = f"Choose from:{listed}".splitlines()
    assert max(map(len, rows)) < 40
    assert len(re.findall(r"\(\d,\d\)", listed)) == 21
