"""Dots-and-Boxes: its rules against edge removal, and boards as people draw them."""

from random import Random

import pytest

from games import boxes, edge_removal
from games.graphs import Graph, named_graph
from statespace import InputError, Source, check, enumerate_states, listening, solve

CLEAN = "+-+ +\n|A|\n+-+-+\n    |\n+ + +\n"
LEFT = ["b1-c1", "c1-c2", "a2-a3", "b2-b3", "a3-b3", "b3-c3"]


def test_an_empty_board_is_the_graph_of_that_name():
    for size in "1x1", "1x3", "3x1", "2x3":
        assert tuple(boxes.start(size=size).edges()) == named_graph(f"boxes:{size}").edges


@pytest.mark.parametrize(
    ("engine", "sizes"), [("minimax", "1x4 2x3 3x2 3x3"), ("native", "2x3 2x3 3x2")]
)
def test_any_position_has_the_value_that_edge_removal_gives(engine, sizes):
    random = Random(1)
    for size in sizes.split() * 5:
        board = boxes.start(size=size)
        for line in random.sample(board.moves(), len(board.moves()) - 9):
            board = board.apply(line)
        coins = edge_removal.start(Graph(len(board.grid.sides), board.edges()))
        assert solve(board, engine=engine).value == solve(coins, engine="minimax").value
        assert boxes.start(Source(str(board))) == board
        assert str(boxes.start(Source(str(board)))) == str(board)


def test_the_rules_keep_their_promises():
    assert check(boxes.start(size="1x3")).faults == ()


def test_a_square_board_has_eight_symmetries_and_an_oblong_one_four():
    # By Burnside's lemma.
    for size, states in ("1x1", 6), ("1x2", 48), ("2x2", 570):
        assert enumerate_states(boxes.start(size=size), up_to_symmetry=True).states == states


def test_a_box_gets_the_initial_of_whoever_closes_it():
    board = boxes.start(size="1x1")
    for line in "a1-b1", "a2-a1", "b1b2", "a2-b2":
        board = board.apply(line)
    assert str(board) == "  a   b\n1 +---+\n  | B |\n2 +---+"
    assert len(board.picture().edges) == 4 and dict(board.picture().captions)[0.5, 0.5].player == 1
    with pytest.raises(ValueError, match="no line"):
        board.apply("a1-b1")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("+", "."),
        CLEAN.replace("+", "o").replace("A", "o"),
        CLEAN.replace("+", "•").replace("-", "─").replace("|", "│"),
        "\ufeffExercise 3.\r\n\r\n" + CLEAN.replace("\n", "  \r\n") + "\r\nAbe to move\r\n",
        "```\n + - +  +  # a comment\n |Abe|\n |   |\n +---+--+\n        |\n +   +  +\n```",
        "  a   b   c\n1 +---+   +\n  | × |\n2 +---+---+\n          |\n3 +   +   +",
        CLEAN.replace("+", "*").replace("A", "#"),
        "╔═╦ ╗\n║█║\n╠═╬═╣\n    ║\n╚ ╩ ╝",
        "+-+ +   Abe: 1\n|A|     Bea: 0\n+-+-+ 2\n# the bottom row\n    | # right\n+ + +  to move",
        "1. +-+ +\n1  |A|\n2. +-+-+\n2      |\n3. + + +",
        "+-------+\t+\n|\t|\n+-------+-------+\n\t\t|\n+\t+\t+",
    ],
)
def test_a_board_may_be_drawn_in_many_ways(text):
    assert boxes.start(Source(text)).moves() == LEFT


@pytest.mark.parametrize("text", ["+ +\n\n+ +", "+ +\n+ +"])
def test_a_row_without_lines_may_be_blank_or_left_out(text):
    assert boxes.start(Source(text)) == boxes.start(size="1x1")


def test_boxes_that_are_taken_are_said_to_be_left_out_of_the_score():
    with listening((notes := []).append):
        boxes.start(Source(CLEAN))
    assert notes[-1].endswith("taken already: A 1.")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no row of dots"),
        ("+-+ +\n", "line 1: a board needs at least two rows"),
        ("+-+ +\n|\n+-+\n", "line 3: expected 3 dots, found 2"),
        ("+-+ +\n|\n+--+ +\n", "line 3: these dots are not straight below"),
        ("+-+ +\n |\n+-+ +\n", "line 2: the line in column 2 is below no dot"),
        ("+-+ +\n|A\n+-+ +\n", "line 2: a box is marked A, but lacks a side"),
        ("+-+ +\n|?|\n+-+ +\n", "line 2: '\\?' in column 2"),
        ("+-+ +\n\n+-+ +\n| |\n", "line 4: this looks like a part of the board"),
        ("+-+ +\n\n+-+ +\n\n+-+ +-\n", "line 5: this looks like a part of the board"),
        ("+-+ +\n\n+-+ +\n\n+ + x\n", "line 5: this looks like a part of the board"),
        ("Abe: + + +\n\n+-+ +\n\n+ + +", "line 1: this looks like a part of the board"),
        ("x x x\n\n+-+ +\n\n+ + +", "line 1: this looks like a part of the board"),
        ("+-+ +\n\n+ + +\n|     Abe", "line 4: this looks like a part of the board"),
        ("+-+ +\n #|\n+ + +", "line 2: a box is marked #"),
        ("+-+ +\n#   #\n+ + +", "line 2: '#' in column 1"),
        ("+-+ +\n. . .\n+ + +", "line 2: two kinds of dots"),
        ("+- -+\n\n+   +", "line 1: .* has a gap"),
        ("1 + +\n2 + +\n\n1 + +\n2 + +", "line 4: a second board"),
        ("+ +\n" * 27, "limit of 25"),
    ],
)
def test_a_faulty_drawing_is_refused_with_its_line(text, message):
    with pytest.raises(InputError, match=message):
        boxes.start(Source(text))


def test_the_command_names_lines_and_takes_them_back(ss):
    answer = ss("solve boxes --size 2x2 --json").json
    assert (answer["value"], answer["line"][0]["move"]) == (2, "a1-b1")
    after = " ".join(step["move"] for step in answer["line"][:-1])
    assert ss("solve boxes --size 2x2 --json --after", after).json["value"] == 1


def test_a_generated_board_offers_no_box_while_it_need_not():
    for seed in range(10):
        board = boxes.start(Source(boxes.generate(Random(seed), size="3x3", lines=8)))
        assert len(board.moves()) == 16 and not any(board.score(m)[0] for m in board.moves())
