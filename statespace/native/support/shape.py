"""What a breadth-first search keeps of a state: the state, and the key that tells it apart."""

from collections.abc import Iterator
from typing import NamedTuple

from statespace.bits import put
from statespace.compiler.program import Program
from statespace.compiler.words import unsigned
from statespace.core.arrays import RowArray, WordArray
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
    return Shape(state, key, key + state if program.has_symmetry else state)


def key_in(rows: WordArray, row: int, shape: Shape) -> Words:
    return _words_from(rows, row * len(shape.row), shape.key)


def state_in(rows: WordArray, row: int, shape: Shape) -> Words:
    return _words_from(rows, (row + 1) * len(shape.row) - len(shape.state), shape.state)


def _words_from(rows: WordArray, first: int, like: Words) -> Words:
    for at in range(len(like)):
        like = put(like, at, rows[unsigned(first + at)])
    return like


def words_in(rows: RowArray) -> Iterator[Words]:
    """Each row as a tuple of ints, read only when it is asked for."""
    for at in range(0, len(rows), READ_AT_ONCE):
        yield from map(tuple, rows[at : at + READ_AT_ONCE].tolist())
