"""Boards as people write them, and the notes about the goal."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from more_itertools import chunked

from games import sliding
from games.sliding.reading import read_board
from statespace import InputError, Source, listening


def notes_for(**options):
    notes = []
    with listening(notes.append):
        sliding.start(**options)
    return " ".join(notes)


@pytest.mark.parametrize(
    "text",
    [
        *(f"1 2 3/4 5 {blank}" for blank in [*"0_xb.-6*#", "None"]),
        *(f"{top}\n1 2 3\n4 5 0" for top in ["2 3", "2x3", "6", "Puzzle 1", "My first puzzle"]),
        "2 3\n1 2 3 4 5 0",
        "1,2,3\n4,5,",
        "Puzzle,,,\n,,,\n1,2,3,\n4,5,,\n",
        "1\t2\t3\r\n4\t5\t\r\n",
        '"1";"2";"3"\n"4";"5";"0"',
        "1.0 2.0 3.0\n4.0 5.0 0.0",
        ",0,1,2\n0,1,2,3\n1,4,5,0",
        "+---+---+---+\n| 1 | 2 | 3 |\n| 4 | 5 |   |\n+---+---+---+",
        "┌───┬───┬───┐\n│ 1 │ 2 │ 3 │\n├───┼───┼───┤\n│ 4 │ 5 │   │\n└───┴───┴───┘\nMoves: 0.",
        "+-+-+-+\n|1|2|3|\n+-+-+-+\n|4|5| |\n+-+-+-+",
        "╔══╦══╦══╗\n║ 1║ 2║ 3║\n║ 4║ 5║  ║\n╚══╩══╩══╝",
        "1 2 3 # the top\n4 5 0\n# 6 7 8",
        "1 2 3\n4 5  ",
        "[[1, 2, 3], [4, 5, None]]",
        "123/450",
        "[[1, 2, 3], [4, 5, 0]]",
        "{{1,2,3},{4,5,0}}",
        "b = [1 2 3; 4 5 0]",
        "1 2 3; 4 5 0",
    ],
)
def test_every_spelling_of_a_board_is_that_board(text):
    assert read_board(Source(text)) == ((1, 2, 3, 4, 5, 0), (2, 3))


@given(
    st.integers(2, 4),
    st.integers(1, 4),
    st.data(),
    st.sampled_from(" ,;\t"),
    st.sampled_from("/\n"),
)
@settings(max_examples=300)
def test_a_first_row_is_never_taken_for_a_size(rows, columns, data, separator, row_end):
    labels = tuple(data.draw(st.permutations(range(rows * columns))))
    lines = [separator.join(map(str, labels[at * columns :][:columns])) for at in range(rows)]
    assert read_board(Source(row_end.join(lines))) == (labels, (rows, columns))


@given(st.integers(2, 4), st.integers(2, 4), st.data(), st.sampled_from(["<2", ">2", ">4"]))
def test_a_blank_may_be_a_gap_in_straight_columns(rows, columns, data, layout):
    labels = tuple(data.draw(st.permutations(range(rows * columns))))
    cells = [format(label or "", layout) for label in labels]
    for bar in " ", "│":
        text = "\n".join(bar + bar.join(row) + bar for row in chunked(cells, columns))
        assert read_board(Source(text)) == (labels, (rows, columns))


@pytest.mark.parametrize("number", [1, 9, 100])
def test_a_board_may_follow_its_number(number):
    labels = (1, 2, 5, 3, 4, 0, 6, 7, 8)
    source = Source(" ".join(map(str, [number, *labels])))
    assert read_board(source).labels == read_board(source, grid=(3, 3)).labels == labels


def test_a_hash_for_the_blank_does_not_cut_the_board_short():
    assert read_board(Source("1 2 3 4 # 5 6 7 8")).labels == (1, 2, 3, 4, 0, 5, 6, 7, 8)


def test_a_first_label_is_no_number_on_a_grid_with_room_for_it():
    assert read_board(Source("9 1 2 5 3 4 0 6 7 8"), grid=(2, 5)).labels[0] == 9


@pytest.mark.parametrize(
    ("text", "pattern"),
    [
        ("1 2/2 0", "line 7: label 2 appears twice, and label 3 is missing"),
        ("1 2/7 0", "line 7.*'7'; label 3 is missing"),
        ("1 2 3 4 5 0", "line 7.*--grid"),
        ("1,,\n2,3,4", "the blank appears twice"),
        ("6 7 NaN\n0 1 2\n3 4 5", "line 7.*NaN"),
        ("1 2 3\n4 5", "line 8: expected 3 labels"),
        ("1 2 3\n10 11", "line 8: expected 3 labels"),
        ("1 2 3\n4   0", "line 8: expected 3 labels"),
        ("1 2 3\n4 5 6\n% 7 8", "line 9.*labels of a row"),
        ("1 2 3\n4 5 6\n# 7 8 last", "line 9.*labels of a row"),
        ("start: 6 7 8\n0 1 2\n3 4 5", "line 7.*labels of a row"),
        ("7 8 0 <- top\n1 2 3\n4 5 6", "line 7.*labels of a row"),
        ("3\n1 2 3\n4 5 0", "9 labels"),
        pytest.param("9" * 5000 + " 0/1 2", "line 7", id="huge label"),
        pytest.param("0 " * 100_000, "--max-vertices", id="huge board"),
    ],
)
def test_a_faulty_board_is_refused_with_its_line(text, pattern):
    with pytest.raises(InputError, match=pattern) as refusal:
        sliding.start(Source(text, "f", first_line=7))
    assert len(str(refusal.value)) < 200


@given(st.text("0123 ,;\n/x[]a", max_size=16))
@settings(max_examples=400)
def test_no_text_causes_a_crash(text):
    with suppress(InputError):
        sliding.start(Source(text))


@pytest.mark.parametrize(
    ("options", "suggested"),
    [
        ({"start": "1 2 3/4 5 6/7 0 8"}, True),  # nearer
        ({"start": "1 2/0 3"}, True),  # the only one in reach
        ({"start": "1 0 2/3 4 5/6 7 8"}, False),
        ({"start": "2 1 3/4 5 6/7 8 0"}, False),  # nearer, but out of reach
        ({"start": "1 2 3/4 5 6/7 0 8", "goal": "blank-first"}, False),
    ],
)
def test_blank_last_is_suggested_only_when_it_helps(options, suggested):
    assert ("--goal blank-last" in notes_for(**options)) == suggested


def test_the_goal_is_told_whenever_a_start_or_a_goal_is_given():
    assert "0 1/2 3" in notes_for(start="1 0/2 3")
    assert "1 2/0 3" in notes_for(grid="2x2", goal="spiral")
    assert not notes_for(grid="2x2")
