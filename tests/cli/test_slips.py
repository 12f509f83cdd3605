"""Slips in a first game get one line that names the cause, and never pass for a bug of ours."""

import sys
from pathlib import Path

import pytest

from cli.verbs.solve import session

WALK = """from collections.abc import Sequence
from dataclasses import dataclass
@dataclass(frozen=True)
class Walk:
    left: int
    def moves(self): return [1] if self.left else []
    def apply(self, move): return Walk(self.left - move)
    def solved(self): return not self.left
def start(left: int = 2): return Walk(left)
"""
SOLVED = "def solved(self): return not self.left"
SCORE = "def score(self, move): return 1, False"


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())


def walk(old, new):
    assert old in WALK
    Path("walk.py").write_text(WALK.replace(old, new))
    return "walk.py"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("(frozen=True)", "", "cannot be hashed; give its class frozen=True"),
        ("return [1] if", "[1] if", "moves() returns None"),
        ("return Walk(left)", "return Walk", "Walk is a class; give a state"),
        (SOLVED, f"{SOLVED}\n    def cost(self, move): pass", "cost gives None in the state"),
        (SOLVED, f"{SOLVED}\n    def estimate(self): pass", "estimate gives None in the state"),
        (SOLVED, f"{SCORE}\n    def bounds(self): return 1", "bounds gives 1 in the state"),
        (SOLVED, f"{SCORE}\n    __hash__ = None", "the state cannot be hashed"),
        (SOLVED, f"{SCORE}\nPLAYERS = 2", "PLAYERS must be the names of two players, not 2"),
        (SOLVED, f"{SCORE}\nPLAYERS = {{'X', 'O'}}", "PLAYERS must be"),
        (SOLVED, f"{SCORE}\nPHRASES = '{{player}} goes'", "PHRASES must be like"),
        (SOLVED, f"{SCORE}\nPHRASES = {{'en': '{{who}} goes'}}", "PHRASES must be like"),
        ("def start", "def sizes(state): return [1]\ndef start", "sizes must return a dict"),
        ("int = 2", "'Count' = 2", "annotations of start, name 'Count' is not defined"),
    ],
)
def test_a_slip_gets_one_line(ss, old, new, message):
    status, _, err = ss("solve", walk(old, new))
    assert (status, err.count("\n")) == (2, 1), err
    assert message in err
    assert "statespace itself" not in err


@pytest.mark.parametrize("name", ["sizes", "family", "EXAMPLES", "TRANSLATIONS"])
def test_a_variable_may_have_the_name_of_something_optional(ss, name):
    file = walk("def start", f"{name} = [3, 4]\ndef start")
    assert ss("solve", file, "--json").json["length"] == 2


def test_a_phrase_may_use_a_part_of_the_move(ss):
    file = walk(SOLVED, SCORE + "\nPHRASES = {'en': '{player} goes {move.real:02}'}")
    assert "Abe goes 01" in ss("solve", file).out


def test_generate_must_give_text(ss):
    file = walk("def start", "def generate(random): return [1]\ndef start")
    assert ss("generate", file) == (2, "", "Error: walk.py: generate must return text, not [1].\n")


@pytest.mark.parametrize("hint", ["tuple", "list", "Sequence[int]"])
def test_other_spellings_of_a_list_take_several_numbers(ss, hint):
    file = walk("left: int = 2): return Walk(left", f"legs: {hint} = (1,)): return Walk(sum(legs)")
    assert ss("solve", file, "--json", "--legs", 12, 3).json["length"] == 15


@pytest.mark.parametrize("hint", ["set[int]", "list[tuple[int, int]]"])
def test_text_is_never_split_into_letters(ss, hint):
    file = walk("left: int = 2): return Walk(left", f"legs: {hint} = ()): return Walk(len(legs)")
    assert ss("solve", file, "--json").json["length"] == 0
    assert "cannot be typed in" in ss("solve walk.py --legs 12").err


def test_a_bug_of_ours_is_reported_once_at_its_own_line(ss, monkeypatch):
    monkeypatch.setattr(session, "answer_puzzle", None)
    status, _, err = ss("solve", walk("", ""))
    assert (status, err.count("most likely a bug")) == (70, 1)
    assert "session.py" in err.splitlines()[1]
