"""`ss review`, and the forms in which a line of play may come."""

import csv
import io
import json
import random
from pathlib import Path

import pytest
from helpers import INPUTS, reference_value

from games import edge_removal

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
GRAPH = f"edge-removal {INPUTS / 'matrix.txt'}"
BOARD = "sliding --start '1 2 5/3 4 0/6 7 8'"  # solved by 5 2 1
FLAWED = "1,2 0,1 0,3 0,5 3,5 2,3 2,4 3,4"
TRAP = """
WAYS = {"start": ["pit", "toll", None], "None": ["goal"], "toll": ["goal"]}
class Path(str):
    def moves(self): return WAYS.get(self, [])
    def apply(self, move): return Path(move)
    def cost(self, move): return 2.5 if move == "toll" else 1
    def solved(self): return self == "goal"
def start(): return Path("start")
"""


def losses(answer):
    return [step["loss"] for step in answer["steps"]]


def test_each_mistake_is_named_with_what_was_better(ss):
    status, out, _ = ss(f"review {GRAPH} --line -", stdin=FLAWED)
    assert (status, out.splitlines()[0]) == (0, "The line is legal, but not optimal.")
    assert out.splitlines()[1].startswith(
        "Move 3, (0,3) is removed by Bea, gives away 2 points; better was ("
    )
    assert len(out.splitlines()) == 3


@pytest.mark.parametrize("seed", range(5))
def test_the_losses_in_a_random_line_are_those_of_a_plain_solver(ss, seed):
    state, chance, moves, expected = (
        edge_removal.start(graph="wheel:4"),
        random.Random(seed),
        [],
        [],
    )
    while options := list(state.moves()):
        moves.append(move := chance.choice(options))
        (points, again), before = state.score(move), reference_value(tuple(state.edges()))
        state = state.apply(move)
        expected.append(
            before - points - reference_value(tuple(state.edges())) * (1 if again else -1)
        )
    line = " ".join(map(str, moves))
    assert (
        losses(ss("review edge-removal --graph wheel:4 --json --line -", stdin=line).json)
        == expected
    )


@pytest.mark.parametrize("form", ["", "--lang nl", "--json", "--csv"])
@pytest.mark.parametrize(
    ("game", "extra"),
    [
        (GRAPH, "--each-move"),
        (BOARD, "--engine astar --trace"),
        (f"{BOARD} --notation blank", ""),
        (f"{BOARD} --notation tile", ""),
        (f"{EXAMPLES / 'kalah.py'} --pits 3 --seeds 2", ""),
        (f"{EXAMPLES / 'jugs.py'}", ""),
        (f"{EXAMPLES / 'mu_torere.py'}", ""),
    ],
)
def test_whatever_solve_prints_is_an_optimal_line_and_can_follow_after(ss, game, extra, form):
    printed = ss(f"solve {game} {extra} {form}").out
    answer = ss(f"review {game} --json --line -", stdin=printed).json
    assert (answer["legal"], answer["optimal"]) == (True, True)
    assert len(answer["steps"]) == len(ss(f"solve {game} --json").json["line"])
    assert ss(f"solve {game} --after", printed).status == 0


@pytest.mark.parametrize(
    "text",
    [
        "5 2 1",
        "5,2,1",
        "5; 2; 1",
        "\ufeffHomework of Anna\r\n\r\n# the first try\r\n1. 5\r\n2. 2\r\n3. 1\r\n",
        "1. 5 2. 2 3. 1",
        "ULL",
        'sep=,\n"5","2","1"',
        "```text\nThe\xa0shortest route takes 3 moves.\n5\t2\t1\n```",
        "u l l",
        *("UL2", "U, L2", "1U2L", "up left left", "['Up', 'Left', 'Left']", "omhoog,links,links"),
        *("5 2 1.", "Moves: 5 2 1.", "1) 5 2) 2 3) 1", "Level 5\n5 2 1"),
        "5\nThe search, in order:\n1  a state\n\n2 1",
        "Level 1\null",
        "The shortest route from here takes 3 moves: U L\n  L",
        "Line 4: The shortest route takes 3 moves.\n  5 2 1",
    ],
)
def test_a_route_as_people_write_it(ss, text):
    answer = ss(f"review {BOARD} --notation blank --json --line -", stdin=text).json
    assert [step["move"] for step in answer["steps"]] == ["5", "2", "1"]
    assert answer["optimal"]


@pytest.mark.parametrize(
    ("text", "moves", "fault"),
    [
        ("(0,1)\n\n(0,1)", 1, "Line 3: (0,1) is not a legal move"),
        ("(7,8) is removed by Abe", 0, "Line 1: (7,8) is not a legal move"),
        ("(0,1) is removed by Bea", 0, "Line 1: (0,1) is played by Bea, but it is Abe's turn"),
        ("First try\nnorth south", 0, "Line 2: north is not a legal move"),
        ("Opening (0,1)\n(0,2)", 0, "Line 1: Opening is not a legal move"),
        ("The game is a draw. (0,1) wins.\n(0,2)", 0, "Line 1: The is not a legal move"),
        ("(0,1)\nsomething else", 1, "Line 2: something is not a legal move"),
    ],
)
def test_an_illegal_line_is_an_answer_that_says_where(ss, text, moves, fault):
    status, out, _ = ss(f"review {GRAPH} --line -", stdin=text)
    assert status == 0
    assert out.startswith(f"The line is not legal at move {moves + 1}.\n{fault}")


@pytest.mark.parametrize("text", ["U L L", "ull", "ULLR", "up", "U2"])
def test_directions_without_a_notation_say_which_flag_they_need(ss, text):
    hint = "U, D, L and R need --notation tile|blank."
    assert hint in ss(f"solve {BOARD} --after", text).err
    assert hint in ss(f"review {BOARD} --line -", stdin=text).out
    assert hint in ss(f"play {BOARD}", stdin=text).err


@pytest.mark.parametrize("game", [f"{BOARD} --notation blank", GRAPH])
def test_no_notation_is_offered_where_it_would_not_help(ss, game):
    status, _, err = ss(f"solve {game} --after R")
    assert status == 2 and "--notation" not in err


def test_any_games_moves_of_one_letter_may_be_run_together(ss, tmp_path):
    (game := tmp_path / "walk.py").write_text("""
class Walk(complex):
    def moves(self): return "NE"
    def apply(self, move): return Walk(self + (1j if move == "N" else 1))
    def solved(self): return self == 3 + 2j
def start(): return Walk()
""")
    assert ss(f"review {game} --json --line -", stdin="Nearest way\nNEnee").json["optimal"]
    assert ss(f"solve {game} --json --after ENE").json["length"] == 2


@pytest.mark.parametrize(
    ("text", "moves"),
    [("1 2", ["1", "2"]), ("1-2", ["1-2"]), ("3 1 2", ["3", "1", "2"]), ("3 (1,2)", ["3", "1-2"])],
)
def test_two_moves_are_not_taken_for_a_third_that_is_spelt_alike(ss, tmp_path, text, moves):
    (game := tmp_path / "kayles.py").write_text("""
class Pins(frozenset):
    def moves(self): return [m for m in ("1", "2", "3", "1-2") if set(m.split("-")) <= self]
    def apply(self, move): return Pins(self - set(move))
    def score(self, move): return 0, False
def start(): return Pins("123")
""")
    steps = ss(f"review {game} --json --line -", stdin=text).json["steps"]
    assert [step["move"] for step in steps] == moves


@pytest.mark.parametrize("name", ["A -{}", "A {:+}", "take {}.", "A plays {}", "'{}", "-{}"])
@pytest.mark.parametrize("form", ["", "--lang nl", "--csv"])
def test_a_moves_name_is_not_cut_short_as_if_it_ended_in_points(ss, tmp_path, name, form):
    (game := tmp_path / "pile.py").write_text(f"""
TAKES = {{{name!r}.format(take): take for take in (1, 2)}}
class Pile(int):
    def moves(self): return [move for move in TAKES if TAKES[move] <= self]
    def apply(self, move): return Pile(self - TAKES[move])
    def score(self, move): return TAKES[move] - 1, False
def start(): return Pile(5)
""")
    printed = ss(f"solve {game} {form}").out
    assert ss(f"review {game} --json --line -", stdin=printed).json["optimal"]


@pytest.mark.parametrize("text", ["", "5 2"])
def test_a_line_that_stops_short_is_not_optimal(ss, text):
    answer = ss(f"review {BOARD} --json --line -", stdin=text).json
    assert (answer["legal"], answer["complete"], answer["optimal"]) == (True, False, False)


def test_detours_costs_and_dead_ends(ss, tmp_path):
    assert losses(ss(f"review {BOARD} --json --line -", stdin="8 8 5 2 1").json) == [2, 0, 0, 0, 0]
    (game := tmp_path / "trap.py").write_text(TRAP)
    assert (
        "adds 1.5 to the cost; better was None"
        in ss("review", game, "--line", "-", stdin="toll goal").out
    )
    assert "puts the goal out of reach" in ss("review", game, "--line", "-", stdin="pit").out
    assert ss("review", game, "--json", "--line", "-", stdin="None goal").json["optimal"]


def test_a_review_that_runs_out_of_time_calls_nothing_optimal(ss):
    game = "edge-removal --graph complete:9 --engine minimax"
    state, moves = edge_removal.start(graph="complete:9"), []
    while move := next(iter(state.moves()), None):
        moves.append(str(move))
        state = state.apply(move)
    run = ss(f"review {game} --time-limit 0.2 --json --line -", stdin=" ".join(moves))
    assert (run.status, run.json["stopped"], losses(run.json)[0]) == (3, "time", None)
    assert not run.json["optimal"]


def test_many_files_give_a_row_each_and_a_missing_one_hides_none(ss, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"=anna": "5 2 1", "bert": "8 8 5 2 1", "cas": "5 7"}.items():
        Path(name).write_text(text)
    command = f"review {BOARD} --line =anna gone bert cas"
    status, out, err = ss(command, "--csv")
    rows = [
        (r["name"], r["legal"], r["optimal"], r["loss"]) for r in csv.DictReader(io.StringIO(out))
    ]
    assert rows == [
        ("'=anna", "True", "True", "0"),
        ("bert", "True", "False", "2"),
        ("cas", "False", "False", "0"),
    ]
    assert (status, "gone: no such file" in err) == (2, True)
    assert [line.split()[0] for line in ss(command).out.splitlines()] == [
        "file",
        "=anna",
        "bert",
        "cas",
    ]
    assert "error" in json.loads(ss(command, "--json").out.splitlines()[1])


def test_play_ends_with_the_same_review(ss):
    played = ss(f"play {GRAPH} --as both", stdin="0,1\nundo\n" + FLAWED.replace(" ", "\n")).out
    assert played.endswith("\n" + ss(f"review {GRAPH} --line -", stdin=FLAWED).out)


def test_a_win_that_goes_round_in_circles_is_not_finished(ss, tmp_path):
    (game := tmp_path / "dither.py").write_text("""
class Spot(int):
    def moves(self): return [["win", "wait"], ["back"], []][self]
    def apply(self, move): return Spot(["back", "wait", "win"].index(move))
    def score(self, move): return 0, False
    def payoff(self): return -1
def start(): return Spot(0)
""")
    for line, is_optimal in ("wait back", False), ("wait back win", True):
        answer = json.loads(ss(f"review {game} --line - --json", stdin=line)[1])
        assert (answer["complete"], answer["optimal"]) == (is_optimal, is_optimal)


def test_a_draw_ends_where_a_position_returns(ss):
    game = EXAMPLES / "mu_torere.py"
    out = ss(f"review {game} --line -", stdin=ss(f"solve {game}")[1])[1]
    assert out == "The line is legal and optimal.\n"


@pytest.mark.parametrize(
    ("game", "text"),
    [
        (BOARD, "[5, 2, 1]"),
        (BOARD, "['5', '2', '1']"),
        (BOARD, "Moves: 5 2 1"),
        (BOARD, "5  # up\n2 1 # and left"),
        ("edge-removal --graph cycle:3", "[(0, 1), (0, 2), (1, 2)]"),
    ],
)
def test_a_line_as_a_students_program_prints_it(ss, game, text):
    assert ss(f"review {game} --line -", stdin=text)[1] == "The line is legal and optimal.\n"


def test_csv_says_what_it_leaves_out(ss):
    assert "no room for --each-move" in ss("solve edge-removal --graph path:2 --csv --each-move")[2]


def test_a_hash_in_a_moves_name_starts_no_comment(ss, tmp_path):
    (graph := tmp_path / "g.csv").write_text('"a #1","b # c"\n"b # c",d')
    out = ss(
        f"review edge-removal {graph} --line -", stdin=ss(f"solve edge-removal {graph}").out
    ).out
    assert out == "The line is legal and optimal.\n"


LADDER = """
class Rung(int):
    def moves(self): return ["d", "u"] if self < {top} else ["d"]
    def apply(self, move): return Rung(abs(self + (1 if move == "u" else -1)))
    def solved(self): return self == 0
def start(): return Rung({start})
"""


@pytest.mark.parametrize("stride", ["d", "udd", "uud"])
def test_the_work_grows_in_proportion_to_the_line(ss, tmp_path, stride):
    def visits(count):
        (game := tmp_path / "ladder.py").write_text(LADDER.format(start=count, top=3 * count))
        line = stride * count
        answer = ss(f"review {game} --engine breadth-first --json --line -", stdin=line).json
        assert losses(answer) == [2 * (move == "u") for move in line]
        assert {step["better"] for step in answer["steps"]} <= {None, "d"}
        return answer["visited"]

    assert visits(320) < 6 * visits(80)
