"""Solve games from classes that say nothing of good moves: `python benchmarks/move_order.py`.

Each figure is a whole process, after a run that fills the cache of compiled code. On one thread,
the visits are the same in every run, so they show a change in the order of moves on any machine.
"""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from timing import COMMAND, print_table, process_usage, sized

HERE = Path(__file__).parent
GAMES = sized(  # with their options and values
    [
        ("classes/domineering.py", "--size 7", 1),
        ("classes/hex_sets.py", "--size 5", 1),
        ("classes/connect_four_rows.py", "--width 6 --height 5", 0),
        ("../docs/examples/kalah.py", "--pits 6 --seeds 3", 2),
    ],
    [("classes/domineering.py", "--size 3", 1)],
)


def rows(thread_counts: list[int]) -> Iterator[list[object]]:
    for game, options, value in GAMES:
        command = [COMMAND, "solve", str(HERE / game), *options.split(), "--no-line", "--json"]
        process_usage([*command, "--time-limit", "5"], check=False)
        for threads in thread_counts:
            usage = process_usage([*command, "--threads", str(threads)])
            if (answer := json.loads(usage.output))["value"] != value:
                sys.exit(f"{game} is worth {value}, not {answer['value']}")
            yield [f"{Path(game).stem} {options}", threads, f"{answer['visited']:,}", usage]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, nargs="+", default=[1])
    print_table(["Game", "Threads", "Visits", "Whole process"], rows(parser.parse_args().threads))
