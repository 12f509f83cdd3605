"""Wide layers as bitmaps, for rules with `index` and `state_at`. No state of theirs is stored.

Going through a layer in the order of its indices keeps look-ups near each other. And once few
states are left, it is quicker to ask each of those whether it has a neighbour that was seen.
"""

from typing import NamedTuple

import numpy as np

from statespace.bits import lowest
from statespace.compiler import hooks
from statespace.compiler.program import Program
from statespace.compiler.words import Array, store, unsigned
from statespace.core.record import Words
from statespace.layers.layered import Layer
from statespace.layers.sieve import bit
from statespace.layers.sieved import Sieved
from statespace.native.crew import share_out

BAND = 1 << 12  # words of a bitmap that are one task
POSITIVE = (1 << 62) - 1  # a mask that spares the rules' divisions a look at the sign
UNSEEN_PER_STATE = 4  # with fewer than this for each in the last layer, look from their side


class Band(NamedTuple):
    """A stretch of a bitmap."""

    words: Array
    first: int  # the number of its first bit


def decode(data: object, band: Band, states: Array) -> None:
    count = 0
    for at in range(len(band.words)):
        word = band.words[at]
        while word:
            store(
                states,
                count,
                hooks.state_at(data, (band.first + 64 * at + lowest(word)) & POSITIVE),
            )
            count, word = count + 1, word & word - 1


def pull(data: object, band: Band, indices: int, before: Array, moves: Array) -> bool:
    """Set the bit of each unseen state that has a move to one seen `before`: moves can be undone.

    Return whether that held for the first in each word. It need not for a number that no real
    state has, if `state_at` makes something of it.
    """
    for at in range(len(band.words)):
        first, found = band.first + 64 * at, 0
        unseen = ~band.words[at] & (-1 if first + 64 <= indices else (1 << indices - first) - 1)
        while unseen:
            state = hooks.state_at(data, (first + lowest(unseen)) & POSITIVE)
            if neighbour_in(data, state, indices, before, moves) >= 0:
                found |= unseen & -unseen
            unseen &= unseen - 1
        if found and not is_child(data, first + lowest(found), indices, before, moves):
            return False
        band.words[at] |= found
    return True


def neighbour_in(data: object, state: Words, indices: int, marked: Array, moves: Array) -> int:
    """The index of the first marked state that a move leads to, or -1."""
    for at in range(hooks.moves(data, state, moves)):
        number = hooks.index(data, hooks.apply(data, state, moves[unsigned(at)]))
        if unsigned(number) < unsigned(indices) and bit(marked, number):
            return number
    return -1


def is_child(data: object, number: int, indices: int, marked: Array, moves: Array) -> bool:
    """Whether a state's marked neighbour has a move back to it."""
    state = hooks.state_at(data, number)
    parent = hooks.state_at(data, neighbour_in(data, state, indices, marked, moves))
    for at in range(hooks.moves(data, parent, moves)):
        if hooks.apply(data, parent, moves[at]) == state:
            return hooks.index(data, state) == number
    return False


class InBitmaps(Sieved):
    """A wide layer's parts are the bands of its bitmap. A thin one is kept as by `Sieved`."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._may_pull, words = self.rules.reversible, np.zeros(0, np.int64)
        self._decode = program.compile(decode, program.data, Band(words, 0), words)
        self._pull = program.compile(pull, program.data, Band(words, 0), 0, words, words)

    def next_layer(self, parts: int) -> Layer:
        last, seen = self.kept[-1], self.sieve.seen
        is_thin = self.sizes[-1] * self.program.most_moves * len(self.program.like) < len(seen)
        if is_thin and isinstance(last.parts[0], Band):
            pairs = zip(last.parts, last.sizes, strict=True)
            states = [self.read(band) for band, size in pairs if size]
            self.kept = [Layer(last.depth, [self.sizes[-1]], [states])]
        if is_thin:
            return super().next_layer(parts)
        self.kept = [last]
        self.budget.reserve(seen.nbytes)
        before, unseen = seen.copy(), self.rules.index_count - sum(self.sizes)
        if not (unseen < UNSEEN_PER_STATE * self.sizes[-1] and self._pulled(before)):
            self._push(last)
        return self._gain(before, last.depth + 1)

    def read(self, part: Band | list[Array]) -> Array:
        if not isinstance(part, Band):
            return super().read(part)
        states = np.empty((_count(part), len(self.program.like)), np.int64)
        self._decode(self.program.data, part, states.ravel())
        return states

    def _push(self, last: Layer) -> None:
        def expand(part: Band | Array, thread: int) -> None:
            for states in self.slices(self.read(part) if isinstance(part, Band) else part):
                self.sieve.new_children(states, self.rooms[thread])

        if isinstance(last.parts[0], Band):
            tasks = [(b, size) for b, size in zip(last.parts, last.sizes, strict=True) if size]
        else:
            tasks = [(rows, len(rows)) for array in last.parts[0] for rows in self.slices(array)]
        share_out(lambda task, thread: expand(task[0], thread), tasks, self.budget, lambda t: t[1])

    def _pulled(self, before: Array) -> bool:
        """Find the next layer from the unseen side, unless the rules turn out not to allow it."""
        program, seen, indices = self.program, self.sieve.seen, self.rules.index_count

        def work(band: Band, thread: int) -> None:
            given = program.data, band, indices, before, np.empty(program.most_moves, np.int64)
            try:
                if self._may_pull and not self._pull(*given):
                    self._may_pull = False
            except Exception:  # on no real state, or else going forward will meet it too
                self._may_pull = False

        share_out(work, _bands(seen) if self._may_pull else [], self.budget)
        if self._may_pull:
            self.budget.tick(self.sizes[-1])
        else:
            seen[:] = before
        return self._may_pull

    def _gain(self, before: Array, depth: int) -> Layer:
        """Turn what was seen before into what has been seen since."""
        bands, now = _bands(before), _bands(self.sieve.seen)
        sizes = [0] * len(bands)

        def work(at: int, thread: int) -> None:
            np.bitwise_xor(bands[at].words, now[at].words, out=bands[at].words)
            sizes[at] = _count(bands[at])

        share_out(work, range(len(bands)), self.budget)
        return Layer(depth, sizes, bands)


def _bands(bitmap: Array) -> list[Band]:
    return [Band(bitmap[at : at + BAND], 64 * at) for at in range(0, len(bitmap), BAND)]


def _count(band: Band) -> int:
    return int(np.bitwise_count(band.words.view(np.uint64)).sum())
