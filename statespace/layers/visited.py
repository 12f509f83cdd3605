"""A bit for each state, for rules with an `index`. It says which have been visited."""

from collections.abc import Callable

import numpy as np

from statespace.bits import prefetch
from statespace.compiler.intrinsics import swap_if
from statespace.compiler.program import Program
from statespace.compiler.words import load, store, unsigned
from statespace.core.arrays import RowArray, WordArray
from statespace.core.record import Words
from statespace.layers.expanding import CHUNK, Generate, generator_for
from statespace.layers.indexing import (
    IndexChecker,
    IndexChecks,
    Verify,
    check_types,
    indexing,
    is_inverted,
    is_trusted,
    wrong_index,
)
from statespace.native.support.shape import Shape, shape_of, words_in

WRONG_INDEX = -1  # in place of a count; the state is then the first of those given


def filtering(
    verify: Verify,
) -> Callable[[object, Words, WordArray, IndexChecks, WordArray, WordArray], int]:
    number = indexing(verify)

    def keep_new(
        data: object,
        like: Words,
        rows: WordArray,
        checks: IndexChecks,
        seen: WordArray,
        work: WordArray,
    ) -> int:
        """Mark states as seen. Keep those that were not at the front, and return their number."""
        numbers = work[: len(rows) // len(like)]
        wrong = number(data, like, rows, checks, numbers)
        if wrong >= 0:
            store(rows, 0, load(rows, wrong, like))
            return WRONG_INDEX
        for at in range(len(numbers)):
            prefetch(seen, numbers[at] >> 6)
        kept = 0
        for at in range(drop_seen(like, seen, rows, numbers)):
            store(rows, kept, load(rows, at, like))
            kept += claim(seen, numbers[at])
        return kept

    return keep_new


def advancing(generate: Generate, verify: Verify) -> Callable[..., int]:
    keep_new = filtering(verify)

    def advance(
        data: object,
        shape: Shape,
        rows: WordArray,
        checks: IndexChecks,
        seen: WordArray,
        work: WordArray,
        out: WordArray,
    ) -> int:
        """Put the children that no thread has seen yet in `out`, and return their number."""
        count, most, width = 0, len(work) // CHUNK, len(shape.row)
        for first in range(0, len(rows), CHUNK * width):
            children = out[count * width :]
            size = generate(data, shape, rows[first : first + CHUNK * width], most, work, children)
            fresh = keep_new(data, shape.row, children[: size * width], checks, seen, work)
            if fresh == WRONG_INDEX:
                store(out, 0, load(children, 0, shape.row))
                return WRONG_INDEX
            count += fresh
        return count

    return advance


def drop_seen(like: Words, seen: WordArray, rows: WordArray, numbers: WordArray) -> int:
    """A first look, with neither a lock nor a branch."""
    kept = 0
    for at in range(len(numbers)):
        number = numbers[at]
        store(rows, kept, load(rows, at, like))
        numbers[unsigned(kept)] = number
        kept += 1 - bit(seen, number)
    return kept


def bit(bitmap: WordArray, number: int) -> int:
    return int(bitmap[unsigned(number >> 6)] >> (number & 63) & 1)


def claim(seen: WordArray, number: int) -> bool:
    """Set a bit, and say whether this thread was the one to do so."""
    while True:
        old = seen[unsigned(number >> 6)]
        new = old | 1 << (number & 63)
        if swap_if(seen, number >> 6, old, new):
            return bool(new != old)


class VisitedBitmap:
    """Threads may use it at once. It cannot use symmetry, since an index numbers real states."""

    def __init__(self, program: Program) -> None:
        check_types(program)
        self._program, self._shape, rules = program, shape_of(program), program.rules
        verify, words = is_inverted if rules.state_at else is_trusted, np.zeros(0, np.int64)
        given = words, IndexChecks(0, True), words, words
        self._keep_new = program.compile(filtering(verify), program.data, program.like, *given)
        advance = advancing(generator_for(program), verify)
        self._advance = program.compile(advance, program.data, self._shape, *given, words)
        self.seen = np.full(rules.index_count // 64 + 1, 0)  # touched, so the budget counts it
        self.checker = IndexChecker(rules)

    def mark(self, states: RowArray) -> None:
        """Note that these states are known."""
        program, rows, work = self._program, states.copy(), np.empty(len(states), np.int64)
        given = IndexChecks(program.rules.index_count, True), self.seen, work
        with program.replaying(words_in(states)):
            self._front(rows, self._keep_new(program.data, program.like, rows.ravel(), *given))

    def new_children(self, states: RowArray, room: RowArray) -> RowArray:
        """Those not seen before, at the front of `room`, which must be able to hold all."""
        program = self._program
        work = np.empty(CHUNK * program.most_moves, np.int64)
        given = self.checker.checks_for(len(states)), self.seen, work, room.ravel()
        with program.replaying(words_in(states)):
            return self._front(
                room, self._advance(program.data, self._shape, states.ravel(), *given)
            )

    def _front(self, rows: RowArray, count: int) -> RowArray:
        if count == WRONG_INDEX:
            raise wrong_index(self._program, tuple(rows[0].tolist()))
        return rows[:count]
