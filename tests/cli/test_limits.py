"""Limits while a game is set up, signals, and text that must stay text."""

import csv
import io
import signal
import sys
from pathlib import Path

import pytest
from helpers import PATIENCE

GAME = """
import time
class Door(int):
    def moves(self): return [] if self else [{move!r}]
    def apply(self, move): return Door(1)
    def solved(self): return self == 1
    def __str__(self): return {move!r}
def start():
    {setup}
    return Door(0)
"""


@pytest.fixture
def game(tmp_path, monkeypatch, clock):
    clock.longest_step = float("inf")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    return lambda setup="pass", move="open": Path("own.py").write_text(
        GAME.format(setup=setup, move=move), "utf-8"
    )


@pytest.mark.parametrize("verb", ["solve", "enumerate", "dot", "check", "play"])
def test_the_time_limit_ends_a_set_up_that_never_would(ss, game, verb):
    game("while True: time.sleep(0.01)")
    status, _, err = ss(verb, "own.py", "--time-limit", 0.05)
    assert (status, "while the game was being set up" in err) == (3, True)


def test_the_memory_limit_ends_a_set_up_that_hoards(ss_process, game):
    game("hoard = [time.sleep(0.01) or b'x' * 2**20 for _ in range(1000)]")
    run = ss_process("solve own.py --memory 100M --json")
    assert (run.status, run.json["stopped"]) == (3, "memory")


def test_the_set_up_is_on_the_searchs_clock(ss, game):
    game("time.sleep(0.1)")
    run = ss("solve own.py --time-limit 0.05 --json")
    assert (run.status, run.json["solvable"]) == (3, None)


def test_a_memory_error_is_one_line(ss, game):
    game("raise MemoryError")
    assert ss("enumerate own.py") == (
        3,
        "",
        "Stopped: the machine ran out of memory. See --memory.\n",
    )


def test_sigterm_leaves_no_draft(spawn, game, tmp_path):
    game(
        "from statespace.core.files import Path, replacing\n"
        "    with replacing(Path('drawing.svg')): print('writing', flush=True); time.sleep(60)"
    )
    process = spawn("solve own.py")
    assert process.stdout.readline() == "writing\n"
    process.terminate()
    assert (process.wait(PATIENCE), process.stderr.read()) == (128 + signal.SIGTERM, "")
    assert [path.name for path in tmp_path.iterdir()] == ["own.py"]


def test_piped_output_is_utf8_under_any_code_page(ss_process, game):
    game(move="−→")
    assert "−→" in ss_process("solve own.py", env={"PYTHONIOENCODING": "cp1252"}).out


@pytest.mark.parametrize(
    "line",
    [
        "solve",
        "solve --csv",
        "solve --after x",
        "solve --trace",
        "enumerate",
        "enumerate --csv",
        "dot",
        "play",
    ],
)
def test_control_characters_never_come_out_raw(ss, game, line):
    game(move="a\x1b[2J\x9b\x07\u202e")
    verb, *options = line.split()
    _, out, err = ss(verb, "own.py", *options)
    assert "[2J" in out + err
    assert not set("\x1b\x9b\x07\u202e") & set(out + err)


def test_a_carriage_return_is_quoted_in_csv(ss, game):
    game(move="a\rb")
    rows = list(csv.reader(io.StringIO(ss("enumerate own.py --csv").out, newline="")))
    assert [row[2] for row in rows] == ["state", "a\rb", "a\rb"]


def test_a_quick_route_that_is_stopped_does_not_advise_itself(ss):
    run = ss("solve sliding --start '8 7 6/5 4 3/2 1 0' --quick --time-limit 1e-9")
    assert (run.status, "--quick" in run.out) == (3, False)
