"""What the checks on packed rules cost: the seconds with them, divided by the seconds without.

Each search runs on one thread, and must give the same answer both ways.
"""

import runpy
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import geometric_mean

from attrs import evolve
from timing import print_table, sized, timed

from games import sliding
from statespace import Budget, InputError, enumerate_states, listening, solve
from statespace.core.rules import AnyRules

ROOT = Path(__file__).parent.parent


def rules_in(file: str, **options: int) -> AnyRules:
    rules: AnyRules = runpy.run_path(str(ROOT / file))["start"](**options)
    return rules


def value(rules: AnyRules) -> object:
    return solve(rules, engine="native", budget=Budget(threads=1)).value


def count(rules: AnyRules) -> object:
    return enumerate_states(rules, engine="native", budget=Budget(threads=1)).states


def must_stay_compiled(note: str) -> None:
    if "Carrying on in Python" in note:
        raise InputError(note)


def ratio(search: Callable[[AnyRules], object], rules: AnyRules, runs: int) -> float:
    answers, seconds = [], []
    for checked in False, True:
        job = partial(search, evolve(rules, checked=checked))
        answers.append(job())  # which also compiles
        seconds.append(timed(job, runs)[1])
    assert answers[0] == answers[1]
    return seconds[1] / seconds[0]


def main() -> None:
    columns, rows, seeds, grid = sized((6, 6, 3, "2x5"), (4, 3, 1, "2x3"))
    four = rules_in("docs/examples/connect_four.py", columns=columns, rows=rows)
    # Its `state_at` divides by way of floats, which the checks refuse on a large board.
    tiles = evolve(sliding.start(grid=grid).packed(), state_at=None)
    cases = {
        f"Connect Four {columns}x{rows}": (value, four),
        f"Kalah(6,{seeds})": (value, rules_in("benchmarks/packed_kalah.py", seeds=seeds)),
        f"Sliding {grid}, all states": (count, tiles),
    }
    with listening(must_stay_compiled):
        names = [*cases][sized(0, -1) :]  # each case has its engine compiled twice
        ratios = {name: ratio(*cases[name], runs=3) for name in names}
    print_table(
        ["Rules", "Checked / unchecked"], ([name, f"{r:.2f}"] for name, r in ratios.items())
    )
    print(f"Geometric mean {geometric_mean(ratios.values()):.2f}.")


if __name__ == "__main__":
    main()
