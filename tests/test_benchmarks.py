"""Benchmarks still run, at a tiny size, and print their tables."""

import os
import subprocess
import sys

import pytest
from helpers import ROOT

SCRIPTS = sorted(p for p in (ROOT / "benchmarks").glob("*.py") if '"__main__"' in p.read_text())
ARGUMENTS = {"confirm": ["complete:5"], "solvers": ["four", "kalah"]}
RUNS = [(script, words) for script in SCRIPTS for words in ARGUMENTS.get(script.stem, [""])]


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
