"""Ordinary classes against their twins, packed by hand in C++: `python benchmarks/against_cpp.py`.

Both sides count the same layers on one thread, and each figure is a whole process, with its code
already compiled. The target is to be level in the geometric mean, and half as fast on every row.
The games are in `classes/`. `CXX` names the C++ compiler; without one, only our side runs.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

from timing import COMMAND, IS_TINY, Usage, hold_to_target, print_table, process_usage, sized

CLASSES = Path(__file__).parent / "classes"
DEPTHS = {  # in full, and tiny
    "sliding_tiles": (30, 10),
    "peg": (13, 5),
    "nim": (5, 2),
    "hex_sets": (7, 2),
    "connect_four_rows": (12, 4),
    "pancake_stack": (8, 3),
}
MEAN, LEAST = 1, 0.5


def build_twins(folder: str) -> str | None:
    if not (compiler := shutil.which(os.environ.get("CXX", "c++"))):
        return None
    program, flags = str(Path(folder, "twins")), sized(["-O3", "-march=native"], [])
    subprocess.run(
        [compiler, "-std=c++20", *flags, "-o", program, CLASSES / "twins.cpp"], check=True
    )
    return program


def ours(game: str, depth: int) -> Usage:
    how = "--count", "--json", "--threads=1", "--engine", sized("native", "breadth-first")
    return process_usage(
        [COMMAND, "enumerate", f"{CLASSES / game}.py", *how, f"--max-depth={depth}"]
    )


def race(game: str, twins: str | None, ratios: list[float]) -> list[object]:
    depth = sized(*DEPTHS[game])
    if not IS_TINY:
        ours(game, depth - 3)  # fills the cache
    usage = ours(game, depth)
    layers = json.loads(usage.output)["layers"]
    if not twins:
        return [game, f"{sum(layers):,}", usage, "", ""]
    theirs = process_usage([twins, game, str(depth)])
    if list(map(int, theirs.output.split())) != layers:
        sys.exit(f"{game}: the class and its twin disagree")
    ratios.append(theirs.seconds / usage.seconds)
    return [game, f"{sum(layers):,}", usage, theirs, f"{ratios[-1]:.2f}"]


def main() -> None:
    ratios: list[float] = []
    with tempfile.TemporaryDirectory() as folder:
        twins, heads = build_twins(folder), ["Game", "States", "The class", "C++", "Times as fast"]
        print_table(heads, (race(game, twins, ratios) for game in DEPTHS))
    if ratios:
        print(f"Geometric mean {geometric_mean(ratios):.2f}, least {min(ratios):.2f}.")
        hold_to_target(geometric_mean(ratios) >= MEAN and min(ratios) >= LEAST)


if __name__ == "__main__":
    main()
