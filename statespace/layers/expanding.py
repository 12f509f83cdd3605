"""Kernels that make the children of some rows, and deal them into parts."""

from collections.abc import Callable

from statespace.bits import put, shift_right, wrap
from statespace.compiler import hooks
from statespace.compiler.program import Program
from statespace.compiler.words import GOLDEN, Array, load, mix, store, unsigned
from statespace.core.record import Words
from statespace.native.support.shape import Shape

MOST_PARTS = 1 << 16
CHUNK = 64  # states expanded together

Generate = Callable[[object, Shape, Array, int, Array, Array], int]


def key_in(rows: Array, row: int, shape: Shape) -> Words:
    return _words_at(rows, row * len(shape.row), shape.key)


def state_in(rows: Array, row: int, shape: Shape) -> Words:
    return _words_at(rows, (row + 1) * len(shape.row) - len(shape.state), shape.state)


def _words_at(rows: Array, first: int, like: Words) -> Words:
    for at in range(len(like)):
        like = put(like, at, rows[unsigned(first + at)])
    return like


def part_of(rows: Array, row: int, shape: Shape, parts: int) -> int:
    """Which of a power of two of parts holds a row. Stored layers depend on these formulas.

    With twice as many parts, part `p` splits into `p` and `p + parts`.
    """
    key = key_in(rows, row, shape)
    if len(shape.row) > 1:
        return mix(key) & parts - 1
    return shift_right(wrap((key[0] ^ shift_right(key[0], 32)) * GOLDEN), 48) & parts - 1


def generate(data: object, shape: Shape, rows: Array, most: int, moves: Array, out: Array) -> int:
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
    data: object, shape: Shape, rows: Array, most: int, moves: Array, out: Array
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
        program.folds or program.origin.makes_children_at_once
    )
    return generate_words if is_plain else generate


def deal(shape: Shape, rows: Array, dealt: Array, starts: Array) -> None:
    """Group rows by part. `starts` comes in zeroed, and ends as where each group begins."""
    parts, count = len(starts) - 1, len(rows) // len(shape.row)
    for row in range(count):
        starts[unsigned(part_of(rows, row, shape, parts))] += 1
    for part in range(parts):
        starts[part + 1] += starts[part]
    for row in range(count):
        home = unsigned(part_of(rows, row, shape, parts))
        starts[home] -= 1
        store(dealt, starts[home], load(rows, row, shape.row))
