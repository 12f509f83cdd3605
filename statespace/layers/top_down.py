"""Kernels that find a layer top-down: they mark every child of the last layer in a bitmap."""

from collections.abc import Callable
from typing import NamedTuple

from statespace.compiler import hooks
from statespace.compiler.program import Program
from statespace.compiler.words import load, store, unsigned
from statespace.core.arrays import WordArray
from statespace.layers.expanding import CHUNK, generator_for
from statespace.layers.indexing import IndexChecks, indexing, is_inverted, verified_index
from statespace.layers.visited import bit, claim
from statespace.native.support.shape import Shape

number_all = indexing(is_inverted)


class Marking(NamedTuple):
    """Where a thread marks children, and its room to work in."""

    found: WordArray
    is_shared: bool  # whether other threads write to `found` too
    numbers: WordArray  # first the moves of a chunk of states, and then their children's indices
    children: WordArray


def marker_for(program: Program) -> Callable[[object, Shape, WordArray, IndexChecks, Marking], int]:
    """A kernel that marks all children of some rows, whether they were seen before or not.

    It returns -1, or else the row in `marking.children` of a child whose index is wrong.
    """
    generate = generator_for(program)

    def mark_in_chunks(
        data: object, shape: Shape, rows: WordArray, checks: IndexChecks, marking: Marking
    ) -> int:
        """Each step has a loop of its own, so the compiler can work on several states at once."""
        most, step = len(marking.numbers) // CHUNK, CHUNK * len(shape.state)
        for first in range(0, len(rows), step):
            chunk = rows[first : first + step]
            count = generate(data, shape, chunk, most, marking.numbers, marking.children)
            wrong = number_all(data, shape.state, marking.children, checks, marking.numbers[:count])
            if wrong >= 0:
                return wrong
            for at in range(count):
                mark(marking, marking.numbers[at])
        return -1

    return mark_one_by_one if program.rules.checked else mark_in_chunks


def mark_one_by_one(
    data: object, shape: Shape, rows: WordArray, checks: IndexChecks, marking: Marking
) -> int:
    """Checked rules gain nothing from chunks, since any check may end a loop early."""
    moves = marking.numbers
    for row in range(len(rows) // len(shape.state)):
        state = load(rows, row, shape.state)
        for at in range(hooks.moves(data, state, moves)):
            child = hooks.apply(data, state, moves[unsigned(at)])
            number = verified_index(data, child, checks.indices)
            if number < 0:
                store(marking.children, 0, child)
                return 0
            mark(marking, number)
    return -1


def mark(marking: Marking, number: int) -> None:
    if not marking.is_shared:
        marking.found[unsigned(number >> 6)] |= 1 << (number & 63)
    elif not bit(marking.found, number):
        claim(marking.found, number)
