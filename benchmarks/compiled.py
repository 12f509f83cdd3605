"""Race two examples, compiled against interpreted: `python benchmarks/compiled.py`.

Both sides run the same rules on one thread. Compiling is not timed. Every answer is compared.
"""

import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path

from timing import print_table, sized, timed

from statespace import Budget, enumerate_states, solve

sys.path.append(str(Path(__file__).parent.parent / "docs" / "examples"))
hanoi, connect_four = import_module("hanoi"), import_module("connect_four")


def hanoi_route(engine: str) -> object:
    return solve(hanoi.start(discs=sized(12, 3)), engine=engine, budget=Budget(threads=1)).moves


def connect_four_layers(engine: str) -> object:
    rules = connect_four.start(columns=4, rows=sized(4, 1))
    return enumerate_states(rules, engine=engine, budget=Budget(threads=1)).layers


def connect_four_value(engine: str) -> object:
    rules = connect_four.start(columns=5, rows=sized(5, 1))
    return solve(rules, engine=engine, budget=Budget(threads=1), line=False).value


RACES = [
    ("Hanoi, 12 discs: solve", hanoi_route, "breadth-first"),
    ("Connect Four, 4x4: count", connect_four_layers, "breadth-first"),
    ("Connect Four, 5x5: solve", connect_four_value, "minimax"),
]


def race(name: str, job: Callable[[str], object], plain_engine: str) -> list[str]:
    job("native")
    answer, compiled = timed(partial(job, "native"), runs=3)
    wanted, interpreted = timed(partial(job, plain_engine))
    if answer != wanted:
        sys.exit(f"{name}: the native and {plain_engine} engines disagree")
    return [name, f"{interpreted:.2f}", f"{compiled:.3f}", f"{interpreted / compiled:.0f}x"]


def main() -> None:
    heads = ["Job", "Interpreted seconds", "Compiled", "Ratio"]
    print_table(heads, (race(*entry) for entry in sized(RACES, RACES[1:2])))


if __name__ == "__main__":
    main()
