"""A programmer's own game, from a file or a plug-in, through the command."""

import json
import sys
from pathlib import Path
from xml.etree import ElementTree

import networkx
import pytest
from attrs import evolve
from mazes import Duel
from piles import Limits, Piles

from games import edge_removal, sliding
from statespace import listening, solve, state_graph

NIM = '''"""Take stones; the last one wins."""
from __future__ import annotations
from dataclasses import dataclass
from typing import Annotated, Literal

PLAYERS = ("Red", "Blue")

@dataclass(frozen=True)
class Nim:
    stones: int
    most: int
    last: int
    def moves(self): return range(1, min(self.most, self.stones) + 1)
    def apply(self, move): return Nim(self.stones - move, self.most, self.last)
    def score(self, move): return 0, False
    def payoff(self): return self.last
    def __str__(self): return f"{self.stones} stones"

def start(stones: Annotated[int, "100% of the pile."] = 5, most=2,
          goal: Literal["take", "leave"] = "take"):
    return Nim(stones, most, -1 if goal == "take" else 1)
'''
# Counts up to GOAL, by 1 or by stride(). It is a game too, if it is given `score`.
CLIMB = """from statespace import Rules
GOAL = 12
def stride():
    return 3
def moves(data, state, out):
    out[0], out[1] = stride(), 1
    return 2 if state[0] < GOAL else 0
def apply(data, state, move):
    return (state[0] + move,)
def solved(data, state):
    return state[0] == GOAL
def score(data, state, move):
    return 1, True
def start(duel: bool = False):
    ending = {"score": score} if duel else {"solved": solved}
    return Rules(start=(0,), max_moves=2, moves=moves, apply=apply, **ending,
                 show=lambda data, state: f"rung {state[0]}")
"""


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())


def write(name, text, old="", new=""):
    assert old in text
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text.replace(old, new))
    return name


@pytest.mark.parametrize("name", ["games.py", "cli.py", "statespace.py", "my-game.py", "a b/1.py"])
def test_a_file_may_have_any_name(ss_process, name):
    assert ss_process("solve", write(name, NIM), "--json").json["winner"] == "Red"


@pytest.mark.parametrize(("text", "states"), [(NIM, 6), (CLIMB, 15)], ids=["state", "packed"])
def test_one_file_gets_every_verb(ss, text, states):
    write("own.py", text)
    assert ss("solve own.py").status == 0
    assert ss("enumerate own.py --json").json["states"] == states
    assert ss("check own.py --no-compile").out == f"No faults in all {states} states.\n"
    assert ss("dot own.py -o own.svg").status == 0
    assert ElementTree.parse("own.svg").getroot().tag.endswith("svg")
    played = ss("play own.py", stdin="2\n2\n1\n" if text is NIM else "3\n" * 4).out
    assert ("Red (the first player) wins" if text is NIM else "Solved in 4 moves") in played


@pytest.mark.parametrize("verb", ["generate", "compare"])
def test_a_verb_that_needs_more_says_so_in_one_line(ss, verb):
    status, _, err = ss(verb, write("nim.py", NIM))
    assert (status, err.count("\n")) == (2, 1)


def test_parameters_become_options(ss):
    usage = " ".join(ss("solve", write("nim.py", NIM), "--help").out.split())
    for text in "the last one wins", "--stones N 100% of the pile. Default: 5.", "take|leave":
        assert text in usage
    assert ss("solve nim.py --stones 8 --most 3 --json").json["winner"] == "Blue"
    assert ss("solve nim.py --stones 4 --goal leave --json").json["winner"] == "Blue"
    assert "'--most': it takes a whole number" in ss("solve nim.py --most few").err


def test_start_may_be_the_class_of_the_states(ss):
    write("nim.py", NIM + "start = Nim\n")
    assert ss("solve nim.py --stones 3 --most 2 --last -1 --json").json["winner"] == "Blue"


def test_after_keeps_track_of_the_players(ss):
    answer = ss("solve", write("nim.py", NIM), "--json", "--after", 1).json
    assert (answer["to_move"], answer["winner"], answer["value"]) == ("Blue", "Blue", 1)
    assert answer["line"][0] == {"player": "Blue", "move": "1", "points": 0}
    assert "3 is not a legal move; try 1, 2." in ss("solve nim.py --after '1 3'").err


def test_a_distance_is_given_only_where_it_is_proved(ss):
    write("nim.py", NIM)
    assert ss("solve nim.py --json").json["distance"] is None
    assert ss("solve nim.py --engine retrograde --json").json["distance"] == 3


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("class Nim:", "class Nim", "nim.py, line 9: expected ':'"),
        ("PLAYERS =", "import no_such_thing #", "nim.py, line 6, in <module>: ModuleNotFound"),
        ("PLAYERS =", "raise SystemExit('bye') #", "nim.py, line 6, in <module>: SystemExit: bye"),
        ('"Blue")', '"Blue", "Green")', "PLAYERS must be the names of two players"),
        ("def start", "def begin", "needs a function `start`"),
        ("return Nim(stones,", "(stones,", "start must return a state. None is no state"),
        ("def score", "def points", "needs score(move) for a game, or solved()"),
    ],
)
def test_a_broken_file_gets_a_message(ss, old, new, message):
    status, _, err = ss("solve", write("nim.py", NIM, old, new))
    assert status == 2
    assert message in err


def test_a_missing_file_is_named(ss):
    assert ss("solve gone.py") == (2, "", "Error: gone.py: no such file or directory.\n")


def test_check_exits_with_1_at_a_fault(ss):
    outcome = ss("check", write("nim.py", NIM, "frozen=True"), "--json")
    assert (outcome.status, outcome.json["faults"][0]["kind"]) == (1, "hash")


def test_a_plug_in_is_listed_and_a_broken_one_hides_nothing(ss, monkeypatch, tmp_path):
    write("nim_plug_in.py", NIM)
    write("nim-1.dist-info/METADATA", "Name: nim\nVersion: 1\n")
    entries = "[statespace.games]\nnim = nim_plug_in\nbroken = no_such_thing\n"
    write("nim-1.dist-info/entry_points.txt", entries)
    monkeypatch.syspath_prepend(tmp_path)
    status, out, err = ss("games")
    assert status == 0
    assert [line.split()[0] for line in out.splitlines()] == [
        "boxes",
        "edge-removal",
        "nim",
        "sliding",
    ]
    assert "Take stones" in out
    assert "broken does not load" in err
    assert ss("solve nim --stones 6 --json").json["winner"] == "Blue"


@pytest.mark.parametrize("verb", ["solve", "enumerate", "dot"])
def test_an_exception_shows_the_line_and_the_state(ss, verb):
    write("nim.py", NIM, "self.stones - move,", "self.stones - move + 0 // (self.stones - 3),")
    status, _, err = ss(verb, "nim.py")
    assert status == 2
    assert err.startswith("Error: nim.py, line 14, in apply: ZeroDivisionError")
    assert "state: 3 stones\n  move: 1\n  reached by: " in err


@pytest.mark.parametrize("line", ["solve climb.py", "solve climb.py --duel", "enumerate climb.py"])
def test_an_exception_in_compiled_rules_shows_them_too(ss, line):
    write("climb.py", CLIMB, "+ move,", "+ move + 0 // (state[0] - 7),")
    status, _, err = ss(line, "--engine", "native")
    assert status == 2
    assert "Error: climb.py, line 9, in apply: ZeroDivisionError" in err
    assert "state: rung 7\n  move: 3\n  reached by: " in err


@pytest.mark.parametrize(
    ("line", "key", "answer"),
    [
        ("solve climb.py", "length", 4),
        ("solve climb.py --duel", "value", 12),
        ("enumerate climb.py --count", "states", 15),
    ],
)
def test_rules_that_do_not_compile_carry_on_in_python(ss, line, key, answer):
    write("climb.py", CLIMB, "return 3", "return eval('3')")
    outcome = ss(line, "--engine", "native", "--json")
    assert outcome.json[key] == answer
    assert not outcome.json["engine"].startswith("native")
    assert "in stride (climb.py, line 4)" in outcome.err


def test_a_rule_that_returns_the_wrong_type_is_named(ss):
    write("climb.py", CLIMB, "+ move,", "+ move / 1,")
    assert "in apply, which takes or returns" in ss("solve climb.py --engine native").err


def test_data_that_does_not_compile_is_named():
    class Wordy(Piles):
        def packed(self):
            return evolve(super().packed(), data=Limits({"most": 3}))

    notes = []
    with listening(notes.append):
        assert solve(Wordy(5, 4), engine="native").value == solve(Piles(5, 4)).value
    assert "data or start" in notes[-1]


def test_rules_that_allocate_still_compile(ss):
    write("climb.py", CLIMB, "return 3", "return sum([n for n in range(3)])")
    answer = ss("solve climb.py --engine native --json").json
    assert (answer["length"], answer["engine"]) == (4, "native-breadth-first")


def test_every_edit_changes_the_next_answer(ss_process):
    """No edit changes a file's size, which is all that Python's own cache sees within a second."""
    write("own/climb.py", CLIMB, "def stride():\n    return 3", "from legs import stride")
    write("own/legs.py", "LONG = 3\ndef stride():\n    return LONG + 0\n")
    for name, old, new, length in [
        ("own/climb.py", "", "", 4),
        ("own/legs.py", "LONG = 3", "LONG = 4", 3),
        ("own/climb.py", "+ move,", "+ 2   ,", 6),
    ]:
        write(name, Path(name).read_text(), old, new)
        answer = ss_process("solve own/climb.py --engine native --json").json
        assert (answer["length"], answer["engine"]) == (length, "native-breadth-first")


def test_states_and_graphs_draw_themselves_in_a_notebook():
    rules = {}
    exec(CLIMB.replace("rung", "<b>&"), rules)
    state = rules["start"]().state()
    for thing in state, state_graph(state):
        assert "<b>& 0" in "".join(ElementTree.fromstring(thing._repr_svg_()).itertext())
    for thing in edge_removal.start(graph="cycle:3"), sliding.start(grid="2x2"):
        assert ElementTree.fromstring(thing._repr_svg_()).tag.endswith("svg")


def test_a_state_graph_converts_to_networkx():
    duel = Duel([[(1, 0, False), (1, 2, True)], []], payoffs=[0, -1])
    graph = state_graph(duel).to_networkx()
    assert networkx.is_directed_acyclic_graph(graph)
    assert (graph.nodes[0]["state"], dict(graph.nodes(data="value"))) == (duel, {0: 1, 1: -1})
    assert list(graph.edges(data="moves")) == [(0, 1, (0,)), (0, 1, (1,))]


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("moves=lambda d, s, out: None, apply=lambda d, s, m: s", "moves must return a count"),
        ("moves=lambda d, s, out: 1, apply=lambda d, s, m: 1", "apply must return a tuple"),
    ],
)
def test_packed_rules_that_return_the_wrong_thing_are_refused(ss, tmp_path, rules, cause):
    game = tmp_path / "forgetful.py"
    start = f"Rules(start=(0,), max_moves=1, solved=lambda d, s: False, {rules})"
    game.write_text(f"from statespace import Rules\ndef start(): return {start}\n")
    run = ss("solve", str(game))
    assert run.status == 2
    assert cause in run.err


RING = """
from typing import NamedTuple
from statespace import Rules, Source

class Ring(NamedTuple):
    size: int

def moves(ring, state, out):
    out[0] = 1
    return 1

def apply(ring, state, move):
    return ((state[0] + 1) % ring.size,)

def solved(ring, state):
    return state[0] == 0

def start(file: Source, /):
    rules = {"moves": moves, "apply": apply, "solved": solved}
    return Rules(data=Ring(int(file.text)), start=(1,), max_moves=1, **rules)
"""


def test_lines_of_a_batch_that_differ_only_in_their_data_get_their_own_routes(ss, tmp_path):
    (tmp_path / "ring.py").write_text(RING)
    (tmp_path / "sizes.txt").write_text("4\n7\n3\n")
    out = ss(f"solve {tmp_path / 'ring.py'} --json --batch {tmp_path / 'sizes.txt'}").out
    assert [json.loads(line)["length"] for line in out.splitlines()] == [3, 6, 2]


PHASES = """
from dataclasses import dataclass
from statespace import Tiles

@dataclass(frozen=True)
class Walk:
    at: int
    def moves(self): return ["on"]
    def apply(self, move): return Climb(0) if self.at else Walk(1)
    def solved(self): return self.at > 1
    def picture(self): return Tiles([[self.at]])
    def obstacle(self): return "too far" if self.at < 0 else None
    def spell(self, moves): return ("Backwards", []) if self.at < 0 else None
    def census(self): return 5 + self.at, "places"

@dataclass(frozen=True)
class Climb:
    height: int
    def moves(self): return ["up"] * (self.height < 2)
    def apply(self, move): return Climb(self.height + 1)
    def solved(self): return self.height == 2

def start(): return Walk(0)
"""


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("solve {} --after on,on", "takes 2 moves"),
        ("enumerate {} --after on,on", "3 states"),
        ("play {} --after on,on", "Solved in 2 moves"),
        ("review {} --after on,on --line -", "legal and optimal"),
        ("dot {0} -o {0}.html", "Drew 5 states"),
    ],
)
def test_a_later_phase_is_not_given_to_the_methods_of_the_first(ss, tmp_path, line, answer):
    (game := tmp_path / "phases.py").write_text(PHASES)
    status, out, err = ss(line.format(game), stdin="up\nup\n")
    assert status == 0 and answer in out + err
