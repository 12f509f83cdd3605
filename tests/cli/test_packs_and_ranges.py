"""`--levels` and ranges: many positions in one command, each with its own answer."""

import csv
import io
import json
import sys
from pathlib import Path

import pytest

from cli.verbs.solve.levels import levels_in
from statespace import Source

ONE, TWO = "#####\n#@$.#\n#####\n", "  ####\n###  #\n#@ $.#\n######\n"
PACKS = {
    "numbered comments": (f"; 1\n\n{ONE}\n; 2\n'Duh!'\n\n{TWO}", ["1", "2"]),
    "only blank lines": (f"\n{ONE} \n\n{TWO}\n\n", ["", ""]),
    "only titles": (f"Level 1\n{ONE}Level 2: Hard\n{TWO}", ["Level 1", "Level 2: Hard"]),
    "titles with marks": (f"Mr. X\n{ONE}\n$5 + tax @ home\n{TWO}", ["Mr. X", "$5 + tax @ home"]),
    "bare numbers": (f"My pack, v1.0\n=====\n\n1\n{ONE}\n#2\n{TWO}", ["1", "2"]),
    "numbers below": (f"Sasquatch\n\n{ONE}; 1\n\n{TWO}; 2\n", ["1", "2"]),
    "hash comments": (f"# The first\n{ONE}\n# Level 2\n{TWO}", ["The first", "Level 2"]),
    "notes below": (
        f":: A .sok file\nTitle: All\n\n{ONE}Title: Easy\nAuthor: A. N. Other\nSolution\nR\n\n"
        f"{TWO}Title: Less so\nComment:\nIt was:\n#@$.#\nComment-End:\nMoves: 2\n\x1a",
        ["Easy", "Less so"],
    ),
    "one title below": (f"; 1\n{ONE}\n; 2\n{TWO}Title: Last\n", ["1", "Last"]),
    "joined files": (f";a\n{ONE}\ufeff;b\n{TWO}", ["a", "b"]),
}


def texts(pack):
    return [level.source.text for level in levels_in(Source(pack))]


@pytest.mark.parametrize("name", PACKS)
def test_sokoban_packs_as_they_are_saved(name):
    pack, titles = PACKS[name]
    assert texts(pack) == [ONE, TWO]
    assert [level.title for level in levels_in(Source(pack))] == titles


@pytest.mark.parametrize(
    "level",
    [
        "ABBC\nABBC\nDEEF\n",
        "red blue red\nblue red blue\n",
        "12\n",
        "board: 1 2\nposition 3\n",
        ";a;b\na;0;1\nb;1;0\n",
        "0 1\n# the rim\n1 2\n",
        "X  \n   \n  O\n",
        "#####\n# key and door\n#####\n",
        "#####\n#@$.#\n#####\nfuel 3\n",
        "#####\nx@$.#\n#@$.# here\n#####\n",
        "#@$.#\n.....\n.ab.c\nab..#\n",
        "5#|#@$.#|5#\n",
    ],
)
def test_a_line_that_could_be_data_is_never_passed_over(level):
    assert texts(f"; 1\n{level}\n; 2\n{level}") == [level, level]


GAME = """
from typing import NamedTuple
from statespace import Source
STEPS = set()
class At(NamedTuple):
    left: int
    def moves(self): return [step for step in sorted(STEPS) if step <= self.left]
    def apply(self, step): return At(self.left - step)
    def solved(self): return self.left == 0
def start(level: Source | None = None, /, length: int = 0, steps: tuple[int, ...] = (1,)):
    first, *others = map(int, level.text.split()) if level else [0]
    STEPS.update(others or steps)
    return At(first + length)
"""


@pytest.fixture
def stairs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    Path("stairs.py").write_text(GAME)


def answers(run):
    return list(map(json.loads, run.out.splitlines()))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_each_level_gets_its_own_answer_even_after_a_bad_one(ss, stairs, encoding):
    pack = "; Café\n6\n3\n\n; 7\nsix\n\n6\n1\n"
    Path("pack").write_text(pack, encoding, newline="\r\n")
    run = ss("solve stairs.py --levels pack --json")
    found = [(each["name"], each["input_line"], each.get("length")) for each in answers(run)]
    assert found == [("Café", 2, 2), ("Level 7", 6, None), ("Level 3", 8, 6)]
    assert run.status == 2 and "Error: pack, line 6: stairs.py, line 11" in run.err


def test_several_ranges_give_every_combination(ss, stairs):
    found = answers(ss("solve stairs.py --length 5..6 --steps 1 2..3 --json"))
    assert [(each["options"], each["length"]) for each in found] == [
        ({"length": 5, "steps": [1, 2]}, 3),
        ({"length": 5, "steps": [1, 3]}, 3),
        ({"length": 6, "steps": [1, 2]}, 3),
        ({"length": 6, "steps": [1, 3]}, 2),
    ]
    assert found[0]["name"] == "length 5, steps 1 2"


def test_a_range_has_a_column_that_hides_no_other(ss, stairs):
    run = ss("solve stairs.py --levels - --length -2..0 --steps 2..2 --csv", stdin="4")
    rows = csv.DictReader(io.StringIO(run.out))
    assert [(row["option_length"], row["steps"], row["length"]) for row in rows] == [
        ("-2", "2", "1"),
        ("-1", "2", ""),
        ("0", "2", "2"),
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("solve stairs.py --length 3..2", "from low to high"),
        ("solve stairs.py --length 1...3", "a range such as 2..5"),
        ("solve stairs.py --length 1..99999999999999999999", "limit of 10,000"),
        ("dot stairs.py --length 1..2", "'--length': 1..2 is a range, which only solve"),
        ("enumerate stairs.py --steps 1 2..3", "'--steps': 2..3 is a range"),
        ("enumerate stairs.py --length two", "it takes a whole number, not 'two'"),
        ("solve stairs.py --levels -", "holds no level"),
        ("solve stairs.py stairs.py --levels -", "not both"),
    ],
)
def test_what_is_wrong_gets_one_line(ss, stairs, line, cause):
    run = ss(line, stdin="; only a title")
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1) and cause in run.err


def test_every_line_of_an_answer_is_indented_under_its_name(ss, stairs):
    Path("stairs.py").write_text(
        GAME.replace("return [step", "return [f'up {step}'").replace("- step", "- int(step[3:])")
    )
    title, *details = ss("solve stairs.py --length 3..3").out.splitlines()
    assert (title, details) == ("length 3: The shortest route takes 3 moves.", ["  up 1"] * 3)


def test_a_level_whose_rules_fail_in_the_search_does_not_end_the_pack(ss, stairs):
    Path("stairs.py").write_text(GAME.replace("At(self.left - step)", "At(self.left - 4 // step)"))
    run = ss("solve stairs.py --levels - --json", stdin="4 2\n\n4 0\n\n6 2\n")
    assert [each.get("length") for each in answers(run)] == [2, None, 3]
    assert run.status == 2 and "line 3: stairs.py, line 8, in apply: ZeroDivisionError" in run.err


def test_a_memo_does_not_pass_from_one_generated_position_to_the_next(ss, tmp_path):
    (game := tmp_path / "takes.py").write_text("""
from typing import NamedTuple
from statespace import Source
MEMO, drawn = {}, 0
class Pile(NamedTuple):
    n: int
    most: int
    def moves(self): return MEMO.setdefault(self.n, range(1, min(self.n, self.most) + 1))
    def apply(self, take): return Pile(self.n - take, self.most)
    def score(self, take): return 0, False
    def payoff(self): return -1
def start(level: Source, /): return Pile(12, int(level.text))
def generate(random):
    global drawn
    return str(drawn := drawn + 1)
""")
    assert ss("generate", game, "--value", "-1", "--count", "4").out.split() == list("1235")
