"""Start the command, even if `PYTHONPATH` holds a user's own `cli.py` or `games.py`.

This file is installed at the top level, under a name that nobody else uses.
"""

import sys
from importlib import import_module
from pathlib import Path

import statespace


def main() -> None:
    sys.path.insert(0, str(Path(statespace.__file__).parents[1]))
    for package in "cli", "games":
        import_module(package)
    del sys.path[0]
    import_module("cli.main").main()
