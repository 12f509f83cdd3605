"""When compiled code takes over, and how it is cached."""

import shutil
import subprocess
import sys
from pathlib import Path

import piles
import pytest
from helpers import INPUTS, PATIENCE, listing

import cli
import games
import statespace
from games import edge_removal, sliding
from statespace import PuzzleSolver, solve


@pytest.mark.parametrize(
    "words",
    [
        ["solve edge-removal", INPUTS / "matrix.txt"],
        ["solve sliding --start '1 2 5/3 4 0/6 7 8'"],
        ["enumerate sliding --grid 2x3"],
    ],
    ids=["game", "route", "layers"],
)
def test_small_inputs_never_import_numba_or_numpy(ss_process, words):
    run = ss_process(*words, env={"PYTHONPROFILEIMPORTTIME": "1"})
    packages = {line.split("|")[-1].strip().split(".")[0] for line in run.err.splitlines()}
    assert run.status == 0
    assert "statespace" in packages
    assert not packages & {"numba", "numpy"}


def test_a_larger_game_switches_over_by_itself():
    solution = solve(edge_removal.start(graph="complete:7"))
    assert solution.engine.startswith("native")
    assert solution.value == -3


def test_a_larger_puzzle_switches_over_by_itself(ss):
    count = ss("enumerate sliding --grid 2x5 --count --json").json
    route = ss("solve sliding --json", INPUTS / "board-conflicts.txt").json
    assert (count["states"], route["length"]) == (1_814_400, 26)
    assert count["engine"].startswith("native")
    assert route["engine"] == "bidirectional"  # two small searches, so it need not switch


def test_a_long_route_switches_over_by_itself():
    start = piles.Piles(400, 400, most=2)
    route = PuzzleSolver(start).solve(start)
    assert (route.length, route.engine) == (400, "native-breadth-first")


def test_switching_over_lists_no_state_twice():
    start = sliding.start(grid="4x4")
    assert listing(start, "auto", max_depth=15) == listing(start, "native", max_depth=15)


def test_only_the_first_run_compiles_and_not_into_the_install_folder(ss_process, tmp_path):
    install, cache = tmp_path / "install", tmp_path / "cache"
    for package in statespace, games, cli:
        leftovers = shutil.ignore_patterns("__pycache__")
        shutil.copytree(package.__path__[0], install / package.__name__, ignore=leftovers)
    installed = set(install.rglob("*"))
    env = {"PYTHONPATH": install, "PYTHONDONTWRITEBYTECODE": "1", "STATESPACE_CACHE": cache}
    command = "enumerate sliding --grid 2x3 --count --engine native --json"

    first = ss_process(command, env=env)
    cached = {path: path.stat().st_mtime_ns for path in cache.rglob("*.code")}
    second = ss_process(command, env=env)

    assert first.json["states"] == second.json["states"] == 360
    assert "Compiling" in first.err
    assert "Compiling" not in second.err
    assert cached
    assert {path: path.stat().st_mtime_ns for path in cache.rglob("*.code")} == cached
    assert set(install.rglob("*")) == installed


def test_edited_rules_never_run_stale_code(tmp_path):
    def count_states(rules):
        (tmp_path / "piles.py").write_text(rules)
        script = (
            "import piles, statespace\n"
            "print(statespace.enumerate_states(piles.Piles(5, 5), engine='native').states)"
        )
        command = [sys.executable, "-B", "-c", script]
        return int(subprocess.check_output(command, cwd=tmp_path, timeout=PATIENCE))

    rules = Path(piles.__file__).read_text()
    assert count_states(rules) == 5 * 5
    assert count_states(rules.replace("LEAST = 2", "LEAST = 1")) == 6 * 6


SCRIPT = """
from typing import NamedTuple
import numba, statespace

@numba.vectorize
def taken(move): return move * FACTOR

class Data(NamedTuple):
    unused: int

def moves(data, state, out):
    out[0] = 1
    return int(state[0] > 0)

class Pile(NamedTuple):
    size: int
    def moves(self): return [1] if self.size else []
    def apply(self, move): return Pile(self.size - int(taken(move)))
    def packed(self):
        return statespace.Rules(
            data=Data(0), start=(self.size,), max_moves=1, moves=moves, pack=tuple,
            unpack=Pile._make,
            apply=lambda data, state, move: (state[0] - taken(move),),
        )

with statespace.listening(print):
    print(statespace.enumerate_states(Pile(20), engine="native").states)
"""


def test_rules_in_a_script_are_cached_and_see_edits_to_a_decorated_helper(tmp_path):
    def output(factor, *how):
        (tmp_path / "script.py").write_text(SCRIPT.replace("FACTOR", str(factor)))
        command = [sys.executable, "-B", *how]
        return subprocess.check_output(command, cwd=tmp_path, timeout=PATIENCE).split()

    assert output(1, "-c", "import script")[-1] == b"21"  # it must not hang during an import
    assert output(1, "script.py")[-1] == b"21"
    assert output(1, "script.py") == [b"21"]
    assert output(4, "script.py")[-1] == b"6"
