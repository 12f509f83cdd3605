"""Benchmarks still run, at a tiny size, and print their tables.

Those that compile engines of their own are only imported, unless ALL_BENCHMARKS is set.
"""

import os
import subprocess
import sys

import pytest
from helpers import ROOT

SCRIPTS = sorted(p for p in (ROOT / "benchmarks").glob("*.py") if '"__main__"' in p.read_text())
ARGUMENTS = {"confirm": ["complete:5"], "solvers": ["four", "kalah"]}
SLOW = "against_cpp", "brute", "checks", "counting", "expansion", "monte_carlo", "solvers"
RUN = [s for s in SCRIPTS if s.stem not in SLOW or os.environ.get("ALL_BENCHMARKS")]
RUNS = [(script, words) for script in RUN for words in ARGUMENTS.get(script.stem, [""])]


def test_the_slow_benchmarks_can_be_imported():
    command = [sys.executable, "-c", f"import {', '.join(SLOW)}"]
    assert subprocess.run(command, cwd=ROOT / "benchmarks").returncode == 0


@pytest.mark.parametrize(("script", "words"), RUNS, ids=[f"{s.stem} {w}" for s, w in RUNS])
def test_a_benchmark_prints_a_table(script, words):
    done = subprocess.run(
        [sys.executable, script, *words.split()],
        env=os.environ | {"BENCHMARK_SIZE": "tiny"},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    assert "---|\n| " in done.stdout
