"""The states near the goals, hashed into two bits each, for puzzles whose moves cost the same.

There is a Bloom filter for each distance up to some radius. A search that has just so many moves
left drops any state that is not in that filter. That is sound in IDA*: no route is shorter than
the bound, so along a route within it, the moves that are left are the exact distance. A filter may
hold too much, which only costs a few more visits.

This meets in the middle as search from both ends does, but in two bytes for a state near the goal,
and none for a state near the start.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from math import log
from typing import NamedTuple

import numpy as np

from statespace.compiler.words import scale, unsigned
from statespace.core.arrays import WordArray
from statespace.core.budget import Budget
from statespace.native.support.atomics import set_bits

STATES_IN_WORD, MOST_STATES_IN_WORD = 4, 12  # 1 in 60 of all other states passes, or 1 in 9
MOST_WORDS = 1 << 32  # in a filter
SAMPLED_WORDS = 1 << 14
SHARE_OF_ROOM = 0.75


class Filters(NamedTuple):
    words: WordArray
    ends: WordArray  # of the filter for each distance; that for distance 0 is empty
    is_filling: bool  # whether the last is being filled, by a search backwards from the goals


def has_radius(filters: Filters, distance: int) -> bool:
    return 0 < distance < len(filters.ends)


def word_of(filters: Filters, distance: int, key: int) -> int:
    first = filters.ends[unsigned(distance - 1)]
    return int(first + scale(key, filters.ends[unsigned(distance)] - first))


def bits_of(key: int) -> int:
    return 1 << (key & 63) | 1 << (key >> 6 & 63)


def insert(filters: Filters, distance: int, key: int) -> None:
    set_bits(filters.words, word_of(filters, distance, key), bits_of(key))


def may_hold(filters: Filters, distance: int, key: int) -> bool:
    return not bits_of(key) & ~filters.words[unsigned(word_of(filters, distance, key))]


def no_filters() -> Filters:
    return Filters(np.zeros(0, np.int64), np.zeros(1, np.int64), False)


class Perimeter:
    """Filters that grow whenever one more would have saved the searches more than it costs.

    `fill` makes a pass backwards from the goals into the last filter, and returns how many states
    it inserted. `branching` is the most moves that a state has.
    """

    def __init__(
        self, fill: Callable[[Filters], int], goals: int, branching: int, budget: Budget
    ) -> None:
        self.filters, self.is_full = no_filters(), False
        self.repeats = 1.0  # about how often each state was inserted into the last filter
        self._fill, self._budget = fill, budget
        self._last_count, self._next_count = goals, goals * branching
        self._spent = Counter[int]()  # the visits of all passes, by the moves that they had left
        self._latest = Counter[int]()

    @property
    def radius(self) -> int:
        return len(self.filters.ends) - 1

    def record(self, bound: int, visits: Sequence[int]) -> None:
        """Note the visits that a pass made at each depth."""
        self._latest = Counter({bound - depth: count for depth, count in enumerate(visits)})
        self._spent += self._latest

    def grow(self, forecast: float) -> None:
        """The next pass is expected to take `forecast` times as long as the latest."""
        while not self.is_full and self._would_repay(forecast):
            # If time runs out, all is forgotten, or the easy rest of a batch would try again.
            spent, self._spent = self._spent, Counter()
            self._add_filter()
            self._spent.update({left: spent[left] for left in spent if left >= self.radius})

    def _would_repay(self, forecast: float) -> bool:
        """Whether any larger radius would. Small ones save nothing where an estimate cuts first."""
        saving, price, count = 0.0, 0.0, float(self._next_count)
        for left in range(self.radius, max(self._spent, default=-1) + 1):
            saving += self._spent[left] + forecast * self._latest[left]
            price, count = price + count, count * self._next_count / max(1, self._last_count)
            if saving > price:
                return True
            if price > MOST_WORDS * MOST_STATES_IN_WORD:
                break
        return False

    def _add_filter(self) -> None:
        old, ends, _ = self.filters
        room = int(SHARE_OF_ROOM * self._budget.room()) // 8 - len(old)
        size = min(self._next_count // STATES_IN_WORD + 1, room, MOST_WORDS)
        if size <= self._next_count // MOST_STATES_IN_WORD:
            self.is_full = True
            return
        filters = Filters(
            np.zeros(len(old) + size, np.int64), np.append(ends, ends[-1] + size), True
        )
        filters.words[: len(old)] = old
        self._budget.report("Hashing the states near the goal")
        count = self._fill(filters)
        self.filters = filters._replace(is_filling=False)
        sample = filters.words[len(old) :][:SAMPLED_WORDS]
        share_clear = 1 - np.unpackbits(sample.view(np.uint8)).mean()
        self.repeats = count / max(1, -32 * size * log(max(share_clear, 0.01)))
        self._last_count, self._next_count = count, count * count // max(1, self._last_count)
