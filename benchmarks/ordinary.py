"""Compiled classes against the plain engine, in states expanded per second of a whole run.

Both sides have one thread. Give it game files, or none for twelve classes from this repository.
The target is 50 times in the geometric mean, and 10 times for each game.
"""

import json
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean
from time import perf_counter

from timing import COMMAND, IS_TINY, hold_to_target, print_table, sized

HERE = Path(__file__).parent
EXAMPLES = [HERE.parent / "docs" / "examples" / f"{name}.py" for name in ("kalah", "pocket_cube")]
GAMES = [*sorted((HERE / "classes").glob("*.py")), HERE / "endings" / "morris.py", *EXAMPLES]
MEAN, LEAST = 50, 10


def rate(game: Path, seconds: float, *options: str) -> float:
    """Starting, sampling and loading the code all count."""
    command = [COMMAND, "enumerate", str(game), "--count", "--json", "--threads=1"]
    command.append(f"--time-limit={seconds}")
    started = perf_counter()
    output = subprocess.run([*command, *options], capture_output=True, text=True).stdout
    return float(json.loads(output)["visited"]) / (perf_counter() - started)


def main(games: list[Path]) -> bool:
    rows, gains = [], []
    for game in games:
        plain = rate(game, sized(4, 0.2), "--engine=breadth-first")
        if not IS_TINY:
            rate(game, 3, "--engine=native")  # fills the cache
        gains.append(rate(game, sized(12, 0.2)) / plain)
        rows.append([game.stem, f"{plain:,.0f}", f"{gains[-1]:.0f}"])
    print_table(["Game", "Plain, states/s", "Compiled, times faster"], rows)
    print(f"Geometric mean {geometric_mean(gains):.0f}, least {min(gains):.0f}.")
    return geometric_mean(gains) >= MEAN and min(gains) >= LEAST


if __name__ == "__main__":
    hold_to_target(main([*map(Path, sys.argv[1:])] or sized(GAMES, EXAMPLES[:1])))
