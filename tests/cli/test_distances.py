"""Fastest wins, tablebases and route counts, through solve, play and review."""

import json
import sys
from pathlib import Path

import pytest

RACE = """
from statespace import Source
class Pile(int):
    def moves(self): return [take for take in (1, 2, 5) if take <= self]
    def apply(self, take): return Pile(self - take)
    def score(self, take): return 0, False
    def payoff(self): return -1
def start(file: Source | None = None, /, stones: int = 5):
    return Pile(file.text if file else stones)
"""


@pytest.fixture(autouse=True)
def race(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    Path("race.py").write_text(RACE)


def test_the_fastest_win_and_the_distance_beside_each_move(ss):
    assert ss("solve race.py --json").json["best_move"] == "2"
    answer = ss("solve race.py --fastest --each-move --json").json
    assert (answer["best_move"], answer["distance"]) == ("5", 1)
    assert [(row["value"], row["distance"]) for row in answer["move_values"]] == [
        (-1, 4),
        (1, 3),
        (1, 1),
    ]
    rows = ss("solve race.py --fastest --each-move").out.splitlines()[-2:]
    assert [" ".join(row.split()) for row in rows] == ["2 +1 in 3 moves", "5 +1 in 1 move best"]


def test_a_tablebase_serves_every_verb_and_a_damaged_one_is_refused_once(ss):
    assert ss("tablebase race.py --stones 9 -o race.tb").status == 0
    out = ss("solve race.py --tablebase race.tb --batch - --json", stdin="9\n5\n").out
    answers = [(a["engine"], a["value"]) for a in map(json.loads, out.splitlines())]
    assert answers == [("tablebase", -1), ("tablebase", 1)]
    assert "Bea plays 5\n" in ss("play race.py --stones 6 --tablebase race.tb", stdin="1").out
    answer = ss("review race.py --tablebase race.tb --json --line -", stdin="1 2 2").json
    assert [step["loss"] for step in answer["steps"]] == [2, 2, 0]
    Path("race.tb").write_bytes(Path("race.tb").read_bytes()[:-9])
    status, out, err = ss("solve race.py --tablebase race.tb --batch -", stdin="9\n5\n")
    assert (status, out, err.count("Error")) == (2, "", 1)


def test_routes_are_counted(ss):
    line = "solve sliding --start '3 2/1 0' --count-routes"  # across a ring, so either way round
    assert ss(line, "--json").json["routes"] == 2
    assert "this one included: 2." in ss(line).out
