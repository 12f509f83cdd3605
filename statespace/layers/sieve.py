"""A bit for each state, for rules with an `index`. It lets each state through once."""

from collections.abc import Callable

import numpy as np

from statespace.bits import prefetch
from statespace.compiler import hooks
from statespace.compiler.intrinsics import swap_if
from statespace.compiler.program import Program
from statespace.compiler.words import Array, load, store, unsigned
from statespace.core.errors import InputError
from statespace.core.notes import one_line
from statespace.core.record import Words
from statespace.layers.expanding import CHUNK, Generate, generator_for
from statespace.native.shape import Shape, shape_of, words_in

MISNUMBERED = -1  # in place of a count; the state is then the first of those given

Vet = Callable[[object, Words, int], bool]


def is_named_by(data: object, state: Words, number: int) -> bool:
    """If this holds for every state that is met, no two of them share an index."""
    return hooks.state_at(data, number) == state


def is_trusted(data: object, state: Words, number: int) -> bool:
    return True


def sifting(vet: Vet) -> Callable[[object, Words, Array, int, Array, Array], int]:
    def sift(data: object, like: Words, rows: Array, indices: int, seen: Array, work: Array) -> int:
        """Mark states as seen. Keep those that were not at the front, and return their number."""
        numbers = work[: len(rows) // len(like)]
        for at in range(len(numbers)):
            numbers[at] = hooks.index(data, load(rows, at, like))
        for at in range(len(numbers)):
            state, number = load(rows, at, like), numbers[at]
            if unsigned(number) >= unsigned(indices) or not vet(data, state, number):
                store(rows, 0, state)
                return MISNUMBERED
            prefetch(seen, number >> 6)
        kept = 0
        for at in range(drop_seen(like, seen, rows, numbers)):
            store(rows, kept, load(rows, at, like))
            kept += claim(seen, numbers[at])
        return kept

    return sift


def advancing(generate: Generate, vet: Vet) -> Callable[..., int]:
    sift = sifting(vet)

    def advance(
        data: object, shape: Shape, rows: Array, indices: int, seen: Array, work: Array, out: Array
    ) -> int:
        """Put the children that no thread has seen yet in `out`, and return their number."""
        count, most, width = 0, len(work) // CHUNK, len(shape.row)
        for first in range(0, len(rows), CHUNK * width):
            children = out[count * width :]
            size = generate(data, shape, rows[first : first + CHUNK * width], most, work, children)
            fresh = sift(data, shape.row, children[: size * width], indices, seen, work)
            if fresh == MISNUMBERED:
                store(out, 0, load(children, 0, shape.row))
                return MISNUMBERED
            count += fresh
        return count

    return advance


def drop_seen(like: Words, seen: Array, rows: Array, numbers: Array) -> int:
    """A first look, with neither a lock nor a branch."""
    kept = 0
    for at in range(len(numbers)):
        number = numbers[at]
        store(rows, kept, load(rows, at, like))
        numbers[unsigned(kept)] = number
        kept += 1 - bit(seen, number)
    return kept


def bit(bitmap: Array, number: int) -> int:
    return int(bitmap[unsigned(number >> 6)] >> (number & 63) & 1)


def claim(seen: Array, number: int) -> bool:
    """Set a bit, and say whether this thread was the one to do so."""
    while True:
        old = seen[unsigned(number >> 6)]
        new = old | 1 << (number & 63)
        if swap_if(seen, number >> 6, old, new):
            return bool(new != old)


def misnumbered(program: Program, state: Words) -> InputError:
    """What is wrong with the index of a state."""
    rules, data = program.rules, program.plain_data
    assert rules.index and rules.unpack
    number, text = rules.index(data, state), one_line(rules.unpack(state))
    if not (rules.state_at and 0 <= number < rules.index_count):
        return InputError(f"the index of {text} is outside 0 to {rules.index_count - 1}.")
    other = one_line(rules.unpack(rules.state_at(data, number)))
    return InputError(f"the index of {text} is {number}, which state_at gives to {other}.")


class Sieve:
    """Threads may use it at once. The program must not fold: an index numbers real states."""

    def __init__(self, program: Program) -> None:
        self._program, self._shape, rules = program, shape_of(program), program.rules
        vet, words = is_named_by if rules.state_at else is_trusted, np.zeros(0, np.int64)
        given = words, 0, words, words
        self._sift = program.compile(sifting(vet), program.data, program.like, *given)
        advance = advancing(generator_for(program), vet)
        self._advance = program.compile(advance, program.data, self._shape, *given, words)
        self.seen = np.full(rules.index_count // 64 + 1, 0)  # touched, so the budget counts it

    def mark(self, states: Array) -> None:
        """Note that these states are known."""
        program, rows, work = self._program, states.copy(), np.empty(len(states), np.int64)
        given = program.rules.index_count, self.seen, work
        with program.replaying(words_in(states)):
            self._front(rows, self._sift(program.data, program.like, rows.ravel(), *given))

    def new_children(self, states: Array, room: Array) -> Array:
        """Those not seen before, at the front of `room`, which must be able to hold all."""
        program = self._program
        work = np.empty(CHUNK * program.most_moves, np.int64)
        given = program.rules.index_count, self.seen, work, room.ravel()
        with program.replaying(words_in(states)):
            return self._front(
                room, self._advance(program.data, self._shape, states.ravel(), *given)
            )

    def _front(self, rows: Array, count: int) -> Array:
        if count == MISNUMBERED:
            raise misnumbered(self._program, tuple(rows[0].tolist()))
        return rows[:count]
