"""The fingerprint of some rules changes with all that they reach, and with nothing else."""

import os
import subprocess
import sys
from types import ModuleType

import pytest
from attrs import evolve

from games import boxes, edge_removal, sliding
from statespace import Rules
from statespace.core.reflection.fingerprint import fingerprint
from statespace.core.reflection.snapshot import RulesSnapshot

GAME = """
import enum, functools, re
from collections import deque, namedtuple
from dataclasses import dataclass, field
from fractions import Fraction
import numpy as np

WALLS, TABLE, QUEUE, UNUSED = {(1, "a"), (2, "b")}, np.zeros(3, int), deque([1]), 0
PATTERN, SHARE, is_wall = re.compile("a"), Fraction(1, 2), {3}.__contains__
Cell = namedtuple("Cell", "row column")
CELLS, LINKS = {Cell(0, "x"), Cell(1, "y")}, {"a": {}, "b": {}}
LINKS["a"]["b"], LINKS["b"]["a"] = LINKS["b"], LINKS["a"]

class Way(enum.Enum):
    UP, DOWN = 1, 2

class Level:
    def __init__(self):
        self.size, self.title = 3, "one"

def maker():
    bonus = 1
    @functools.cache
    def helper(extra=0):
        return bonus + extra
    return helper
helper, scaled = maker(), functools.partial(pow, 2)

class Base:
    LIMIT = 5
    @property
    def room(self):
        return self.LIMIT - settings.SIZE

@dataclass(frozen=True)
class State(Base):
    at: int
    level: Level
    doors: frozenset = field(compare=False)

    def moves(self):
        used = WALLS, TABLE, QUEUE, PATTERN, SHARE, CELLS, LINKS, is_wall(1), scaled(2), list(Way)
        return [self.room, helper(), self.level.size, self.doors, used] * (self.at > 0)

    def picture(self):
        return open("never read")

start = State(0, Level(), frozenset("ab"))
"""


def loaded(source=GAME):
    scope = {"__name__": "game", "settings": ModuleType("settings")}
    scope["settings"].SIZE = 3
    exec(source, scope)
    return scope


@pytest.mark.parametrize(
    "change",
    [
        "WALLS.add((3, 'c'))",
        "TABLE[2] = 1",
        "TABLE = TABLE.reshape(3, 1)",
        "QUEUE.append(2)",
        "PATTERN = re.compile('b')",
        "SHARE = Fraction(1, 3)",
        "is_wall.__self__.add(4)",
        "CELLS.pop()",
        "LINKS['b']['c'] = {}",
        "Way = enum.Enum('Way', {'UP': 1, 'DOWN': 3})",
        "scaled = functools.partial(pow, 3)",
        "helper.__wrapped__.__closure__[0].cell_contents = 2",
        "helper.__wrapped__.__defaults__ = (1,)",
        "Base.LIMIT = 6",
        "State.LIMIT = 6",
        "Base.room = property(lambda self: 0)",
        "State.solved = lambda self: True",
        "settings.SIZE = 4",
        "start.level.size = 4",
        "start = State(0, start.level, frozenset('a'))",
    ],
)
def test_a_change_to_what_the_rules_reach_is_seen(change):
    scope = loaded()
    before, snapshot = fingerprint(scope["start"]), RulesSnapshot(scope["start"])
    assert snapshot.matches(scope["start"])
    exec(change, scope)
    assert fingerprint(scope["start"]) not in (before, None)
    assert not snapshot.matches(scope["start"])


@pytest.mark.parametrize(
    "change",
    [
        "UNUSED = 1",
        "start.level.title = 'two'",
        "State.picture = None",
        "start.moves()",
        "start = State(7, Level(), frozenset('ba'))",
    ],
)
def test_other_changes_are_not(change):
    scope = loaded("# a comment\n" + GAME)
    exec(change, scope)
    assert fingerprint(scope["start"]) == (fingerprint(loaded()["start"]) or "known")


def test_each_process_finds_the_same():
    script = (
        "from games import sliding\n"
        "from statespace.core.reflection.fingerprint import fingerprint\n"
        f"import types; settings = types.ModuleType('settings'); settings.SIZE = 3\n{GAME}\n"
        "print(fingerprint(start), fingerprint(sliding.start(grid='3x3')))"
    )
    wanted = [fingerprint(loaded()["start"]), fingerprint(sliding.start(grid="3x3"))]
    for seed in "12":
        environment = os.environ | {"PYTHONHASHSEED": seed}
        found = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
        assert found.split() == wanted


@pytest.mark.parametrize(
    "expression",
    [
        "open('walls.txt').read()",
        "PATH.read_text()",
        "np.loadtxt('walls.txt')",
        "np.random.rand()",
        "random.random()",
        "choice([1, 2])",
        "time.time()",
        "globals()['WALLS']",
        "next(GENERATOR)",
        "Source.read('walls.txt')",
    ],
)
def test_rules_that_look_outside_the_program_are_unknown(expression):
    source = f"""
import pathlib, random, time, numpy as np
from random import choice
from statespace import Source
PATH, GENERATOR = pathlib.Path("walls.txt"), (n for n in range(3))
class State(int):
    def moves(self): return {expression}
"""
    start = loaded(source)["State"](0)
    assert fingerprint(start) is None
    assert not RulesSnapshot(start).matches(start)


HIDDEN = """
from typing import NamedTuple
class Plain:
    def __init__(self, at, walls): self.at, self.walls, self._hash = at, walls, hash(at)
    def key(self): return self.at
    def __eq__(self, other): return self.key() == other.key()
    def __hash__(self): return self._hash
    def moves(self): return self.walls
class Named(NamedTuple):
    at: int
    walls: set
    def __eq__(self, other): return self.at == other.at
    def moves(self): return self[1]
class Nested(tuple):
    def __new__(cls, at, walls): return tuple.__new__(cls, [(Plain(at, walls),)])
    def moves(self): return self[0][0].walls
class Number(int):
    def __new__(cls, at, walls):
        self = int.__new__(cls, at)
        self.the_walls = walls
        return self
    def moves(self): return getattr(self, "the_" + "walls".lower())
"""


@pytest.mark.parametrize("name", ["Plain", "Named", "Nested", "Number"])
def test_a_field_that_equality_ignores_belongs_to_the_rules(name):
    kind = loaded(HIDDEN)[name]
    assert fingerprint(kind(0, {1})) == fingerprint(kind(5, {1})) != fingerprint(kind(0, {2}))


def test_a_snapshot_sees_a_change_to_a_compared_field_that_two_states_share():
    kind, walls = loaded("class State(tuple):\n def moves(self): return []")["State"], {1}
    snapshot = RulesSnapshot(kind((0, walls)))
    assert snapshot.matches(kind((1, walls)))
    walls.add(2)
    assert not snapshot.matches(kind((0, walls)))


def test_a_module_that_the_rules_import_late_is_followed(monkeypatch):
    monkeypatch.setitem(sys.modules, "level_data", module := ModuleType("level_data"))
    source = "class State(int):\n def moves(self):\n  from level_data import WALLS\n  return WALLS"
    module.WALLS, start = [1], loaded(source)["State"](0)
    before = fingerprint(start)
    module.WALLS = [2]
    assert fingerprint(start) not in (before, None)


def test_packed_rules_are_known_by_their_functions_and_data():
    def state(data, start, step=1):
        def apply(data, state, move):
            return (state[0] + step,)

        return Rules(data=data, start=start, max_moves=0, moves=lambda *_: 0, apply=apply).state()

    assert fingerprint(state((1,), (0,))) == fingerprint(state((1,), (5,)))
    assert len({fingerprint(s) for s in (state((1,), (0,)), state((2,), (0,)))}) == 2
    assert len({fingerprint(s) for s in (state((1,), (0,)), state((1,), (0,), step=2))}) == 2


def test_the_positions_of_a_built_in_game_share_a_fingerprint():
    for start in sliding.start(grid="3x3"), edge_removal.start(graph="wheel:5"):
        before = fingerprint(start)
        assert before and fingerprint(start.apply(next(iter(start.moves())))) == before


def test_an_ignored_field_may_differ_if_moves_explain_it():
    start = boxes.start(size="2x2")  # who is to move is no part of its state
    child, sibling = map(start.apply, start.moves()[:2])
    assert fingerprint(child) != fingerprint(start)
    assert RulesSnapshot(start).matches(child) and RulesSnapshot(child).matches(start)
    assert RulesSnapshot(start, child).matches(sibling)
    assert not RulesSnapshot(start).matches(evolve(child, owners={0: "A"}))
