"""Small jobs against a Typer program with one option. The target is 1.35 times as long, at most."""

import os
import statistics
import sys
from tempfile import TemporaryDirectory

from timing import COMMAND, hold_to_target, print_table, process_seconds, sized

ROUNDS = sized(15, 1)
TARGET = 1.35
YARDSTICK = "import typer\ndef main(count: int = 1): print(count)\ntyper.run(main)"
JOBS = [
    "solve edge-removal --graph cycle:3",
    "solve sliding --start 125/340/678",
    "enumerate sliding --grid 2x2",
]


def main() -> None:
    commands = {"one option": [sys.executable, "-c", YARDSTICK, "--count", "2"]}
    commands |= {job: [COMMAND, *job.split()] for job in JOBS}
    # In turns, so that a slow spell of the machine falls on all of them.
    rounds = [[process_seconds(line, 1) for line in commands.values()] for _ in range(ROUNDS)]
    seconds = list(map(statistics.median, zip(*rounds, strict=True)))
    rows = zip(commands, seconds, strict=True)
    print_table(
        ["Job", "Seconds", "Ratio"], [(j, f"{s:.3f}", f"{s / seconds[0]:.2f}") for j, s in rows]
    )
    hold_to_target(max(seconds) <= TARGET * seconds[0])


if __name__ == "__main__":
    with TemporaryDirectory() as folder:  # both sides get bytecode, as they do once installed
        os.environ |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}
        main()
