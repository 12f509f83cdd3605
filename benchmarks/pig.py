"""Pig to 100, as a whole command. The target is 30 seconds at most, compiling included."""

import json
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import COMMAND, print_table, process_usage

PIG = Path(__file__).parents[1] / "docs" / "examples" / "pig.py"
TARGET = 30
FIRST_PLAYER_WINS = 0.5305927  # Neller and Presser, 2004


def main() -> None:
    runs = {
        cache: process_usage([COMMAND, "solve", str(PIG), "--json"]) for cache in ("cold", "warm")
    }
    rows = []
    for cache, usage in runs.items():
        answer = json.loads(usage.output)
        if round(wins := (1 + answer["value"]) / 2, 7) != FIRST_PLAYER_WINS:
            sys.exit(f"wrong: the first player wins with probability {wins}")
        rows.append((cache, usage, f"{answer['upper'] - answer['lower']:.0e}"))
    print_table(["Cache", "Took", "Between the bounds"], rows)
    sys.exit(runs["cold"].seconds > TARGET)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        os.environ["STATESPACE_CACHE"] = folder
        main()
