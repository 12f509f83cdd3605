"""A graphics card against all cores: `python benchmarks/gpu.py [--grids 3x4 2x7]`.

Both count the layers of sliding puzzles, and must agree. Each figure is a whole process. The
processor's code is cached beforehand; the card's is compiled on the clock, as it is in every run.
"""

import argparse
import json
import os
import sys

from timing import COMMAND, IS_TINY, print_table, process_usage, sized


def race(grid: str, memory: str) -> list[object]:
    command = [COMMAND, "enumerate", "sliding", "--grid", grid, "--count", "--json"]
    command += ["--memory", memory]
    process_usage([*command, "--time-limit", "3"], check=False)
    on_cores = process_usage(command)
    on_card = process_usage([*command, "--engine", "native-cuda"])
    layers = json.loads(on_cores.output)["layers"]
    if json.loads(on_card.output)["layers"] != layers:
        sys.exit(f"the card and the processor disagree on {grid}")
    ratio = on_cores.seconds / on_card.seconds
    return [grid, f"{sum(layers):,}", on_card, on_cores, f"{ratio:.1f}"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--grids", nargs="+", default=sized(["3x4", "2x7"], ["2x2"]))
    parser.add_argument("--memory", default="40G", help="for each count")
    options = parser.parse_args()
    if IS_TINY:
        os.environ["NUMBA_ENABLE_CUDASIM"] = "1"  # so that the tests need no card
    heads = ["Grid", "States", "The card", "All cores", "Times as fast"]
    print_table(heads, (race(grid, options.memory) for grid in options.grids))
