"""Make the children of some states and throw them away, to time the rules alone."""

from collections.abc import Callable
from functools import partial

import numpy as np

from statespace.compiler import hooks
from statespace.compiler.program import Program
from statespace.compiler.words import load
from statespace.core.arrays import WordArray
from statespace.core.budget import Budget
from statespace.core.record import Words
from statespace.core.rules import AnyRules
from statespace.native.support.thread_pool import run_briefly


def expand_all(
    data: object, like: Words, states: WordArray, moves: WordArray, children: WordArray
) -> None:
    for row in range(len(states) // len(like)):
        hooks.children(data, load(states, row, like), moves, children, 0)


def expander(rules: AnyRules, rows: list[Words], budget: Budget) -> Callable[[], None]:
    program = Program(rules, budget)
    moves, children = (np.zeros(program.most_moves * n, np.int64) for n in (1, len(rules.start)))
    arguments = program.data, program.like, np.array(rows, np.int64).ravel(), moves, children
    kernel = program.compile(expand_all, *arguments)
    with program.replaying(rows):
        run_briefly(partial(kernel, *arguments), budget)
    return partial(kernel, *arguments)  # it has ended once on these states, so it will again
