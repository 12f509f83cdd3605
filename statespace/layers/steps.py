"""The two steps of the search, which every place runs alike: `expand`, and `merge`."""

import threading
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from statespace.bits import shift_right, wrap
from statespace.compiler import hooks
from statespace.compiler.kernels import compiled
from statespace.compiler.program import Program
from statespace.compiler.words import Array, unsigned
from statespace.core.budget import Budget
from statespace.core.rules import AnyRules

MOST_PARTS = 1 << 16
CHUNK = 64


def part_of(state: int, parts: int) -> int:
    """Which of a power of two of parts holds a state. Stored layers depend on this formula.

    With twice as many parts, part `p` splits into `p` and `p + parts`.
    """
    return shift_right(wrap((state ^ shift_right(state, 32)) * -0x61C8864680B583EB), 48) & parts - 1


def generate(data: object, states: Array, most: int, moves: Array, children: Array) -> int:
    """All moves of a chunk of states come first, so that no branch depends on their number."""
    count = 0
    for first in range(0, len(states), CHUNK):
        chunk, found = children[count:], 0
        for state in states[first : first + CHUNK]:
            for at in range(most):
                chunk[unsigned(found + at)] = state
            found += hooks.moves(data, (state,), moves[found:])
        for at in range(found):
            chunk[at] = hooks.apply(data, (chunk[at],), moves[at])[0]
        count += found
    return count


def deal(children: Array, dealt: Array, starts: Array) -> None:
    """Group children by part. `starts` comes in zeroed, and ends as where each group begins."""
    parts = len(starts) - 1
    for child in children:
        starts[unsigned(part_of(child, parts))] += 1
    for part in range(parts):
        starts[part + 1] += starts[part]
    for child in children:
        home = unsigned(part_of(child, parts))
        starts[home] -= 1
        dealt[unsigned(starts[home])] = child


def drop_repeats(states: Array) -> int:
    """Keep one of each in a sorted array, at its front, and return their number."""
    kept, last = 1, states[0]
    for state in states:
        states[unsigned(kept - 1 + int(state != last))] = state
        kept, last = kept + int(state != last), state
    return kept


def drop_known(states: Array, known: Array) -> int:
    """Keep those that are not in `known`. Both are sorted. No branch depends on a comparison."""
    at = other = kept = 0
    while at < len(states) and other < len(known):
        state, rival = states[unsigned(at)], known[unsigned(other)]
        states[unsigned(kept)] = state
        kept += int(state < rival)
        at += int(state <= rival)
        other += int(state >= rival)
    for rest in range(at, len(states)):
        states[kept] = states[rest]
        kept += 1
    return kept


class Children(NamedTuple):
    """Part `p` of them is `states[starts[p]:starts[p + 1]]`. They are unsorted, with repeats."""

    states: Array
    starts: Array

    def piece(self, part: int) -> Array:
        return self.states[self.starts[part] : self.starts[part + 1]]


class Steps:
    """The steps, compiled for some rules. Threads may call them at once."""

    def __init__(self, rules: AnyRules, budget: Budget) -> None:
        self.rules, self.program = rules, Program(rules, budget)
        self._data = self.program.data
        words = np.zeros(0, np.int64)
        self._generate = self.program.compile(generate, self._data, words, 0, words, words)
        self._deal = compiled(deal, (words, words, words), budget)
        self._drop_repeats = compiled(drop_repeats, (words,), budget)
        self._drop_known = compiled(drop_known, (words, words), budget)
        self._local = threading.local()

    def expand(self, states: Array, parts: int) -> Children:
        """All children of some states, grouped by the part that they belong to."""
        most = self.rules.max_moves
        buffer = self.room((CHUNK + len(states)) * most)
        moves, raw = buffer[: CHUNK * most], buffer[CHUNK * most :]
        with self.program.replaying((int(state),) for state in states):
            count = self._generate(self._data, states, most, moves, raw)
        return self.deal(raw[:count], parts)

    def deal(self, states: Array, parts: int) -> Children:
        children = Children(np.empty_like(states), np.zeros(parts + 1, np.int64))
        self._deal(states, *children)
        return children

    def gather(self, pieces: Sequence[Array]) -> Array:
        """Pieces end to end, in this thread's `room`."""
        return np.concatenate(pieces, out=self.room(sum(map(len, pieces))))

    def merge(self, children: Array, known: Iterable[Array]) -> Array:
        """A part of the next layer: its children sorted, each once, less the known. Spoils them."""
        if len(children):
            children.sort()
            children = children[: self._drop_repeats(children)]
            for states in known:
                children = children[: self._drop_known(children, states)]
        return children.copy()

    def room(self, words: int) -> Array:
        """Scratch space that this thread uses again, since fresh memory is slow to touch."""
        if len(getattr(self._local, "room", ())) <= words:
            self._local.room = np.empty(words * 5 // 4 + 1, np.int64)
        return self._local.room[:words]
