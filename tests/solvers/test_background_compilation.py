"""`auto` searches on in Python while another process compiles.

Most tests put a stand-in for the compiled engine after a plain one, so nothing depends on a race.
"""

import os
import select
import subprocess
import sys
import threading
from itertools import count
from time import monotonic, sleep
from typing import NamedTuple

import pytest

from statespace import Budget, enumerate_states, listening
from statespace.compiler.lowering import compiling
from statespace.core import background
from statespace.core.errors import NotCompiled, Stopped
from statespace.core.model import Model
from statespace.solvers.plan import background_compilation, rows
from statespace.solvers.plan.rows import EngineRow, Stage, Task
from statespace.solvers.plan.runner import Runner

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")

PATIENCE = 30  # seconds


class Tree(NamedTuple):
    at: int = 1

    def moves(self):
        return [0, 1] if self.at < 1 << 11 else []

    def apply(self, move):
        return Tree(2 * self.at + move)


@pytest.fixture(autouse=True)
def in_the_background(monkeypatch, tmp_path):
    monkeypatch.delenv("STATESPACE_BACKGROUND")
    monkeypatch.setenv("STATESPACE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(background_compilation, "LEAST_ROOM", 0)
    # The test runner has a thread for its messages.
    others = sys._current_frames().keys() - {threading.get_ident()}
    frames = sys._current_frames
    monkeypatch.setattr(sys, "_current_frames", lambda: dict.fromkeys(frames().keys() - others))
    yield
    for process in background_compilation._latest.values():
        process.kill()


class Job:
    """Its second engine logs where it runs, and in the background it waits until it is released."""

    def __init__(self, folder, **limits):
        self.log, self.released = folder / "log", folder / "released"
        self.log.write_text("")
        self.budget, self.plain_starts = Budget(**limits), 0

    def run(self, at_each_visit, compiled=lambda: "compiled"):
        def plain():
            self.plain_starts += 1
            end = monotonic() + PATIENCE
            for visit in count():
                self.budget.tick()
                if at_each_visit(visit):
                    return "plain"
                assert monotonic() < end
                sleep(0.001)

        def second():
            while background.is_background() and not self.released.exists():
                sleep(0.01)
            with self.log.open("a") as file:
                print("background" if background.is_background() else "here", file=file)
            return compiled()

        stages = [
            Stage(EngineRow("plain", lambda _: plain), visits=5, until_compiled=True),
            Stage(EngineRow("second", lambda _: second)),
        ]
        task = Task(Model.of(Tree()), self.budget)
        return Runner("plain").run(task, stages, lambda engine: engine())

    def places(self):
        return self.log.read_text().split()


def the_process():
    [process] = background_compilation._latest.values()
    return process


def test_python_may_win_and_the_next_run_still_hands_over_at_once(tmp_path):
    job = Job(tmp_path)
    assert job.run(lambda visit: visit == 50) == "plain"
    job.released.touch()
    assert the_process().has_ended(PATIENCE) and job.places() == ["background"]
    again = Job(tmp_path)
    assert again.run(lambda visit: False) == "compiled"
    assert again.budget.visited == 6 and again.places() == ["here"]


def test_rules_that_fill_a_memo_come_to_hand_over_at_once_too(tmp_path, monkeypatch):
    def compiled():
        memo[len(memo)] = True
        return "compiled"

    memo = {}
    monkeypatch.setattr(Tree, "solved", lambda self: self.at in memo, raising=False)
    (tmp_path / "released").touch()
    for places in ["background", "here"], ["here"]:
        job = Job(tmp_path)
        assert job.run(lambda visit: False, compiled) == "compiled" and job.places() == places


def test_compiled_code_takes_over_when_it_is_ready_and_the_wait_is_off_the_clock(tmp_path):
    job = Job(tmp_path, seconds=0.2)
    assert job.run(lambda visit: visit == 400 and job.released.touch()) == "compiled"
    assert job.places() == ["background", "here"] and job.plain_starts == 1
    job.budget.tick()


def test_python_goes_on_without_a_restart_and_on_the_clock_if_the_rules_do_not_compile(tmp_path):
    def refuse():
        raise NotCompiled("line 3: something")

    job, said = Job(tmp_path, seconds=0.3), []
    job.released.touch()
    with listening(said.append), pytest.raises(Stopped, match="time limit"):
        job.run(lambda visit: False, refuse)
    assert said == ["The class does not compile, in line 3: something. Carrying on in Python."]
    assert job.places() == ["background"] and job.plain_starts == 1


def test_an_interrupt_ends_the_other_process(tmp_path):
    def interrupt(visit):
        if visit == 20:
            copies.append(os.dup(the_process()._pipe.fileno()))
            raise KeyboardInterrupt

    copies = []
    with pytest.raises(KeyboardInterrupt):
        Job(tmp_path).run(interrupt)
    with open(copies[0], "rb") as pipe:
        assert select.select([pipe], [], [], PATIENCE)[0] and not pipe.read()


def test_a_process_that_takes_too_long_ends_and_this_one_compiles(tmp_path, monkeypatch):
    monkeypatch.setattr(background, "LIFETIME", 1)
    job = Job(tmp_path)
    assert job.run(lambda visit: False) == "compiled" and job.places() == ["here"]


def test_python_pauses_rather_than_take_the_memory_that_compiled_code_needs(tmp_path, monkeypatch):
    def fill(visit):
        if visit == 10:
            monkeypatch.setattr(job.budget, "room", lambda: 1)

    def progress(budget):
        if budget.task == "Compiling":
            job.released.touch()

    job = Job(tmp_path, progress=progress)
    assert job.run(fill) == "compiled"


def test_the_dry_run_goes_twice_as_far_as_python_has_come(tmp_path, monkeypatch):
    def endless():
        while background.is_background():
            now[0] += 1 / 64
            job.budget.tick()
            (tmp_path / "visits").write_text(str(job.budget.visited))
        return "compiled"

    def at_each_visit(visit):
        now[0] += 1
        if visit == 5:
            assert the_process().has_ended(PATIENCE)

    now = [1.0]  # Python makes 6 visits in its 5 seconds, and the dry run 64 in each further one
    monkeypatch.setattr(background_compilation, "monotonic", lambda: now[0])
    (tmp_path / "released").touch()
    job = Job(tmp_path)
    assert job.run(at_each_visit, endless) == "compiled"
    visits = int((tmp_path / "visits").read_text())
    assert visits == int(2 * 6 / 5 * (5 + visits / 64))


def test_a_batch_of_short_questions_hands_over(tmp_path, monkeypatch):
    def plain():
        budget.tick()
        return "plain"

    monkeypatch.setattr(background_compilation, "POLL_SECONDS", 0)
    budget, runner = Budget(), Runner("plain")
    stages = [
        Stage(EngineRow("plain", lambda _: plain), visits=0, until_compiled=True),
        Stage(EngineRow("second", lambda _: lambda: "compiled")),
    ]
    tasks = (Task(Model.of(Tree(at)), budget) for at in count(1))

    def slow(engine):
        while background.is_background() and not (tmp_path / "released").exists():
            sleep(0.01)
        return engine()

    assert [runner.run(next(tasks), stages, slow) for _ in range(3)] == ["plain"] * 3
    (tmp_path / "released").touch()
    assert the_process().has_ended(PATIENCE)
    assert runner.run(next(tasks), stages, slow) == "compiled"


@pytest.mark.parametrize("obstacle", ["thread", "fork", "cache", "switch"])
def test_without_a_second_process_this_one_compiles(obstacle, tmp_path, monkeypatch):
    def fail():
        raise BlockingIOError

    thread = threading.Thread(target=(is_done := threading.Event()).wait, daemon=True)
    {
        "thread": thread.start,
        "fork": lambda: monkeypatch.setattr(os, "fork", fail),
        "cache": (tmp_path / "cache").touch,
        "switch": lambda: monkeypatch.setenv("STATESPACE_BACKGROUND", "0"),
    }[obstacle]()
    job = Job(tmp_path)
    assert job.run(lambda visit: False) == "compiled"
    assert job.budget.visited == 6 and job.places() == ["here"]
    is_done.set()


def test_the_copy_holds_no_pipe_and_repeats_no_output_or_clean_up():
    script = """
import atexit, sys, time
from statespace.compiler.lowering import compiling
from statespace.core import background
background.LIFETIME = 20
atexit.register(print, "exit")
print("buffered")
process = background.BackgroundProcess(lambda: print("copy", flush=True) or time.sleep(20))
print(process._group)
"""
    said = subprocess.check_output([sys.executable, "-c", script], text=True, timeout=15).split()
    os.killpg(int(said.pop(1)), 9)
    assert said == ["buffered", "exit"]


def test_a_real_count_lists_each_state_once_and_compiles_nothing_itself(tmp_path, monkeypatch):
    def visit(depth, state):
        with (tmp_path / "listed").open("a") as file:
            print(state.at, file=file)
        if depth == 5:
            assert the_process().has_ended(2 * PATIENCE)

    def compile_here(*arguments, compile_class=compiling.compile_class):
        assert background.is_background()
        return compile_class(*arguments)

    monkeypatch.setattr(compiling, "compile_class", compile_here)
    monkeypatch.setattr(rows, "PLAIN_SECONDS", 0)
    monkeypatch.setattr(background_compilation, "POLL_SECONDS", 0)
    found = enumerate_states(Tree(), visit=visit, budget=Budget(threads=1))
    assert found.engine.startswith("native")
    assert sorted(map(int, (tmp_path / "listed").read_text().split())) == [*range(1, 1 << 12)]
