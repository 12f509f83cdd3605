"""`auto` with an empty cache, against the plain engine, as whole commands.

The target is at most 1.5 times as long, plus 0.3 seconds. Python ends the short jobs before the
compiler has done, and the long ones well after. The middling ones, of 3 to 10 seconds, are the hard
case: the compiled engine may start afresh just as Python was about to finish.
"""

import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic, sleep

from timing import COMMAND, IS_TINY, hold_to_target, print_table, process_usage, sized

EXAMPLES = Path(__file__).parents[1] / "docs" / "examples"
FACTOR, MARGIN = 1.5, 0.3
PATIENCE = 30  # seconds, for a compiler that is still at work when Python has won
COUNT_PEGS = "enumerate peg_solitaire.py --count --max-depth"
SHORT = [
    (f"{COUNT_PEGS} 7", "breadth-first"),
    ("solve kalah.py --pits 3 --seeds 3", "minimax"),
    ("solve hanoi.py --discs 10", "breadth-first"),
]
MIDDLING = [
    (f"{COUNT_PEGS} 8", "breadth-first"),
    (f"{COUNT_PEGS} 9", "breadth-first"),
    ("solve kalah.py --pits 4 --seeds 3", "minimax"),
    ("solve hanoi.py --discs 11", "breadth-first"),
    ("solve hanoi.py --discs 12", "breadth-first"),
]
LONG = [
    (f"{COUNT_PEGS} 10", "breadth-first"),
    ("solve kalah.py --pits 4 --seeds 4", "minimax"),
    ("solve connect_four.py --columns 5 --rows 5", "minimax"),
]
JOBS = sized([*SHORT, *MIDDLING, *LONG], [(f"{COUNT_PEGS} 2", "breadth-first")])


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
