"""Several levels in one command: each gets its own answer, wherever the game keeps its walls."""

import csv
import io
import json
import sys
from pathlib import Path

import pytest

MAZE = """
from dataclasses import dataclass, field
from functools import cache
from typing import Literal
from statespace import Source

STEPS = dict(R=(0, 1), D=(1, 0), L=(0, -1), U=(-1, 0))
WALLS = set()

@cache
def is_wall(cell): return cell in WALLS

def remembers(cell, memo=dict()): return memo.setdefault(cell, cell in WALLS)

COPY = None
def copied():
    global COPY
    if COPY is None: COPY = frozenset(WALLS)
    return COPY

@dataclass(frozen=True)
class At:
    row: int
    col: int
    own: frozenset = field(compare=False)
    shared = frozenset()
    def moves(self):
        cells = dict((m, (self.row + r, self.col + c)) for m, (r, c) in STEPS.items())
        return [m for m, cell in cells.items() if 0 <= min(cell) <= max(cell) < 3 and not {test}]
    def apply(self, m): return At(self.row + STEPS[m][0], self.col + STEPS[m][1], self.own)
    def solved(self): return (self.row, self.col) == (2, 0)

def start(level: Source, /, door: Literal["shut", "open"] = "shut"):
    rows = enumerate(level.text.strip().split("/"))
    walls = frozenset((r, c) for r, row in rows for c, x in enumerate(row) if x == "#")
    walls -= frozenset([(1, 0)] * (door == "open"))
    {keep}
    return At(0, 0, {own})
"""
IN_GLOBAL = "WALLS.clear(); WALLS.update(walls)"
HOMES = {
    "a global": ("cell in WALLS", IN_GLOBAL, "None"),
    "a cached function": ("is_wall(cell)", IN_GLOBAL, "None"),
    "a memo": ("remembers(cell)", IN_GLOBAL, "None"),
    "a table made when first needed": ("cell in copied()", IN_GLOBAL, "None"),
    "a class attribute": ("cell in self.shared", "At.shared = walls", "None"),
    "an ignored field": ("cell in self.own", "pass", "walls"),
}
LONG, SHORT = ".../##./...", ".../.#./..."


@pytest.fixture(params=HOMES)
def maze(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    test, keep, own = HOMES[request.param]
    Path("maze.py").write_text(MAZE.format(test=test, keep=keep, own=own))
    Path("long").write_text(LONG), Path("short").write_text(SHORT)


def answers(run, key="length"):
    return [json.loads(line)[key] for line in run.out.splitlines()]


def test_each_file_gets_its_own_route(ss, maze):
    assert answers(ss("solve maze.py long short long --json")) == [6, 2, 6]


@pytest.mark.parametrize(
    "maze", ["a global", "a class attribute", "an ignored field"], indirect=True
)
def test_a_level_that_returns_is_remembered(ss, maze):
    assert answers(ss("solve maze.py long long long --json"), "engine")[2] == "memory"


def test_each_variant_is_timed_under_its_own_rules(ss, maze):
    run = ss("compare maze.py long --engines breadth-first --vary door --repeats 1 --table csv")
    assert [row["cost"] for row in csv.DictReader(io.StringIO(run.out))] == ["6", "2"]


def test_a_line_of_a_batch_that_begins_with_a_wall_is_no_comment(ss, maze):
    lines = ["# two mazes", "######", "#../##./...", "#todo", SHORT]
    run = ss("solve maze.py --batch - --json", stdin="\n".join(lines))
    assert (answers(run, "input_line"), answers(run)) == ([3, 5], [6, 2])


def test_a_board_that_is_commented_out_is_said_to_be(ss):
    run = ss("solve sliding --batch - --json", stdin="# 1 0 2 3\n1 0 2 3")
    assert (run.status, answers(run, "input_line")) == (0, [2])
    assert "line 1 is no position" in run.err


def test_a_memo_that_all_states_share_does_not_outlive_its_level(ss, tmp_path):
    (game := tmp_path / "shared.py").write_text("""
class Pile:
    def __init__(self, n, most, memo={}): self.n, self.most, self.memo = n, most, memo
    def __eq__(self, other): return self.n == other.n
    def __hash__(self): return self.n
    def moves(self): return self.memo.setdefault(self.n, range(1, min(self.n, self.most) + 1))
    def apply(self, take): return Pile(self.n - take, self.most)
    def score(self, take): return 0, False
    def payoff(self): return -1
def start(most: int = 2): return Pile(12, most)
""")
    assert answers(ss("solve", game, "--most", "2..5", "--json"), "value") == [-1, -1, 1, -1]


@pytest.mark.parametrize(
    ("holder", "place"),
    [
        ("numpy.zeros(1, int)", "memo[0]"),
        ("array.array('i', [0])", "memo[0]"),
        ("collections.deque([0])", "memo[0]"),
        ("collections.UserDict(most=0)", "memo['most']"),
        ("types.SimpleNamespace(most=0)", "memo.most"),
        ("Slotted()", "memo.most"),
    ],
)
def test_no_kind_of_memo_outlives_its_level(ss, tmp_path, holder, place):
    (game := tmp_path / "held.py").write_text(f"""
import array, collections, numpy, types
class Slotted:
    __slots__ = ("most",)
    def __init__(self): self.most = 0
memo = {holder}
class Pile(collections.namedtuple("Pile", "n")):
    def moves(self):
        {place} = {place} or MOST
        return range(1, min(self.n, {place}) + 1)
    def apply(self, take): return Pile(self.n - take)
    def solved(self): return not self.n
def start(most: int = 2):
    global MOST
    MOST = most
    return Pile(12)
""")
    assert answers(ss("solve", game, "--most", "1..3", "--json")) == [12, 6, 4]
