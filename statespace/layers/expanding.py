"""Kernels that make the children of some rows."""

from collections.abc import Callable

from statespace.compiler import hooks
from statespace.compiler.program import Program
from statespace.compiler.words import load, store, unsigned
from statespace.core.arrays import WordArray
from statespace.native.support.shape import Shape, state_in

CHUNK = 64  # states expanded together

Generate = Callable[[object, Shape, WordArray, int, WordArray, WordArray], int]


def generate(
    data: object, shape: Shape, rows: WordArray, most: int, moves: WordArray, out: WordArray
) -> int:
    """Write a row for each child, and return their number."""
    count = 0
    for row in range(len(rows) // len(shape.row)):
        count += hooks.children(data, state_in(rows, row, shape), moves, out, count)
    if len(shape.row) > len(shape.state):
        for at in range(count - 1, -1, -1):  # from the back, since rows are wider than states
            child = load(out, at, shape.state)
            store(out, at, hooks.canonical(data, child) + child)
    return count


def generate_words(
    data: object, shape: Shape, rows: WordArray, most: int, moves: WordArray, out: WordArray
) -> int:
    """The same for rows of one word, with `hooks.children` taken apart: all moves of a chunk of
    states come first, so that no branch depends on their number."""
    count = 0
    for first in range(0, len(rows), CHUNK):
        chunk, found = out[count:], 0
        for state in rows[first : first + CHUNK]:
            for at in range(most):
                chunk[unsigned(found + at)] = state
            found += hooks.moves(data, (state,), moves[found:])
        for at in range(found):
            chunk[at] = hooks.apply(data, (chunk[at],), moves[at])[0]
        count += found
    return count


def generator_for(program: Program) -> Generate:
    is_plain = len(program.like) == 1 and not (
        program.has_symmetry or program.origin.makes_children_at_once
    )
    return generate_words if is_plain else generate
