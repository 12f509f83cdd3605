"""Look for goals among states."""

from collections.abc import Iterable

import numpy as np

from statespace.compiler import hooks
from statespace.compiler.program import Program
from statespace.compiler.words import load
from statespace.core.arrays import RowArray, WordArray
from statespace.core.record import Words
from statespace.native.support.shape import words_in
from statespace.native.support.thread_pool import share_out

PIECE = 1 << 14  # states


def first_goal(data: object, like: Words, states: WordArray) -> int:
    """Its row, or -1."""
    for row in range(len(states) // len(like)):
        if hooks.solved(data, load(states, row, like)):
            return row
    return -1


class GoalTest:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._first = program.compile(first_goal, program.data, program.like, np.zeros(0, np.int64))

    def first_among(self, arrays: Iterable[RowArray]) -> WordArray | None:
        """The first goal in some arrays of states."""
        pieces = [rows[at : at + PIECE] for rows in arrays for at in range(0, len(rows), PIECE)]
        program, firsts = self._program, [-1] * len(pieces)

        def work(at: int, thread: int) -> None:
            with program.replaying(words_in(pieces[at])):
                firsts[at] = self._first(program.data, program.like, pieces[at].ravel())

        share_out(work, range(len(pieces)), program.budget)
        return next((rows[at] for rows, at in zip(pieces, firsts, strict=True) if at >= 0), None)
