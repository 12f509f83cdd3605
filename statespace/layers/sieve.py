"""A bit for each state, for rules with an `index`. It lets each state through once."""

import numpy as np

from statespace.bits import prefetch
from statespace.compiler import hooks
from statespace.compiler.intrinsics import swap_if
from statespace.compiler.kernels import Kernel
from statespace.compiler.program import Program
from statespace.compiler.words import Array, unsigned
from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.rules import AnyRules
from statespace.layers.steps import CHUNK, generate

OUT_OF_RANGE = -1


def advance(
    data: object, states: Array, indices: int, seen: Array, work: Array, found: Array
) -> int:
    """Put the children that no thread has seen yet in `found`, and return their number."""
    count, most = 0, len(work) // CHUNK
    for first in range(0, len(states), CHUNK):
        children = found[count:]
        size = generate(data, states[first : first + CHUNK], most, work, children)
        fresh = sift(data, children[:size], indices, seen, work)
        if fresh == OUT_OF_RANGE:
            return OUT_OF_RANGE
        count += fresh
    return count


def sift(data: object, states: Array, indices: int, seen: Array, numbers: Array) -> int:
    """Mark states as seen. Keep those that were not at the front, and return their number."""
    for at in range(len(states)):
        numbers[at] = hooks.index(data, (states[at],))
    for at in range(len(states)):
        if unsigned(numbers[at]) >= unsigned(indices):
            return OUT_OF_RANGE
        prefetch(seen, numbers[at] >> 6)
    kept = 0
    for at in range(drop_seen(seen, states, numbers)):
        states[unsigned(kept)] = states[at]
        kept += claim(seen, numbers[at])
    return kept


def drop_seen(seen: Array, states: Array, numbers: Array) -> int:
    """A first look, with neither a lock nor a branch."""
    kept = 0
    for at in range(len(states)):
        number = numbers[at]
        states[unsigned(kept)], numbers[unsigned(kept)] = states[at], number
        kept += ~seen[unsigned(number >> 6)] >> (number & 63) & 1
    return kept


def claim(seen: Array, number: int) -> bool:
    """Set a bit, and say whether this thread was the one to do so."""
    while True:
        old = seen[unsigned(number >> 6)]
        new = old | 1 << (number & 63)
        if swap_if(seen, number >> 6, old, new):
            return bool(new != old)


class Sieve:
    """Threads may use it at once."""

    def __init__(self, rules: AnyRules, budget: Budget) -> None:
        self._rules, self._program = rules, Program(rules, budget)
        self._data, words = self._program.data, np.zeros(0, np.int64)
        self._sift = self._program.compile(sift, self._data, words, 0, words, words)
        self._advance = self._program.compile(advance, self._data, words, 0, words, words, words)
        self._seen = np.full(rules.index_count // 64 + 1, 0)  # touched, so the budget counts it

    def mark(self, states: Array) -> None:
        """Note that these states are known. Spoils them."""
        self._run(self._sift, states, np.empty_like(states))

    def new_children(self, states: Array, room: Array) -> Array:
        """Those not seen before, at the front of `room`, which must be able to hold all."""
        work = np.empty(CHUNK * max(1, self._rules.max_moves), np.int64)
        return room[: self._run(self._advance, states, work, room)]

    def _run(self, kernel: Kernel, states: Array, *room: Array) -> int:
        with self._program.replaying((int(state),) for state in states):
            count: int = kernel(self._data, states, self._rules.index_count, self._seen, *room)
        if count == OUT_OF_RANGE:
            last = self._rules.index_count - 1
            raise InputError(f"the rules gave a state an index outside 0 to {last}.")
        return count
