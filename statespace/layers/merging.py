"""Sort rows, keep one for each key, and drop those that are known.

Rows of one word are sorted as numbers. Wider ones are sorted by the top half of their key's hash
and then by the key, since NumPy sorts single words many times faster than anything sorts rows.
"""

import numpy as np

from statespace.compiler.kernels import compiled
from statespace.compiler.words import load, mix, store, unsigned
from statespace.core.arrays import RowArray, WordArray
from statespace.core.budget import Budget
from statespace.native.support.shape import Shape, key_in

LOW_HALF = (1 << 32) - 1


def drop_repeats(states: WordArray) -> int:
    """Keep one of each in a sorted array, at its front, and return their number."""
    kept, last = 1, states[0]
    for state in states:
        states[unsigned(kept - 1 + int(state != last))] = state
        kept, last = kept + int(state != last), state
    return kept


def label(shape: Shape, rows: WordArray, labels: WordArray) -> None:
    """A label has the top half of a row's hash above the row's number."""
    for row in range(len(labels)):
        labels[row] = mix(key_in(rows, row, shape)) & ~LOW_HALF | row


def collect(shape: Shape, rows: WordArray, labels: WordArray, out: WordArray) -> int:
    """Copy rows in the order of their sorted labels, one for each key, and return their number.

    Of symmetric states the least is kept, so that the choice does not depend on any timing.
    """
    kept = alike = 0  # rows from `alike` on share their half of a hash
    for at in range(len(labels)):
        if at and labels[at] >> 32 != labels[at - 1] >> 32:
            alike = kept
        source, place = labels[at] & LOW_HALF, alike
        row, key = load(rows, source, shape.row), key_in(rows, source, shape)
        while place < kept and key_in(out, place, shape) < key:
            place += 1
        if place == kept or key_in(out, place, shape) != key:
            for later in range(kept, place, -1):
                store(out, later, load(out, later - 1, row))
            store(out, place, row)
            kept += 1
        elif row < load(out, place, row):
            store(out, place, row)
    return kept


def precedence(
    shape: Shape, rows: WordArray, row: int, others: WordArray, other: int
) -> tuple[int, int]:
    """Whether a row comes no later than another, and whether no earlier; each as 0 or 1."""
    key, other_key = key_in(rows, row, shape), key_in(others, other, shape)
    ours, theirs = key[0], other_key[0]
    if len(shape.row) > 1:
        ours, theirs = mix(key) >> 32, mix(other_key) >> 32
        if ours == theirs:
            return int(key <= other_key), int(key >= other_key)
    return int(ours <= theirs), int(ours >= theirs)


def drop_known(shape: Shape, rows: WordArray, known: WordArray) -> int:
    """Keep the rows whose keys are not in `known`, and return their number. Both are sorted."""
    at = other = kept = 0
    count, width = len(rows) // len(shape.row), len(shape.row)
    while at < count and other < len(known) // width:  # no branch depends on a comparison
        no_later, no_earlier = precedence(shape, rows, at, known, other)
        store(rows, kept, load(rows, at, shape.row))
        kept, at, other = kept + 1 - no_earlier, at + no_later, other + no_earlier
    for rest in range(at, count):
        store(rows, kept, load(rows, rest, shape.row))
        kept += 1
    return kept


class Merger:
    """Threads may use it at once. Its calls spoil the rows that they are given."""

    def __init__(self, shape: Shape, budget: Budget) -> None:
        self._shape, words = shape, np.zeros(0, np.int64)
        self._drop_known = compiled(drop_known, (shape, words, words), budget)
        if len(shape.row) == 1:
            self._drop_repeats = compiled(drop_repeats, (words,), budget)
        else:
            self._label = compiled(label, (shape, words, words), budget)
            self._collect = compiled(collect, (shape, words, words, words), budget)

    def distinct(self, rows: RowArray) -> RowArray:
        """Some rows, sorted, and one for each key."""
        if rows.shape[1] == 1:
            (words := rows.ravel()).sort()
            return rows[: self._drop_repeats(words)]
        labels, out = np.empty(len(rows), np.int64), np.empty_like(rows)
        self._label(self._shape, rows.ravel(), labels)
        labels.sort()
        return out[: self._collect(self._shape, rows.ravel(), labels, out.ravel())]

    def less(self, rows: RowArray, known: RowArray) -> RowArray:
        return rows[: self._drop_known(self._shape, rows.ravel(), known.ravel())]
