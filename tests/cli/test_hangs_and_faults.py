"""Rules that never return, workers that lose their parent, and whose fault an exception is."""

import os
import signal
import sys
import time
from pathlib import Path

import pytest
from helpers import PATIENCE

from cli.running import watchdog
from cli.verbs import enumerate as enumerate_verb

GAME = """
import os
from statespace import Source
def spin():
    while True:
        try: sum(range(100))
        except Exception: pass
class Pile(int):
    def moves(self):
        if self == 3:
            print(os.getpid(), flush=True)
            spin()
        return [1] if self % 10 else []
    def apply(self, move): return Pile(self - 1)
    def score(self, move): return 0, False
def start(file: Source | None = None, /): return Pile(int(file.text) if file else 5)
def generate(random): spin()
"""


@pytest.fixture(autouse=True)
def game(tmp_path, monkeypatch, clock):
    clock.longest_step = float("inf")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.setattr(watchdog, "RULE_GRACE", 0.2)
    Path("own.py").write_text(GAME)


@pytest.mark.parametrize(
    "line",
    [
        *(
            f"{verb} --time-limit 0.1"
            for verb in ["solve", "enumerate", "dot", "check", "generate"]
        ),
        "tablebase --time-limit 0.1 -o own.tb",
        "review --time-limit 0.1 --line -",
        "play --time-limit 0.1",
        "compare --seconds 0.1 --engines minimax",
    ],
)
def test_the_time_limit_ends_a_rule_that_loops(ss, line):
    verb, *options = line.split()
    status, _, err = ss(verb, "own.py", *options, stdin="1\n1\n")
    assert (status, "does not return, at own.py, line" in err) == (3, True)


def test_a_batch_goes_on_after_a_rule_that_loops(ss):
    run = ss("solve own.py --batch - --time-limit 0.1", stdin="5\n2")
    assert (run.status, "Line 2: The game is a draw" in run.out) == (3, True)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_a_rule_that_loops(spawn, number):
    process = spawn("solve own.py")
    process.stdout.readline()
    process.send_signal(number)
    assert process.wait(PATIENCE) == 128 + number


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shares a batch out")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_outlives_the_command(spawn, number):
    Path("piles").write_text("11\n" * 200 + "3\n")
    process = spawn("solve own.py --batch piles --threads 2")
    worker = next(int(line) for line in process.stdout if line.strip().isdecimal())
    assert worker != process.pid
    process.send_signal(number)
    process.wait(PATIENCE)
    deadline = time.monotonic() + PATIENCE
    while is_running(worker) and time.monotonic() < deadline:
        time.sleep(0.05)
    if is_running(worker):
        os.kill(worker, signal.SIGKILL)
        pytest.fail("the worker lives on")


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


def test_an_exception_of_ours_is_not_blamed_on_the_game(ss, monkeypatch):
    Path("own.py").write_text(GAME.replace("self == 3", "False"))
    monkeypatch.setattr(enumerate_verb, "enumerate_states", next)
    status, _, err = ss("enumerate own.py")
    assert (status, "bug in statespace" in err, "own.py" in err) == (70, True, False)


def test_a_bad_value_that_trips_our_code_is_the_games_fault(ss):
    Path("own.py").write_text(GAME.replace("self == 3", "False").replace("else []", "else None"))
    status, _, err = ss("solve own.py")
    assert (status, err.startswith("Error: own.py: ")) == (2, True)


def test_a_game_sees_the_environment_that_the_command_was_given(ss_process, monkeypatch):
    monkeypatch.delenv("PYDANTIC_DISABLE_PLUGINS", raising=False)
    probe = "assert 'PYDANTIC_DISABLE_PLUGINS' not in os.environ"
    Path("own.py").write_text(GAME.replace("if self == 3", f"{probe}\n        if False"))
    assert ss_process("solve own.py").status == 0
