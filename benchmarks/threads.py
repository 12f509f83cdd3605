"""What more cores gain: `python benchmarks/threads.py [--threads 1 4 16] [JOB ...]`.

Each figure is a whole process, after a run that fills the cache. All runs of a job must agree.
"""

import argparse
import json
import os
import shlex
import sys
from pathlib import Path

from timing import COMMAND, print_table, process_usage, sized

ROOT = Path(__file__).parent.parent
JOBS = sized(
    {
        "kalah": "solve docs/examples/kalah.py --pits 6 --seeds 4 --no-line",
        "four": "solve docs/examples/connect_four.py --no-line",
        "k10": "solve edge-removal --graph complete:10 --no-line",
        "tiles": "solve sliding --start '15 10 8 12/11 14 9 13/2 6 5 1/3 7 4 0'",
        "peg": "enumerate benchmarks/classes/peg.py --count",
        "layers": "enumerate sliding --grid 3x4 --count",
    },
    {"layers": "enumerate sliding --grid 2x2 --count"},
)


def race(job: str, thread_counts: list[int]) -> list[object]:
    command = [COMMAND, *shlex.split(JOBS[job]), "--json", "--threads"]
    for threads in {min(thread_counts), max(thread_counts)}:  # one thread has kernels of its own
        process_usage([*command, str(threads), "--time-limit", "2"], check=False)
    runs = [process_usage([*command, str(threads)]) for threads in thread_counts]
    answers = [json.loads(run.output) for run in runs]
    if len({(a.get("value"), a.get("length"), a.get("states")) for a in answers}) > 1:
        sys.exit(f"the runs of {job} disagree")
    return [job, *runs, f"{runs[0].seconds / runs[-1].seconds:.1f}"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", default=JOBS, help=", ".join(JOBS))
    parser.add_argument("--threads", type=int, nargs="+", default=[1, os.cpu_count()])
    options = parser.parse_args()
    os.chdir(ROOT)
    heads = ["Job", *(f"--threads {threads}" for threads in options.threads), "Speed-up"]
    print_table(heads, (race(job, options.threads) for job in options.jobs))
