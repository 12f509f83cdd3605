"""Run compiled rules on one state, so that `check` can compare them with interpreted ones."""

from collections.abc import Callable
from typing import Any

import numpy as np

from statespace.compiler import hooks
from statespace.compiler.kernels import compiled
from statespace.compiler.records import native_data
from statespace.compiler.words import Array
from statespace.core.budget import Budget
from statespace.core.record import Words
from statespace.core.rules import AnyRules


def describe(data: object, state: Words, moves: Array, rows: Array) -> tuple[bool, int, int]:
    """Fill a row for each move with the next state and the score. Return whether the state is
    solved, its payoff if the game is over, and the number of moves."""
    hooks.shortcuts(data, state, moves)  # these only have to compile
    hooks.bounds(data, state)
    hooks.key(data, state)
    hooks.fleeting(data, state)
    hooks.estimate(data, state, 0)
    count = hooks.moves(data, state, moves)
    for at in range(count):
        hooks.cost(data, state, moves[at])
        hooks.rank(data, state, moves[at])
        child = hooks.apply(data, state, moves[at])
        for word in range(len(state)):
            rows[at, word] = child[word]
        points, again = hooks.score(data, state, moves[at])
        rows[at, -2], rows[at, -1] = points, 1 if again else 0
    return bool(hooks.solved(data, state)), 0 if count else hooks.payoff(data, state), count


def runner(rules: AnyRules, budget: Budget) -> Callable[[Words], tuple[bool, int, Any]]:
    data, moves = native_data(rules.data), np.zeros(rules.max_moves, np.int64)
    rows = np.zeros((rules.max_moves, len(rules.start) + 2), np.int64)
    kernel = compiled(describe, (data, rules.start, moves, rows), budget, rules)

    def run(state: Words) -> tuple[bool, int, Any]:
        solved, payoff, count = kernel(data, state, moves, rows)
        return solved, payoff, list(map(tuple, rows[:count].tolist()))

    return run
