"""Look for goals among states."""

from collections.abc import Iterable

from statespace.compiler import hooks
from statespace.compiler.words import Array, load
from statespace.core.record import Words
from statespace.native.rounds.search import Search
from statespace.native.support.shape import words_in

PIECE = 1 << 14  # states


class Asymmetric(Exception):
    """A search by symmetry cannot vouch for its answer. The message, if any, says why not."""


def first_goal(data: object, like: Words, states: Array) -> int:
    """Its row, or -1."""
    for row in range(len(states) // len(like)):
        if hooks.solved(data, load(states, row, like)):
            return row
    return -1


class Goals:
    def __init__(self, search: Search) -> None:
        self._search, program, [start] = search, search.program, search.start
        self._first = program.compile(first_goal, program.data, program.like, start.ravel())

    def first_among(self, arrays: Iterable[Array]) -> Array | None:
        """The first goal in some arrays of states."""
        pieces = [rows[at : at + PIECE] for rows in arrays for at in range(0, len(rows), PIECE)]
        program, firsts = self._search.program, [-1] * len(pieces)

        def work(at: int, thread: int) -> None:
            with program.replaying(words_in(pieces[at])):
                firsts[at] = self._first(program.data, program.like, pieces[at].ravel())

        self._search.share(work, range(len(pieces)))
        return next((rows[at] for rows, at in zip(pieces, firsts, strict=True) if at >= 0), None)
