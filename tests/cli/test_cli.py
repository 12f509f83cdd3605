"""The command as people and scripts see it."""

import re

import pytest
from helpers import INPUTS, PATIENCE

import statespace

EFFORT = {"engine", "visited", "seconds"}


def assert_refused(run, pattern):
    assert (run.status, run.out) == (2, "")
    assert re.fullmatch(r"Error: .+\n", run.err)
    assert re.search(pattern, run.err)


def test_the_verdict_comes_first_and_then_the_line(ss):
    run = ss("solve edge-removal --graph cycle:3")
    assert (run.status, run.err) == (0, "")
    assert run.out.splitlines() == [
        "Bea (the second player) wins by 3 points: Abe 0, Bea 3.",
        "",
        "(0,1) is removed by Abe",
        "(0,2) is removed by Bea  +1",
        "(1,2) is removed by Bea  +2",
    ]


@pytest.mark.parametrize(
    ("line", "sentence"),
    [
        (
            "solve edge-removal --graph path:2",
            "Abe (the first player) wins by 2 points: Abe 2, Bea 0.",
        ),
        (
            "solve edge-removal --graph boxes:1x1 --no-line",
            "Bea (the second player) wins by 1 point.",
        ),
        ("solve edge-removal --graph path:1", "The game is a draw."),
        ("solve sliding --start '1 0/2 3'", "The shortest route takes 1 move."),
        ("solve sliding --start '0 1/2 3'", "The start is a goal already: 0 moves."),
        ("solve sliding --start '0 2/1 3'", "Unreachable: "),
        ("enumerate sliding --grid 2x2 --count", "12 states of the 24 labellings; the farthest"),
        (
            "enumerate sliding --grid 2x2 --count --max-depth 1",
            "3 states of the 24 labellings within",
        ),
    ],
)
def test_every_kind_of_answer_has_its_sentence_and_status_0(ss, line, sentence):
    run = ss(line)
    assert run.status == 0
    assert run.out.startswith(sentence)


def test_standard_input_is_read_and_notes_stay_out_of_the_answer(ss):
    run = ss("solve edge-removal -", stdin=(INPUTS / "matrix.txt").read_text())
    assert run.out.startswith("Bea (the second player) wins by 2 points: Abe 2, Bea 4.")
    assert "6 vertices, 8 edges" in run.err


def test_each_move_marks_only_the_best(ss):
    rows = ss("solve edge-removal --graph path:4 --each-move").out.splitlines()[-3:]
    assert [" ".join(row.split()) for row in rows] == ["(0,1) +4 best", "(1,2) -4", "(2,3) +4 best"]


def test_json_for_a_game(ss):
    answer = ss("solve edge-removal --graph path:3 --each-move --json").json
    expected = {
        "value": 3,
        "winner": "Abe",
        "exact": True,
        "lower": 3,
        "upper": 3,
        "line": [
            {"player": "Abe", "move": "(0,1)", "points": 1},
            {"player": "Abe", "move": "(1,2)", "points": 2},
        ],
        "move_values": [{"move": "(0,1)", "value": 3}, {"move": "(1,2)", "value": 3}],
    }
    assert {key: answer[key] for key in expected} == expected
    assert answer.keys() >= EFFORT


def test_json_for_a_puzzle_names_the_labels_that_slide(ss):
    run = ss("solve sliding --start '1 2 5/3 4 0/6 7 8' --json")
    expected = {"solvable": True, "length": 3, "optimal": True, "line": ["5", "2", "1"]}
    assert {key: run.json[key] for key in expected} == expected
    assert run.json.keys() >= EFFORT
    assert "0 1 2/3 4 5/6 7 8" in run.err


def test_a_streamed_json_listing_is_one_object(ss):
    answer = ss("enumerate sliding --grid 2x2 --json").json
    assert (answer["states"], len(answer["listing"]), answer["complete"]) == (12, 12, True)
    assert answer["layers"] == [1, 2, 2, 2, 2, 2, 1]
    assert answer.keys() >= EFFORT
    assert "listing" not in ss("enumerate sliding --grid 2x2 --json --count").json


def test_a_listing_is_numbered_level_by_level(ss):
    lines = ss("enumerate sliding --grid 2x2").out.splitlines()[:5]
    expected = ["Depth 0", "0 0 1/2 3", "Depth 1", "1 1 0/2 3", "2 2 1/0 3"]
    assert [" ".join(line.split()) for line in lines] == expected


@pytest.mark.parametrize("moves", ["(0,1) (0,2)", "(1,0) (2, 0)", "0-1 0,2"])
def test_after_keeps_the_turn_and_the_points_so_far(ss, moves):
    command = "solve edge-removal --graph cycle:3 --after", moves
    assert ss(*command).out.startswith("Bea (the second player) wins by 3 points: Abe 0, Bea 3.")
    answer = ss(*command, "--json").json
    assert (answer["value"], answer["winner"]) == (2, "Bea")
    assert answer["line"] == [{"player": "Bea", "move": "(1,2)", "points": 2}]


def test_after_works_in_puzzles_too(ss):
    assert ss("solve sliding --grid 3x3 --after '1 2 5' --json").json["line"] == ["5", "2", "1"]


def test_running_out_of_time_is_status_3_and_names_no_winner(ss):
    run = ss("solve edge-removal --graph boxes:4x5 --engine minimax --time-limit 0.05")
    assert run.status == 3
    assert re.match(r"Not solved\..* at least -?\d+ and at most \d+\.", run.out)
    assert "--time-limit" in run.err


@pytest.mark.parametrize("program", ["ss", "statespace"])
def test_both_commands_work_beside_a_users_own_modules(ss_process, tmp_path, program):
    for name in "games.py", "cli.py":
        (tmp_path / name).write_text("raise SystemExit('the wrong module')")
    assert statespace.__version__ in ss_process("--version", program=program).out
    assert (
        ss_process("solve edge-removal --graph cycle:3 --json", program=program).json["value"] == -3
    )


@pytest.mark.parametrize(
    "words", ["", "solve", "solve edge-removal", "enumerate sliding", "dot-export sliding"]
)
def test_help_shows_examples_at_every_level(ss, words):
    run = ss(words, "--help")
    assert (run.status, run.err) == (0, "")
    assert re.search(r"Examples:\n +ss ", run.out)


@pytest.mark.parametrize("words", ["", "solve"])
def test_the_menus_fit_a_screen(ss, words, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    lines = ss(words, "--help").out.splitlines()
    assert len(lines) <= 24 and max(map(len, lines)) <= 80


def test_a_game_file_without_its_extension_is_pointed_out(ss, tmp_path):
    (tmp_path / "mine.py").touch()
    assert_refused(ss("solve", tmp_path / "mine"), r"write \S+mine\.py")


@pytest.mark.parametrize(
    ("line", "pattern"),
    [
        ("unravel", "solve, enumerate"),
        ("solve chess", "edge-removal, sliding"),
        ("solve edge-removal", "--graph"),
        ("solve edge-removal no-such-file.txt", "no-such-file.txt: no such file"),
        ("solve edge-removal --graph path:51", "--max-vertices"),
        ("solve edge-removal --graph path:3 --colour", "--colour"),
        ("solve edge-removal --graph path:3 --engine steam", "minimax"),
        ("solve edge-removal --graph path:3 --representation tree", "matrix or list"),
        ("solve edge-removal --graph path:3 --threads 0", "--threads"),
        ("solve edge-removal --graph path:3 --memory lots", "--memory"),
        ("solve edge-removal --graph path:3 --time-limit nan", "--time-limit"),
        ("solve edge-removal --graph path:3 --after '(0,2)'", r"\(0,2\) is not a legal.*\(0,1\)"),
        ("solve sliding --grid 2x3 --start '0 1/2 3/4 5'", "3x2.*2x3"),
        ("solve sliding --graph cycle:4 --goal spiral", "rectangle"),
    ],
)
def test_a_bad_command_gets_one_line_that_helps(ss, line, pattern):
    assert_refused(ss(line), pattern)


@pytest.mark.parametrize("options", ["path:50", "path:51 --max-vertices 51"])
def test_the_vertex_limit_is_inclusive_and_can_be_raised(ss, options):
    assert ss(f"enumerate edge-removal --max-depth 0 --json --graph {options}").json["states"] == 1


def test_a_reader_that_leaves_early_causes_no_complaint(spawn):
    process = spawn("enumerate sliding --grid 3x4 --engine breadth-first")
    assert process.stdout.readline() == "Depth 0\n"
    process.stdout.close()
    assert process.wait(PATIENCE) == 0
    assert process.stderr.read() == ""


def test_dot_has_a_node_for_each_state(ss):
    import pygraphviz

    assert pygraphviz.AGraph(string=ss("dot sliding --grid 2x2").out).number_of_nodes() == 12


def test_too_many_states_leave_no_half_drawing(ss, tmp_path):
    run = ss("dot sliding --grid 2x3 --max-states 5 -o", tmp_path / "states.dot")
    assert run.status == 3
    assert "--max-states" in run.err
    assert not list(tmp_path.iterdir())


def test_a_trace_is_a_table_or_a_list(ss):
    line = "solve sliding --start 125/340/678 --engine astar --trace"
    rows = ss(line).out.partition("The search, in order:\n")[2].splitlines()
    assert rows[0].split() == ["state", "g", "h", "f", "frontier", "waiting"]
    assert len(rows) - 1 == len(trace := ss(line, "--json").json["trace"]) == 4
    assert (trace[-1]["state"], trace[-1]["g"], trace[-1]["h"]) == ("0 1 2/3 4 5/6 7 8", 3, 0)


def test_an_open_window_is_null_in_json(ss):
    run = ss("solve edge-removal --graph cycle:3 --engine alpha-beta --trace --json")
    assert "Infinity" not in run.out
    assert [run.json["trace"][0][key] for key in ("alpha", "beta", "value")] == [None, None, -3]
