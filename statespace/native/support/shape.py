"""What a breadth-first search keeps of a state: the state, and the key that tells it apart."""

from collections.abc import Iterator
from typing import NamedTuple

from statespace.compiler.program import Program
from statespace.compiler.words import Array
from statespace.core.record import Words

READ_AT_ONCE = 256


class Shape(NamedTuple):
    """The start, in three forms. They give Numba the widths of all others.

    Without symmetry all three are the same. With it, a row is a key and then a real state.
    """

    state: Words
    key: Words
    row: Words


def shape_of(program: Program) -> Shape:
    state, key = program.like, program.key_like
    return Shape(state, key, key + state if program.folds else state)


def words_in(rows: Array) -> Iterator[Words]:
    """Each row as a tuple of ints, read only when it is asked for."""
    for at in range(0, len(rows), READ_AT_ONCE):
        yield from map(tuple, rows[at : at + READ_AT_ONCE].tolist())
