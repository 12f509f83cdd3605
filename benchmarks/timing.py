"""Clocks and tables for the benchmarks.

With `BENCHMARK_SIZE=tiny` in the environment, each one runs a small job and heeds no target for
speed. The tests use that to see that they all still work.
"""

import gc
import os
import shlex
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from time import perf_counter
from typing import NamedTuple, TypeVar

T = TypeVar("T")

COMMAND = str(Path(sys.executable).with_name("statespace"))
IS_TINY = os.environ.get("BENCHMARK_SIZE") == "tiny"


def sized(full: T, tiny: T) -> T:
    return tiny if IS_TINY else full


def hold_to_target(is_met: bool) -> None:
    if not (is_met or IS_TINY):
        sys.exit("The target is missed.")


def timed(job: Callable[[], T], runs: int = 1) -> tuple[T, float]:
    """A job's answer, and the median of its seconds."""
    seconds = []
    for _ in range(sized(runs, 1)):
        gc.collect()
        started = perf_counter()
        answer = job()
        seconds.append(perf_counter() - started)
    return answer, statistics.median(seconds)


def process_seconds(command: Sequence[str], runs: int) -> float:
    """The median seconds of a whole process, after one run to warm the caches."""

    def run() -> None:
        subprocess.run(command, check=True, capture_output=True)

    run()
    return timed(run, runs)[1]


class Usage(NamedTuple):
    output: str
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:,.0f} MB"


def process_usage(command: Sequence[str], check: bool = True) -> Usage:
    """Run a process once: what it prints, its seconds and its peak memory."""
    started = perf_counter()
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as child:
        assert child.stdout
        output = child.stdout.read().strip()
        _, status, resources = os.wait4(child.pid, 0)
    if check and status:
        sys.exit(f"failed: {shlex.join(command)}")
    per_megabyte = 1 << 20 if sys.platform == "darwin" else 1 << 10
    return Usage(output, perf_counter() - started, resources.ru_maxrss / per_megabyte)


def print_table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print Markdown, a row at a time."""
    print("| " + " | ".join(heads) + " |\n|" + "---|" * len(heads))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
