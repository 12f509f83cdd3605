"""`auto` with an empty cache, against the plain engine, as whole commands.

The target is at most 1.5 times as long, plus 0.3 seconds. The jobs take Python from under a second
to well over the time of compiling.
"""

import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic, sleep

from timing import COMMAND, IS_TINY, hold_to_target, print_table, process_usage, sized

EXAMPLES = Path(__file__).parents[1] / "docs" / "examples"
FACTOR, MARGIN = 1.5, 0.3
PATIENCE = 15  # seconds, for a compiler that is still at work when Python has won
COUNT_PEGS = "enumerate peg_solitaire.py --count --max-depth"
JOBS = sized(
    [
        *((f"{COUNT_PEGS} {depth}", "breadth-first") for depth in (7, 8, 9, 10)),
        *((f"solve kalah.py --pits {n} --seeds 3", "minimax") for n in (3, 4)),
        ("solve hanoi.py --discs 10", "breadth-first"),
    ],
    [(f"{COUNT_PEGS} 2", "breadth-first")],
)


def measure(job: str, engine: str) -> tuple[float, str]:
    """The seconds that a job takes, and the engine that answers."""
    verb, game, *options = job.split()
    command = [COMMAND, verb, str(EXAMPLES / game), *options, "--engine", engine, "--json"]
    usage = process_usage(command)
    return usage.seconds, json.loads(usage.output)["engine"]


def wait_for_compiler(cache: Path) -> None:
    """Its mark is an empty file until it has finished."""
    end = monotonic() + PATIENCE
    while monotonic() < end and not all(f.stat().st_size for f in cache.glob("code/ready-*")):
        sleep(0.1)


def main() -> None:
    if not IS_TINY:
        os.environ.pop("STATESPACE_BACKGROUND", None)
    rows, is_met = [], True
    for job, plain_engine in JOBS:
        with TemporaryDirectory() as cache:
            os.environ["STATESPACE_CACHE"] = cache
            plain, _ = measure(job, plain_engine)
            cold, winner = measure(job, "auto")
            wait_for_compiler(Path(cache))
            warm, _ = measure(job, "auto")
        is_met &= cold <= FACTOR * plain + MARGIN
        times = (f"{seconds:.1f} s" for seconds in (plain, cold, warm))
        rows.append((f"`{job}`", *times, f"{cold / plain:.2f}", winner))
    print_table(["Job", "Plain", "First run", "Second run", "First / plain", "First run by"], rows)
    hold_to_target(is_met)


if __name__ == "__main__":
    main()
