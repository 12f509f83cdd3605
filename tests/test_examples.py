"""The examples give their known figures, and work with every verb."""

import re
import runpy
from functools import cache
from pathlib import Path
from random import Random

import pytest

import statespace
from statespace import Budget, enumerate_states, solve

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "docs" / "examples"
SMALL = {
    "jugs": "",
    "pancakes": "--sizes '3 1 4 2'",
    "tic_tac_toe": "",
    "kalah": "",
    "kayles": "--pins 6",
    "mu_torere": "",
    "hanoi": "",
    "hex": "--size 2",
    "pig": "--goal 4",
    "peg_solitaire": "--layout plus",
    "connect_four": "--columns 4 --rows 2",
    "traffic": "--level ..B/AAB/.../...",
}
LARGE = ["pocket_cube", "dobutsu"]
WITHOUT_GOAL = ["lock"]  # tests/cli/test_questions.py and its tutorial run it
each_example = pytest.mark.parametrize("name", SMALL)


@pytest.fixture
def example(ss):
    return lambda verb, name, line="", **more: ss(f"{verb} '{EXAMPLES / name}.py' {line}", **more)


def start(name, **options):
    return runpy.run_path(str(EXAMPLES / f"{name}.py"))["start"](**options)


def test_every_example_is_tested_and_uses_only_the_public_api():
    assert {path.stem for path in EXAMPLES.glob("*.py")} == {*SMALL, *LARGE, *WITHOUT_GOAL}
    for path in EXAMPLES.glob("*.py"):
        for line in re.findall(r"^(?:from|import) (?:statespace|cli|games).*", read(path), re.M):
            names = line.removeprefix("from statespace import ").split(", ")
            assert set(names) <= set(statespace.__all__), line


def read(path):
    return path.read_text("utf-8")


def test_the_readme_shows_the_pancakes_as_they_are():
    pancakes = read(EXAMPLES / "pancakes.py")
    stack = pancakes[pancakes.index("class Stack") : pancakes.index("\n\ndef start")]
    assert f"```python\n{stack}```" in read(ROOT / "README.md")


def test_jugs_take_six_moves():
    route = solve(start("jugs"))
    assert route.length == 6 and 4 in route.states[-1]


def test_tic_tac_toe_is_a_draw_with_the_known_counts():
    board = start("tic_tac_toe")
    assert solve(board, engine="minimax").value == 0
    assert enumerate_states(board, engine="breadth-first").states == 5478
    assert enumerate_states(board, engine="breadth-first", up_to_symmetry=True).states == 765


@pytest.mark.parametrize("pits, seeds", [(1, 1), (2, 2), (2, 5), (3, 1), (3, 2), (4, 1)])
def test_kalah_agrees_with_brute_force(pits, seeds):
    board = start("kalah", pits=pits, seeds=seeds)
    wanted = solve(board, engine="brute-force", each_move=True)
    assert solve(board, each_move=True).move_values == wanted.move_values


def test_hex_on_3x3_is_won_from_the_short_diagonal_and_the_middle_row():
    values = solve(start("hex", size=3), each_move=True).move_values
    assert [cell for cell, value in values.items() if value > 0] == [3, 4, 5, 6, 7]
    assert str(start("hex", size=2).apply(2).apply(3)).split() == ["1", "A", "B", "4"]


def test_kalah_gives_extra_turns_and_captures():
    kalah = type(start("kalah"))
    board = kalah((1, 0, 1), (2, 5, 3))
    assert (board.score(3), board.apply(3)) == ((1, True), kalah((1, 0, 0), (2, 5, 3)))
    assert (board.score(1), board.apply(1)) == ((6, False), kalah((2, 0, 3), (0, 0, 1)))


def test_mu_torere_is_an_endless_draw():
    solution = solve(start("mu_torere"))
    assert (solution.value, solution.endless) == (0, True)
    assert enumerate_states(start("mu_torere")).states == 1180


@pytest.mark.parametrize("discs, engine", [(1, "auto"), (5, "auto"), (9, "native")])
def test_hanoi_has_the_known_size_and_length(example, discs, engine):
    options = f"--discs {discs} --engine {engine} --json"
    count = example("enumerate", "hanoi", f"{options} --count").json
    route = example("solve", "hanoi", options).json
    assert (count["states"], route["length"]) == (3**discs, 2**discs - 1)
    assert route["engine"].startswith("native") == (engine == "native")


def test_the_pocket_cube_has_the_known_layers_and_undoes_a_scramble():
    # OEIS A079761
    assert enumerate_states(start("pocket_cube"), max_depth=4).layers == (1, 9, 54, 321, 1847)
    cube = runpy.run_path(str(EXAMPLES / "pocket_cube.py"))["start"](statespace.Source("R U2 F'"))
    assert solve(cube).moves == ("F", "U2", "R'")


def test_peg_solitaire_has_the_known_layers_up_to_symmetry():
    # OEIS A112737
    count = enumerate_states(start("peg_solitaire"), max_depth=6, up_to_symmetry=True)
    assert count.layers == (1, 1, 2, 8, 39, 171, 719)


@pytest.mark.parametrize("columns, states", [(4, 161_029), (5, 3_945_711)])
def test_connect_four_is_a_draw_with_the_known_counts(example, columns, states):
    options = f"--columns {columns} --rows 4 --engine native --json"
    count = example("enumerate", "connect_four", f"{options} --count").json
    solution = example("solve", "connect_four", options).json
    assert (count["states"], solution["value"]) == (states, 0)
    assert count["engine"].startswith("native") and solution["engine"].startswith("native")


@pytest.mark.parametrize(
    "columns, rows", [(7, 6), (6, 5), (5, 5), (4, 7), (9, 6), (8, 1), (1, 12), (7, 3)]
)
def test_connect_fours_bounds_hold_the_value(columns, rows):
    first, random = start("connect_four", columns=columns, rows=rows).state(), Random(rows)

    @cache
    def value(state):
        exact = max((-value(state.apply(move)) for move in state.moves()), default=state.payoff())
        lower, upper = state.bounds()
        assert lower <= exact <= upper, str(state)
        return exact

    while value.cache_info().currsize < 20_000 and value.cache_info().hits < 20_000:
        state = first
        for _ in range(columns * rows - 12):
            children = [state.apply(move) for move in state.moves()]
            state = random.choice([child for child in children if child.moves()] or [state])
        if str(state).count(".") <= 12:
            value(state)


@pytest.mark.parametrize(
    "after, reply",
    [
        ("1 7 1 7 1", "O drops in column 1"),  # blocks
        ("1 7 1 7 2 7 1", "O drops in column 7"),  # wins rather than blocks
        ("3 3 4 4 7 3 7 4 7", "O drops in column 7"),  # blocks, though the game is lost
    ],
)
def test_connect_four_blocks_and_wins_at_full_size(example, after, reply):
    played = example("play", "connect_four", f"--after '{after}' --time-limit 0.5")
    assert played.out.startswith(reply), played


def test_connect_four_looks_ahead_when_it_cannot_solve():
    solution = solve(start("connect_four"), engine="minimax", budget=Budget(seconds=0.5))
    assert not solution.exact and solution.best_move in range(1, 8)
    assert -1 < solution.estimate < 1


def test_the_computer_takes_a_win_that_could_wait(example):
    """X also wins by way of 3, which comes first."""
    played = example("play", "tic_tac_toe", "--after '1 2 5 4' --as O")
    assert played.out.startswith("X plays 9\n")


@pytest.mark.parametrize("name", [name for name in SMALL if name != "pig"])  # dice allow no line
def test_the_best_line_can_be_played(example, name):
    line = example("solve", name, f"{SMALL[name]} --json").json["line"]
    two_players = isinstance(line[0], dict)
    moves = "\n".join(step["move"] if two_players else step for step in line)
    played = example("play", name, f"{SMALL[name]} {'--as both' * two_players}", stdin=moves)
    assert (played.status, played.err) == (0, "")
    assert ("Left unfinished" in played.out) == (name == "mu_torere")


@each_example
def test_every_state_is_listed_and_checked(example, name):
    listed = example("enumerate", name, f"{SMALL[name]} --json").json
    report = example("check", name, f"{SMALL[name]} --json").json
    assert len({entry["state"] for entry in listed["listing"]}) == listed["states"]
    assert name == "connect_four" or report["compilation"]["words"] <= 2
    assert (report["faults"], report["complete"], report["states"]) == ([], True, listed["states"])


@each_example
def test_the_states_can_be_drawn(example, name, tmp_path):
    assert example("dot", name, SMALL[name]).out.startswith("digraph")
    picture = tmp_path / "first.svg"
    assert example("dot", name, f"{SMALL[name]} --max-depth 1 -o '{picture}'").status == 0
    assert "<svg" in read(picture)


@pytest.mark.parametrize(
    "name, line",
    [("kalah", "--pits 0"), ("hanoi", "--discs 32"), ("connect_four", "--columns 8 --rows 7")],
)
def test_sizes_out_of_range_are_refused(example, name, line):
    status, _, err = example("solve", name, line)
    assert status == 2 and err.count("\n") == 1


def test_a_game_too_big_to_solve_is_drawn_without_values(ss, monkeypatch):
    monkeypatch.setattr("statespace.solvers.state_graph.values.SECONDS_FOR_VALUES", 0.05)
    game = Path(__file__).parent.parent / "docs" / "examples" / "connect_four.py"
    run = ss("dot", str(game), "--max-depth", "1")
    assert (run.status, run.out.count(" -> ") > 3) == (0, True)
    assert "show no value" in run.err
