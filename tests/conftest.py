"""A private cache, repeatable property tests, a steady clock, a browser, and ways to run `ss`."""

import gc
import io
import os
import shlex
import signal
import subprocess
import sys
import sysconfig
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from time import monotonic

import pytest
from hypothesis import HealthCheck, settings

from cli.main import run

pytest.register_assert_rewrite("helpers")

from browsers import chromium  # noqa: E402
from helpers import PATIENCE, Outcome  # noqa: E402

settings.register_profile(
    "repeatable",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("repeatable")


def pytest_configure(config):
    """Workers and subprocesses start later, so they inherit the folder."""
    os.environ["STATESPACE_BACKGROUND"] = "0"  # or which engine answers would depend on a race
    if not os.environ.get("STATESPACE_CACHE"):
        folder = TemporaryDirectory(prefix="statespace-tests-")
        config.add_cleanup(folder.cleanup)
        os.environ["STATESPACE_CACHE"] = folder.name


@pytest.fixture(scope="module", autouse=True)
def rare_collections():
    """Numba keeps millions of objects. Those that outlive a file are not examined again."""
    gc.set_threshold(50_000)  # as in the command
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


class SteadyClock:
    """Real time without its stalls, so that a short limit always leaves room for some work.

    The garbage collector, or a busy machine, can hold a test up for longer than its whole limit.
    """

    def __init__(self):
        self.longest_step = 0.01
        self._now = self._read = monotonic()
        self._lock = Lock()

    def __call__(self):
        with self._lock:
            before, self._read = self._read, monotonic()
            self._now += min(self._read - before, self.longest_step)
            return self._now


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """What searches in this process read. A test that sleeps sets `longest_step` to infinity."""
    steady = SteadyClock()
    for name, module in list(sys.modules.items()):
        is_timed = name.startswith(("statespace.core.clock", "statespace.solvers"))
        if is_timed and hasattr(module, "monotonic"):
            monkeypatch.setattr(module, "monotonic", steady)
    return steady


def words_of(line, more):
    return [*shlex.split(line), *map(str, more)]


@pytest.fixture
def ss(capsys, monkeypatch):
    """Run a command in this process: `ss("solve edge-removal --json", path)`."""

    def call(line, *more, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        capsys.readouterr()
        status = run(words_of(line, more))
        return Outcome(status, *capsys.readouterr())

    return call


def heed_signals():
    """Undo what the tests may inherit: a background job ignores SIGINT, and `nohup` SIGHUP."""
    for number in (signal.SIGINT, signal.SIGHUP, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)


@pytest.fixture
def spawn(tmp_path):
    """Start the installed command in `tmp_path`. It does not outlive the test."""
    with ExitStack() as cleanup:

        def start(line, *more, program="ss", env=None, **streams):
            pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
            process = subprocess.Popen(
                [Path(sysconfig.get_path("scripts"), program), *words_of(line, more)],
                cwd=tmp_path,
                env=os.environ | (env or {}),
                text=True,
                preexec_fn=heed_signals,
                **pipes | streams,
            )
            cleanup.enter_context(process)
            cleanup.callback(process.kill)
            return process

        yield start


@pytest.fixture
def ss_process(spawn):
    """Like `ss`, but in a process of its own. It also takes `program` and `env`."""

    def call(line, *more, stdin="", **options):
        process = spawn(line, *more, **options)
        out, err = process.communicate(stdin, timeout=PATIENCE)
        return Outcome(process.returncode, out, err)

    return call
