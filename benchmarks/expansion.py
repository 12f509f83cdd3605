"""Nanoseconds to expand a state of Kalah(6,4), with scores: the class against rules packed by hand.

Both run the same loop on one thread, over the states of some random games. The target is that the
class takes at most twice as long. The two differ in one rule: `packed_kalah` also captures where
no seeds lie opposite.
"""

import runpy
from pathlib import Path
from random import Random

import numpy as np
import packed_kalah
from timing import hold_to_target, print_table, sized, timed

from statespace import Budget
from statespace.compiler import hooks
from statespace.compiler.program import Program
from statespace.compiler.words import load
from statespace.core.arrays import WordArray
from statespace.core.model import Model
from statespace.core.record import Words
from statespace.solvers.plan.rows import Task

EXAMPLE = Path(__file__).parents[1] / "docs" / "examples" / "kalah.py"
STATES, PASSES, RUNS = sized(20_000, 50), sized(50, 1), 7
MOST = 2


def expand(data: object, like: Words, states: WordArray, moves: WordArray, out: WordArray) -> int:
    """Make all children and score all moves. The sum keeps the compiler from dropping that."""
    total = 0
    for row in range(len(states) // len(like)):
        state = load(states, row, like)
        for at in range(hooks.children(data, state, moves, out, 0)):
            points, again = hooks.score(data, state, moves[at])
            total += points + again
    return total


def random_states(program: Program) -> WordArray:
    """Those of one random game after another."""
    random, states = Random(0), [program.like]
    while len(states) < STATES:
        children = program.children(states[-1])
        states.append(random.choice(children) if children else program.like)
    return np.array(states, np.int64).ravel()


def nanoseconds(start: object) -> float:
    budget = Budget(threads=1)
    program = Program(Task(Model.of(start), budget).rules(), budget)
    moves = np.zeros(program.most_moves, np.int64)
    out = np.zeros(len(moves) * len(program.like), np.int64)
    arguments = program.data, program.like, random_states(program), moves, out
    kernel = program.compile(expand, *arguments)
    _, seconds = timed(lambda: [kernel(*arguments) for _ in range(PASSES)], RUNS)
    return 1e9 * seconds / (PASSES * STATES)


def main() -> None:
    by_hand = nanoseconds(packed_kalah.start(seeds=4))
    ours = nanoseconds(runpy.run_path(str(EXAMPLE))["start"](pits=6, seeds=4))
    rows = [("Packed by hand", by_hand), ("The class", ours)]
    heads = ["Rules", "Nanoseconds a state", "Ratio"]
    print_table(heads, ([name, f"{ns:.0f}", f"{ns / by_hand:.2f}"] for name, ns in rows))
    hold_to_target(ours <= MOST * by_hand)


if __name__ == "__main__":
    main()
