"""Start the command, even if `PYTHONPATH` holds a user's own `cli.py` or `games.py`.

This file is installed at the top level, under a name that nobody else uses.
"""

import gc
import sys
from importlib import import_module
from pathlib import Path


def main() -> None:
    gc.set_threshold(50_000)  # a small job is mostly imports, which leave no garbage to look for
    sys.path.insert(0, str(Path(import_module("statespace").__path__[0]).parent))
    for package in "cli", "games":
        import_module(package)
    del sys.path[0]
    command = import_module("cli.main")
    gc.freeze()  # nor need a later collection go through them
    command.main()
