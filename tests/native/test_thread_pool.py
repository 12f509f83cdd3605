"""The thread pool and the driver, above all with kernels that do not come back."""

import os
import subprocess
import sys
import threading
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from twins import twins

from statespace import Budget
from statespace.compiler.intrinsics import atomic_load
from statespace.compiler.program import Program
from statespace.core.budget import abandoned_threads
from statespace.core.errors import Stopped
from statespace.native import run_together, share_out
from statespace.native.support.driver import FOUND, Driver, new_registers
from statespace.native.support.thread_pool import run_briefly


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("statespace.native.support.thread_pool.PATIENCE", 0.05)


@pytest.mark.parametrize("threads", [1, 3])
def test_each_task_is_done_once_and_none_on_the_calling_thread(threads):
    done, budget = [], Budget(threads=threads)
    share_out(lambda task, _: done.append((task, threading.get_ident())), range(50), budget, int)
    tasks, identities = zip(*done, strict=True)
    assert (sorted(tasks), budget.visited) == (list(range(50)), sum(range(50)))
    assert threading.get_ident() not in identities


def test_an_error_in_one_job_halts_the_others():
    halt, before = [0], len(abandoned_threads)

    def wait():
        while not halt[0]:
            threading.Event().wait(0.001)

    with pytest.raises(ZeroDivisionError):
        run_together([wait, lambda: 1 / 0], halt, lambda: None)
    assert len(abandoned_threads) == before


def test_the_rest_of_an_abandoned_job_is_skipped(impatient):
    gate, late = threading.Lock(), []

    def work(task, thread):
        with gate:
            for step in range(2):
                late.append(step)

    with gate, pytest.raises(Stopped, match="time limit"):
        share_out(work, [0], Budget(seconds=0.01))
    abandoned_threads[-1].join()
    assert not late


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_waits_for_no_thread_of_its_parent():
    assert run_briefly(lambda: 7, Budget()) == 7
    if not (child := os.fork()):
        try:
            os._exit(run_briefly(lambda: 7, Budget(seconds=20)))
        finally:
            os._exit(1)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 7


class Bare(NamedTuple):
    registers: object


def spin(data, like, workspace, gate):
    while atomic_load(gate, 0):
        pass
    return FOUND


def test_a_workspace_is_not_used_again_while_its_kernel_may_run(impatient):
    budget, gate = Budget(seconds=0.01), np.ones(1, np.int64)
    how = {"allocate": lambda: Bare(new_registers()), "states_in": lambda _: []}
    driver = Driver(Program(twins(1, nodes=20), budget), spin, gate, **how)
    [first] = driver.begin(threads=1)
    try:
        with pytest.raises(Stopped, match="time limit"):
            driver.advance()
        [second] = driver.begin(threads=1)
        assert second is not first
    finally:
        gate[0] = 0
    driver.run_without_visits(second)
    assert driver.begin(threads=1)[0] is second


@pytest.mark.parametrize("engine", ["native-astar", "native-breadth-first"])
def test_a_packed_rule_that_loops_stops_at_the_time_limit_and_the_process_exits(engine):
    command = sys.executable, Path(__file__).with_name("endless_slide.py"), engine
    run = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert (run.returncode, run.stderr, run.stdout) == (0, "", f"{engine} time True\n")
