"""Wide layers as bitmaps, for rules with `index` and `state_at`. No state of theirs is stored.

Going through a layer in the order of its indices keeps look-ups near each other. And once few
states are left, it is quicker to ask each of those whether it has a neighbour that was seen.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from statespace.bits import lowest
from statespace.compiler import hooks
from statespace.compiler.program import Program
from statespace.compiler.words import Array, store, unsigned
from statespace.core.record import Words
from statespace.layers.expanding import CHUNK, Generate, generator_for
from statespace.layers.layered import Layer
from statespace.layers.numbering import Checks, is_named_by, misnumbered, numbering
from statespace.layers.sieve import bit, claim
from statespace.layers.sieved import Sieved
from statespace.native.support.shape import Shape, shape_of, words_in
from statespace.native.support.thread_pool import share_out

WORDS_AT_ONCE = 1 << 22  # in the children of a full band, which is one task
POSITIVE = (1 << 62) - 1  # a mask that spares the rules' divisions a look at the sign
MOST_COPIES, SHARE_FOR_COPIES = 4, 0.5  # of a bitmap, one to a thread; and of the free memory

number_all = numbering(is_named_by)


class Band(NamedTuple):
    """A stretch of a bitmap."""

    words: Array
    first: int  # the number of its first bit


class Desk(NamedTuple):
    """Where a thread marks children, and its room to work in."""

    found: Array
    is_shared: bool  # whether other threads write to `found` too
    numbers: Array
    children: Array


def decode(data: object, band: Band, numbers: Array, states: Array) -> None:
    count = 0
    for at in range(len(band.words)):
        word = band.words[at]
        while word:
            numbers[unsigned(count)] = band.first + 64 * at + lowest(word)
            count, word = count + 1, word & word - 1
    for at in range(count):  # a loop of its own can work on several states at once
        store(states, at, hooks.state_at(data, numbers[at] & POSITIVE))


def pushing(generate: Generate) -> Callable[[object, Shape, Array, Checks, Desk], int]:
    def push(data: object, shape: Shape, rows: Array, checks: Checks, desk: Desk) -> int:
        """Mark all children, seen or not. Return the desk's row of a misnumbered one, or -1."""
        most, step = len(desk.numbers) // CHUNK, CHUNK * len(shape.state)
        for first in range(0, len(rows), step):
            chunk = rows[first : first + step]
            count = generate(data, shape, chunk, most, desk.numbers, desk.children)
            wrong = number_all(data, shape.state, desk.children, checks, desk.numbers[:count])
            if wrong >= 0:
                return wrong
            mark(desk.found, desk.numbers[:count], desk.is_shared)
        return -1

    return push


def mark(bitmap: Array, numbers: Array, is_shared: bool) -> None:
    for at in range(len(numbers)):
        if not is_shared:
            bitmap[unsigned(numbers[at] >> 6)] |= 1 << (numbers[at] & 63)
        elif not bit(bitmap, numbers[at]):
            claim(bitmap, numbers[at])


def pull(data: object, band: Band, indices: int, seen: Array, moves: Array) -> bool:
    """Set the bit of each unseen state that has a move to a seen one: moves can be undone.

    Return whether that held for the first in each word. It need not for a number that no real
    state has, if `state_at` makes something of it.
    """
    for at in range(len(band.words)):
        first, found = band.first + 64 * at, 0
        unseen = ~seen[first >> 6] & (-1 if first + 64 <= indices else (1 << indices - first) - 1)
        while unseen:
            state = hooks.state_at(data, (first + lowest(unseen)) & POSITIVE)
            if neighbour_in(data, state, indices, seen, moves) >= 0:
                found |= unseen & -unseen
            unseen &= unseen - 1
        if found and not is_child(data, first + lowest(found), indices, seen, moves):
            return False
        band.words[at] = found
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
        self._decode = program.compile(decode, program.data, Band(words, 0), words, words)
        given = shape_of(program), words, Checks(0, True), Desk(words, True, words, words)
        self._push = program.compile(pushing(generator_for(program)), program.data, *given)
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
        are_few_left = self.rules.index_count - sum(self.sizes) < self.sizes[-1]
        found = self._pulled() if are_few_left and self._may_pull else []
        return self._gain(found or self._pushed(last), last.depth + 1)

    def read(self, part: Band | list[Array]) -> Array:
        if not isinstance(part, Band):
            return super().read(part)
        states = np.empty((_count(part), len(self.program.like)), np.int64)
        self._decode(self.program.data, part, np.empty(len(states), np.int64), states.ravel())
        return states

    def _pushed(self, last: Layer) -> list[Array]:
        """Bitmaps of a layer's children. A few threads get one each, and need no locks."""
        program, budget, seen = self.program, self.budget, self.sieve.seen
        fitting = SHARE_FOR_COPIES * budget.room() / seen.nbytes
        is_shared = budget.threads > min(MOST_COPIES, fitting)
        found = [np.zeros(len(seen), np.int64) for _ in range(1 if is_shared else budget.threads)]
        shape, most = shape_of(program), CHUNK * program.most_moves

        def expand(task: tuple[Band | Array, int], thread: int) -> None:
            part, size = task
            states = self.read(part) if isinstance(part, Band) else part
            numbers = np.empty(most, np.int64)
            children = np.empty((most, len(program.like)), np.int64)
            desk = Desk(found[thread % len(found)], is_shared, numbers, children.ravel())
            checks = self.sieve.inspector.checks_for(size)
            with program.replaying(words_in(states)):
                wrong = self._push(program.data, shape, states.ravel(), checks, desk)
            if wrong >= 0:
                raise misnumbered(program, tuple(children[wrong].tolist()))

        if isinstance(last.parts[0], Band):
            tasks = [(b, size) for b, size in zip(last.parts, last.sizes, strict=True) if size]
        else:
            tasks = [(rows, len(rows)) for array in last.parts[0] for rows in self.slices(array)]
        share_out(expand, tasks, budget, lambda task: task[1])
        return found

    def _pulled(self) -> list[Array]:
        """A bitmap of the next layer, found from the unseen side, unless the rules forbid that."""
        program, seen, indices = self.program, self.sieve.seen, self.rules.index_count

        def work(band: Band, thread: int) -> None:
            given = program.data, band, indices, seen, np.empty(program.most_moves, np.int64)
            try:
                if self._may_pull and not self._pull(*given):
                    self._may_pull = False
            except Exception:  # on no real state, or else going forward will meet it too
                self._may_pull = False

        share_out(work, self._bands(found := np.empty_like(seen)), self.budget)
        if not self._may_pull:
            return []
        self.budget.tick(self.sizes[-1])
        return [found]

    def _gain(self, found: list[Array], depth: int) -> Layer:
        """Join what was found into the first bitmap, and keep there only what is new."""
        (bands, *others), seen = map(self._bands, found), self._bands(self.sieve.seen)
        sizes = [0] * len(bands)

        def work(at: int, thread: int) -> None:
            fresh, known = bands[at].words, seen[at].words
            for other in others:
                fresh |= other[at].words
            fresh &= ~known
            known |= fresh
            sizes[at] = _count(bands[at])

        share_out(work, range(len(bands)), self.budget)
        return Layer(depth, sizes, bands)

    def _bands(self, bitmap: Array) -> list[Band]:
        step = max(1, WORDS_AT_ONCE // (64 * self.program.most_moves * len(self.program.like)))
        return [Band(bitmap[at : at + step], 64 * at) for at in range(0, len(bitmap), step)]


def _count(band: Band) -> int:
    return int(np.bitwise_count(band.words.view(np.uint64)).sum())
