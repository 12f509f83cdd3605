"""A hash set of keys, cut into shards so that each can be one thread's, and can grow alone.

Breadth-first search needs no numbers for its states, so a shard keeps only what tells a key from
the others in its bucket: 2 to 7 bytes for a key of one word. That is why it is not
`support.state_index`.
"""

from collections.abc import Iterator
from typing import cast

import numpy as np

from statespace.bits import wrap
from statespace.compiler.kernels import compiled
from statespace.core.arrays import RowArray, WordArray
from statespace.core.budget import Budget
from statespace.core.errors import Stopped
from statespace.core.record import Words
from statespace.native.breadth_first import buckets
from statespace.native.breadth_first.buckets import CROWDED, Geometry, IncomingKeys
from statespace.native.breadth_first.invertible_hash import InvertibleHash, hash_for
from statespace.native.support.partition import part_of
from statespace.native.support.shape import Shape
from statespace.native.support.thread_pool import share_out

SHARDS_PER_THREAD = 4
FIRST_SLOTS, MOST_SLOTS = 1 << 10, 1 << 32
MAX_LOAD = 0.75
FEWEST_PER_KEY = 1.7  # slots for each key; with fewer, many keys lie outside their home
SMALL = 1 << 24  # bytes; under this, a set grows in longer strides
REPRESENTATIVE = 1 << 13  # keys; fewer do not show which bits vary
MOST_WIDENINGS = 3  # rebuildings for new bits, before a shard has doubled
MOVED_AT_ONCE = 1 << 11  # buckets


class ShardedSet:
    """Keys as wide as `origin`. Each may have some words beside it, as its row of `values`."""

    def __init__(self, origin: Words, budget: Budget) -> None:
        self._origin, self._budget = origin, budget
        self._any_key = hash_for(origin, (-1,) * len(origin))
        self._columns = 0
        self._empty = self._allocate(self._any_key, buckets.geometry_for(self._any_key, 1))
        self.clear(columns=0)
        table, words = self._empty[0], np.zeros(0, np.int64)
        self._add = compiled(buckets.add, (table, _one_piece(words, 0), False), budget)
        self._read_keys = compiled(buckets.read_keys, (table, 0, 0, words, words), budget)

    def clear(self, columns: int) -> None:
        """Begin again, with so many words beside each key."""
        self._columns = columns
        shards = 1 << (SHARDS_PER_THREAD * self._budget.threads - 1).bit_length()
        self.shards = [self._empty[0]] * shards
        self.values = [np.empty((0, columns), np.int64)] * shards
        self.counts, self._limits = np.zeros(shards, np.int64), np.zeros(shards, np.int64)
        self._widenings: list[list[int]] = [[] for _ in range(shards)]  # the count at each

    def make_room(self, more: WordArray) -> None:
        """Grow each shard that could not take so many more keys."""
        needs = self.counts + more
        if not (full := (needs > self._limits).nonzero()[0].tolist()):
            return
        keys = int(needs.max())
        slots = FIRST_SLOTS if 3 * keys <= FIRST_SLOTS else 8 * keys
        if slots > FIRST_SLOTS and self._all_bytes(slots) > SMALL:
            slots = 3 * keys if self._fits_easily(3 * keys) else int(FEWEST_PER_KEY * keys)
        if slots > MOST_SLOTS:
            raise Stopped("size", f"the search passed the limit of {needs.sum():,} states")
        self._grow(full, slots)

    def expect(self, total: float) -> None:
        """Grow now if there will likely be so many keys, since there are fewer to move as yet."""
        keys, likely = int(self.counts.max()), total / len(self.shards)
        if keys > REPRESENTATIVE and likely > self._limits.min():
            slots = int(max(3 * keys, FEWEST_PER_KEY * likely))
            if self._fits_easily(slots):
                self._grow((self._limits < likely).nonzero()[0].tolist(), slots)

    def add(self, at: int, incoming: IncomingKeys, only_marked: bool = False) -> None:
        """`buckets.add`, for a shard that has room. The slots hold only with `only_marked`."""
        spans = incoming.spans.copy() if only_marked else None
        while ending := self._add(self.shards[at], incoming, only_marked):
            slots = int(self._limits[at] / MAX_LOAD) + 1
            if ending == CROWDED:
                slots *= 2
            else:
                self._widenings[at].append(int(self.counts[at]))
            if slots > FIRST_SLOTS:
                self._budget.reserve(self._bytes(at, slots))
            self._rebuild(at, slots)
            if spans is not None:  # the keys before have moved to other slots
                incoming.spans[:] = spans
        self.counts[at] = self.shards[at].seen[-1]

    def add_one(self, key: Words) -> None:
        at = part_of(cast(WordArray, key), 0, Shape(key, key, key), len(self.shards))
        self.make_room((np.arange(len(self.shards)) == at).astype(np.int64))
        self.add(at, _one_piece(np.array(key, np.int64), 1))

    def take(self, at: int) -> RowArray:
        """The values in a shard, which is then let go."""
        values = self.values[at]
        taken = [values[slots] for _, slots in self._contents(self.shards[at])]
        self.shards[at], self.values[at] = self._empty[0], values[:0].copy()
        return np.concatenate([values[:0], *taken])

    def _grow(self, shards: list[int], slots: int) -> None:
        if slots == FIRST_SLOTS:
            for at in shards:
                self._rebuild(at, slots)
            return
        sizes = [self._bytes(at, slots) for at in shards]
        freed = [self.shards[at].data.nbytes + self.values[at].nbytes for at in shards]
        self._budget.reserve(sum(sizes) - sum(freed[: -self._budget.threads]))
        share_out(lambda at, thread: self._rebuild(at, slots), shards, self._budget)

    def _fits_easily(self, slots: int) -> bool:
        return slots <= MOST_SLOTS and 2 * self._all_bytes(slots) < self._budget.room()

    def _all_bytes(self, slots: int) -> int:
        return len(self.shards) * self._bytes(0, slots)

    def _function(self, at: int) -> InvertibleHash:
        """One for just the bits that have varied so far, unless more are likely to follow."""
        *seen, count = self.shards[at].seen.tolist()
        recent = sum(2 * then >= count for then in self._widenings[at])
        if count < REPRESENTATIVE or recent > MOST_WIDENINGS:
            return self._any_key
        varying = [*[-1] * (len(seen) - 1), wrap(256 ** buckets.bytes_in(seen[-1]) - 1)]
        return hash_for(self._origin, (seen[0], *varying[1:]))

    def _bytes(self, at: int, slots: int) -> int:
        geometry = buckets.geometry_for(self._function(at), slots)
        return geometry.buckets() * (geometry.stride + 8 * self._columns * geometry.slots)

    def _allocate(
        self, function: InvertibleHash, geometry: Geometry
    ) -> tuple[buckets.Buckets, RowArray]:
        values = np.empty((geometry.buckets() * geometry.slots, self._columns), np.int64)
        return buckets.allocate(function, geometry), values

    def _rebuild(self, at: int, slots: int) -> None:
        """Keys lie in the order of their hashes, so this mostly goes from front to back."""
        old, function = self.shards[at], self._function(at)
        new, values = self._allocate(function, buckets.geometry_for(function, slots))
        for keys, old_slots in self._contents(old):
            incoming = _one_piece(keys, len(old_slots))
            if self._add(new, incoming, False):
                return self._rebuild(at, 2 * slots)
            if self._columns:
                values[incoming.slots[0]] = self.values[at][old_slots]
        self.shards[at], self.values[at], self._limits[at] = new, values, int(MAX_LOAD * slots)

    def _contents(self, table: buckets.Buckets) -> Iterator[tuple[WordArray, WordArray]]:
        """Some keys and their slots, each time in the same two arrays."""
        stop, width = table.geometry.buckets() if table.seen[-1] else 0, len(self._origin)
        slots = np.empty(min(stop, MOVED_AT_ONCE) * table.geometry.slots, np.int64)
        keys = np.empty(len(slots) * width, np.int64)
        for first in range(0, stop, MOVED_AT_ONCE):
            count = self._read_keys(table, first, min(stop, first + MOVED_AT_ONCE), keys, slots)
            yield keys[: count * width], slots[:count]


def _one_piece(keys: WordArray, count: int) -> IncomingKeys:
    is_new, slots = np.empty((1, count), np.uint8), np.empty((1, count), np.int64)
    return IncomingKeys(keys[None], np.array([[0, count]]), is_new, slots, np.zeros(1, np.int64))
