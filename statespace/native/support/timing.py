"""Make the children of some states and throw them away, to time the rules alone."""

from collections.abc import Callable

import numpy as np

from statespace.compiler import hooks
from statespace.compiler.program import Program
from statespace.compiler.words import Array, load
from statespace.core.budget import Budget
from statespace.core.record import Words
from statespace.core.rules import AnyRules


def expand_all(data: object, like: Words, states: Array, moves: Array, children: Array) -> None:
    for row in range(len(states) // len(like)):
        hooks.children(data, load(states, row, like), moves, children, 0)


def expander(rules: AnyRules, rows: list[Words], budget: Budget) -> Callable[[], None]:
    program = Program(rules, budget)
    moves, children = (np.zeros(program.most_moves * n, np.int64) for n in (1, len(rules.start)))
    arguments = program.data, program.like, np.array(rows, np.int64).ravel(), moves, children
    kernel = program.compile(expand_all, *arguments)
    with program.replaying(rows):
        kernel(*arguments)
    return lambda: kernel(*arguments)
