"""Drop the children that a thread has made lately, before they cost a look-up in main memory.

Moves that commute give the same child from parents that lie close together in a layer. A small
direct-mapped cache of whole states catches many of those. A thread takes its pieces in order, so
the child that stays is the first one, and the order of a layer does not change.
"""

import numpy as np

from statespace.compiler.kernels import compiled
from statespace.compiler.program import Program
from statespace.compiler.words import load, mix, scale, store, unsigned
from statespace.core.arrays import IntArray, WordArray
from statespace.core.record import Words

WORDS = 1 << 16  # in a cache, which should fit a processor's second level
FEWEST = 1 << 8  # children that are worth the call
LEAST_HITS, SKIPPED = 0.25, 15  # after a piece with a lower share of repeats, so many are let pass


def drop_recent(
    like: Words, children: WordArray, ends: IntArray, cache: WordArray, kept_before: IntArray
) -> int:
    """Keep at the front the children that are not in the cache, and move `ends` to match."""
    kept, count, places = 0, ends[-1], len(cache) // len(like)
    for at in range(count):
        child = load(children, at, like)
        place, kept_before[at] = scale(mix(child), places), kept
        store(children, kept, child)
        kept += int(load(cache, place, like) != child)
        store(cache, place, child)
    for parent in range(len(ends)):
        ends[parent] = kept_before[unsigned(ends[parent])] if ends[parent] < count else kept
    return kept


class RecentChildren:
    """A cache for each thread. At first they hold only the start, which is never new."""

    def __init__(self, program: Program) -> None:
        self._like, threads = program.like, program.budget.threads
        self._caches: list[WordArray | None] = [None] * threads
        self._skipping = [0] * threads
        words, numbers = np.zeros(0, np.int64), np.zeros(0, np.int32)
        arguments = self._like, words, numbers, words, numbers
        self._drop_recent = compiled(drop_recent, arguments, program.budget)

    def drop(self, thread: int, children: WordArray, ends: IntArray, scratch: IntArray) -> int:
        """How many children are left. `ends` has an entry for each of their parents."""
        if (count := int(ends[-1])) < FEWEST:
            return count
        if self._skipping[thread]:
            self._skipping[thread] -= 1
            return count
        if (cache := self._caches[thread]) is None:
            start = np.array(self._like, np.int64)
            cache = self._caches[thread] = np.tile(start, WORDS // len(start))
        kept: int = self._drop_recent(self._like, children, ends, cache, scratch)
        self._skipping[thread] = SKIPPED * (count - kept < LEAST_HITS * count)
        return kept
