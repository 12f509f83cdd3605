"""Pictures, and where on them each move is made."""

import ast
import re
import runpy
from typing import NamedTuple
from xml.etree import ElementTree

import pytest
from attrs import frozen
from helpers import ROOT

from games import boxes, edge_removal, sliding
from statespace import Diagram, Piece, Tiles, state_graph, to_svg
from statespace.core.messages.dutch import DUTCH
from statespace.core.model import Model
from statespace.core.position import Position
from statespace.export.page.document import SAID_IN_MARKUP, SAID_IN_SCRIPT
from statespace.export.pictures.gestures import Gestures, arrow_keys, picture_at
from statespace.export.pictures.of_state import picture_of, text_of
from statespace.export.pictures.pieces import PLAYER_COLOURS
from statespace.export.shapes import VIOLET


def example(name, **options):
    return runpy.run_path(str(ROOT / f"docs/examples/{name}.py"))["start"](**options)


def after(start, *names):
    """The start's position, and the one after the moves of these names."""
    model = Model.of(start)
    first = position = Position(model, model.start)
    for name in names:
        position = position.after({str(m): m for m in position.state.moves()}[name])
    return first, position


def place(start, line):
    """Where the last move of a line is made: its gesture, and each spot's kind and points."""
    *names, last = line.split()
    first, position = after(start, *names)
    found = dict(zip(map(str, position.state.moves()), Gestures(first).at(position), strict=True))
    gesture = found[last]
    return gesture and [gesture.kind, *((s.kind, *s.points) for s in gesture.spots)]


class Scripted(NamedTuple):
    """A board as text, whose moves are named after the boards that they lead to."""

    text: str
    results: tuple = ()

    def moves(self):
        return self.results

    def apply(self, move):
        return Scripted(move)

    def __str__(self):
        return self.text.replace("/", "\n")


@pytest.mark.parametrize(
    ("name", "line", "expected"),
    [
        ("tic_tac_toe", "5 6", ["place", ("cells", (2, 1))]),
        ("hex", "1 9", ["place", ("cells", (1, 1))]),
        ("connect_four", "3 3", ["place", ("column", (2, 4))]),
        ("hanoi", "AC AB CB", ["carry", ("column", (2, 2)), ("column", (1, 1))]),
        ("peg_solitaire", "d2-d4", ["carry", ("cells", (3, 1)), ("cells", (3, 3))]),
        ("peg_solitaire", "f4-d4", ["carry", ("cells", (5, 3)), ("cells", (3, 3))]),
        ("kalah", "1", ["place", ("cells", (1, 2))]),
        ("kalah", "1 1", ["place", ("cells", (3, 0))]),
        ("dobutsu", "b2b3", ["carry", ("cells", (3, 2)), ("cells", (3, 1))]),
        ("dobutsu", "b2b3 b4b3 C*a2", ["carry", ("cells", (6, 3)), ("cells", (2, 2))]),
        ("dobutsu", "b2b3 b4b3 C*a2 C*c3", ["carry", ("cells", (0, 0)), ("cells", (4, 1))]),
        ("jugs", "empty-3", ["carry", ("column", (0, 3), (0, 4), (0, 5)), ("cells", (1, 5))]),
        ("pocket_cube", "U2", ["place", ("cells", (2, 0), (3, 0), (2, 1), (3, 1))]),
        ("pig", "roll 6", None),
    ],
)
def test_the_examples_moves_are_where_one_would_click(name, line, expected):
    assert place(example(name), line) == expected


def test_the_built_in_games_moves_are_where_one_would_click():
    assert place(boxes.start(size="2x2"), "b1-b2") == ["place", ("edge", (1, 0), (1, 1))]
    graph = edge_removal.start(graph="star:3")
    ends = graph.picture().places[0], graph.picture().places[2]
    assert place(graph, "(0,1) (0,2)") == ["place", ("edge", *ends)]
    tiles = sliding.start(start="1 2/0 3")
    assert place(tiles, "3") == ["slide", ("cells", (1, 1)), ("cells", (0, 1))]


@pytest.mark.parametrize("count", range(2, 8))
def test_a_flip_is_made_at_the_lowest_pancake_that_turns(count):
    start = example("pancakes", sizes="3 7 1 6 4 2 5")
    assert place(start, str(count)) == ["place", ("cells", (0, count - 1))]


@pytest.mark.parametrize(
    ("board", "result", "expected"),
    [
        (".OX/...", "XXX/...", ["place", ("cells", (0, 0))]),
        (".O./OXO", ".OX/O.O", ["carry", ("cells", (1, 1)), ("cells", (2, 0))]),
        ("K.r/...", "..K/...", ["carry", ("cells", (0, 0)), ("cells", (2, 0))]),
        ("AA../B...", "..AA/B...", ["carry", ("cells", (0, 0), (1, 0)), ("cells", (3, 0))]),
        ("@$./#$.", ".@$/#$.", ["carry", ("cells", (0, 0)), ("cells", (1, 0))]),
        (".../...", "#../#..", ["pair", ("cells", (0, 0)), ("cells", (0, 1))]),
        ("ab/cd", "ab/cd", None),
    ],
    ids=["flip", "step", "capture", "block", "push", "domino", "pass"],
)
def test_a_board_that_is_only_text_can_be_played_on(board, result, expected):
    assert place(Scripted(board, (result,)), result) == expected


def test_arrow_keys_need_a_direction_of_its_own_for_every_move():
    def keys(start):
        position = after(start)[0]
        names = list(map(str, position.state.moves()))
        return arrow_keys(picture_at(position), names, Gestures(position).at(position))

    assert keys(sliding.start(start="1 2/0 3")) == ["down", "left"]
    assert keys(Scripted("somewhere", ("U", "left"))) == ["up", "left"]
    assert keys(example("hanoi")) == keys(example("pocket_cube")) == []


def test_a_picture_keeps_its_point_of_view():
    rows = picture_at(after(example("kalah"), "3")[1]).rows
    north, stores, south = ([str(cell) for cell in row if cell is not None] for row in rows)
    assert (north, stores, south) == (["2", "2", "3"], ["0", "1"], ["2", "2", ""])
    scores = picture_at(after(example("pig"), "roll", "6", "hold")[1]).rows[0]
    assert (scores[0], scores[-1]) == (Piece(6, 0), Piece(0, 1))


def test_the_cubes_net_shows_a_quarter_turn():
    rows = example("pocket_cube").apply("R").picture().rows
    net = ["".join(str(cell or " ") for cell in row) for row in rows]
    assert net == ["  UF", "  UF", "LLFDRRUB", "LLFDRRUB", "  DB", "  DB"]


def test_a_drawing_has_the_players_colours_and_marks_each_move_of_a_line():
    svg = state_graph(example("hex", size=2), only="line").to_svg()
    cards = [g for g in ElementTree.fromstring(svg).findall("{*}g") if g.get("class") == "node"]
    stones = [sorted(disc.get("fill") for disc in card.findall("{*}circle")) for card in cards]
    assert stones == [sorted((PLAYER_COLOURS * 2)[:count]) for count in range(4)]
    assert [len(card.findall(f"{{*}}path[@stroke='{VIOLET}']")) for card in cards] == [0, 1, 1, 1]


def test_a_record_without_a_picture_is_drawn_from_its_fields_and_never_as_its_repr():
    @frozen
    class Puzzle:
        tiles: tuple
        is_done: bool

    picture = picture_of(Puzzle(tuple(range(9)), False))
    assert (picture.rows[0], picture.captions[0][1]) == (("", "1", "2"), "is done: False")

    class Plain:
        def __init__(self):
            self.board, self._hash = [["X", "."], [".", "O"]], 7

    assert picture_of(Plain()) == Tiles(["X.", ".O"])
    stack = example("pancakes", sizes="2 1 3")
    widths = [piece.width for (piece,) in picture_of(stack).rows]
    assert widths[1] < widths[0] < widths[2]
    assert (text_of(stack), "Stack" in state_graph(stack).to_svg()) == ("2 1 3", False)


@pytest.mark.parametrize(
    "make",
    [
        lambda: Piece(colour='red" onload="'),
        lambda: Piece(player=2),
        lambda: Piece(width=0),
        lambda: Tiles(["ab"], "triangle"),
        lambda: Diagram([(0, 0)], [], clicks={"pass": [0, 0, 0]}),
    ],
)
def test_a_wrong_picture_is_refused(make):
    with pytest.raises(ValueError):
        make()


def test_rows_on_one_line_are_a_board_and_a_fraction_is_not():
    assert picture_of("X../.O./...") == Tiles(["X..", ".O.", "..."], "text")
    assert picture_of("1/2").rows == (("1/2",),)


def test_a_pieces_text_stays_text():
    class Board:
        def picture(self):
            return Tiles([[Piece("<b>", 0), ...]], "hexagon")

    assert [t.text for t in ElementTree.fromstring(to_svg(Board())).findall("{*}text")] == ["<b>"]


def test_the_terminal_shows_pieces_holes_and_captions(ss):
    out = ss(f"play '{ROOT}/docs/examples/kalah.py' --as both", stdin="3").out
    board = "     3   2   1\n    (2) (2) (3)\n(0)             (1)\n    (2) (2) ( )\n     1   2   3"
    assert board in out


def test_dutch_has_all_that_drawings_and_the_page_say():
    export = ROOT / "statespace/export"
    keys = SAID_IN_MARKUP.findall((export / "web/index.html").read_text("utf-8"))
    for path in export.glob("web/*.js"):
        keys += SAID_IN_SCRIPT.findall(path.read_text("utf-8"))
    for path in export.rglob("*.py"):
        calls = (n for n in ast.walk(ast.parse(path.read_bytes())) if isinstance(n, ast.Call))
        said = (call.args[0] for call in calls if ast.unparse(call.func).endswith("words"))
        keys += [key.value for key in said if isinstance(key, ast.Constant)]
    assert len(keys) > 150
    for key in keys:
        assert set(re.findall(r"\{\w+\}", key)) == set(re.findall(r"\{\w+\}", DUTCH[key])), key


def test_one_row_of_marks_is_a_board_unless_moves_change_its_length():
    slide = place(Scripted("XX_OO", ("X_XOO", "XXO_O")), "XXO_O")
    assert slide == ["slide", ("cells", (3, 0)), ("cells", (2, 0))]
    assert place(Scripted("Arad", ("Arid", "Sibiu")), "Arid") is None
    assert place(Scripted("120", ("121", "220")), "121") is None
