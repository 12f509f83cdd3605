"""Pig to 100, as a whole command. The target is 30 seconds at most, compiling included."""

import json
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import COMMAND, hold_to_target, print_table, process_usage, sized

PIG = Path(__file__).parents[1] / "docs" / "examples" / "pig.py"
TARGET = 30
# The chance in a game to 100 is from Neller and Presser, 2004.
GOAL, FIRST_PLAYER_WINS = sized((100, 0.5305927), (10, 0.7094243))


def main() -> None:
    command = [COMMAND, "solve", str(PIG), f"--goal={GOAL}", "--json"]
    runs = {cache: process_usage(command) for cache in ("cold", "warm")}
    rows = []
    for cache, usage in runs.items():
        answer = json.loads(usage.output)
        if round(wins := (1 + answer["value"]) / 2, 7) != FIRST_PLAYER_WINS:
            sys.exit(f"wrong: the first player wins with probability {wins}")
        rows.append((cache, usage, f"{answer['upper'] - answer['lower']:.0e}"))
    print_table(["Cache", "Took", "Between the bounds"], rows)
    hold_to_target(runs["cold"].seconds <= TARGET)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        os.environ["STATESPACE_CACHE"] = folder
        main()
