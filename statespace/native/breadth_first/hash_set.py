"""A hash set of keys, cut into shards so that each can be one thread's, and can grow alone.

Breadth-first search needs no numbers for its states, so here a slot holds the key itself. That is
why it is not `support.state_index`, which on 4 million keys of one word, each met twice, takes
twice the time and half as much memory again.
"""

from typing import NamedTuple

import numpy as np

from statespace.bits import lowest, prefetch, put
from statespace.compiler.kernels import compiled
from statespace.compiler.words import load, mix, scale, store, unsigned
from statespace.core.arrays import AnyArray, RowArray, WordArray
from statespace.core.budget import Budget
from statespace.core.errors import Stopped
from statespace.core.record import Words
from statespace.native.support.thread_pool import share_out

AHEAD = 24  # keys whose slots are on their way into the cache
SHARDS_PER_THREAD = 4
FIRST_SLOTS, MOST_SLOTS = 1 << 10, 1 << 32
SMALL = 1 << 27  # bytes; under this, a set grows in longer strides


class Shard(NamedTuple):
    """Open addressing, at most three quarters full. A key of zeros marks an empty slot."""

    keys: WordArray
    values: RowArray  # a row for each slot; a plain set has no columns


class IncomingKeys(NamedTuple):
    """A round's keys for one shard. Each array has a row, or a number, for each piece."""

    keys: RowArray
    spans: RowArray  # where this shard's keys begin and end
    is_new: AnyArray  # beside `keys`
    new: WordArray  # how many are


def relative(key: Words, origin: Words) -> Words:
    """A key as a slot holds it. The start's key is the origin, so an empty slot stands for it."""
    for at in range(len(key)):
        key = put(key, at, key[at] ^ origin[at])
    return key


def is_zero(key: Words) -> bool:
    bits = 0
    for word in key:
        bits |= word
    return bits == 0


def home_of(shard: Shard, key: Words) -> int:
    return scale(mix(key), len(shard.values))


def slot_of(shard: Shard, key: Words) -> int:
    """Where a key is, or else the empty slot where it belongs."""
    slot = home_of(shard, key)
    while True:
        held = load(shard.keys, slot, key)
        if (held == key) | is_zero(held):
            return slot
        slot = slot + 1 if slot + 1 < len(shard.values) else 0


def add(origin: Words, shard: Shard, incoming: IncomingKeys) -> int:
    """Add the keys, mark and count those that are new, and return their number."""
    total = 0
    for piece in range(len(incoming.spans)):
        first, end = incoming.spans[piece, 0], incoming.spans[piece, 1]
        keys, is_new, count = incoming.keys[piece], incoming.is_new[piece], 0
        for ahead in range(first, end + AHEAD):
            if ahead < end:
                coming = relative(load(keys, ahead, origin), origin)
                prefetch(shard.keys, len(origin) * home_of(shard, coming))
            at = ahead - AHEAD
            if at >= first:
                key = relative(load(keys, at, origin), origin)
                slot = slot_of(shard, key)
                is_new[unsigned(at)] = mark = load(shard.keys, slot, key) != key
                count += mark
                store(shard.keys, slot, key)
        incoming.new[piece] = count
        total += count
    return total


def rehash(like: Words, old: Shard, new: Shard) -> None:
    """Keys lie in the order of their hashes, so this goes through both from front to back."""
    for at in range(len(new.keys)):
        new.keys[at] = 0
    for first in range(0, len(old.values), 64):
        taken = 0  # a bit for each slot, since a branch on each could not be guessed
        for at in range(min(64, len(old.values) - first)):
            taken |= int(not is_zero(load(old.keys, first + at, like))) << at
        while taken:
            slot, taken = first + lowest(taken), taken & taken - 1
            key = load(old.keys, slot, like)
            place = slot_of(new, key)
            store(new.keys, place, key)
            for column in range(old.values.shape[1]):
                new.values[place, column] = old.values[slot, column]


class ShardedSet:
    """Keys as wide as `origin`, which is in the set from the start."""

    def __init__(self, origin: Words, budget: Budget) -> None:
        self._origin, self._budget = origin, budget
        self.clear(columns=0)
        self._rehash = compiled(rehash, (origin, *self.shards[:2]), budget)
        table = np.zeros((0, 0), np.int64)
        incoming = IncomingKeys(table, table, table.astype(np.uint8), table.ravel())
        self._add = compiled(add, (origin, self.shards[0], incoming), budget)

    def clear(self, columns: int) -> None:
        """Begin again, with so many words beside each key."""
        self._columns = columns
        shards = 1 << (SHARDS_PER_THREAD * self._budget.threads - 1).bit_length()
        self.shards = [self._allocate(0)] * shards
        self.counts, self._limits = np.zeros(shards, np.int64), np.zeros(shards, np.int64)

    def make_room(self, more: WordArray) -> None:
        """Grow each shard that could not take so many more keys."""
        needs = self.counts + more
        if not (full := np.flatnonzero(needs > self._limits).tolist()):
            return
        slot_size, most = 8 * (len(self._origin) + self._columns), int(needs.max())
        slots = max(FIRST_SLOTS, int(most * self._slots_per_key(slot_size * int(needs.sum()))))
        if slots > MOST_SLOTS:
            raise Stopped("size", f"the search passed the limit of {needs.sum():,} states")

        def grow(at: int, thread: int) -> None:
            new = self._allocate(slots)
            self._rehash(self._origin, self.shards[at], new)
            self.shards[at], self._limits[at] = new, slots * 3 // 4

        if slots == FIRST_SLOTS:
            for at in full:
                grow(at, 0)
        else:
            freed = sum(len(self.shards[at].values) for at in full[: -self._budget.threads])
            self._budget.reserve(slot_size * (slots * len(full) - freed))
            share_out(grow, full, self._budget)

    def add(self, at: int, incoming: IncomingKeys) -> None:
        """Add keys to a shard that has room for them."""
        self.counts[at] += self._add(self._origin, self.shards[at], incoming)

    def take(self, at: int) -> RowArray:
        """The values in a shard, which is then let go."""
        shard, self.shards[at] = self.shards[at], self._allocate(0)
        return shard.values[shard.keys.reshape(-1, len(self._origin)).any(axis=1)]

    def _slots_per_key(self, size: int) -> float:
        """For keys that take so many bytes. Room spares both probes and rehashing."""
        if 8 * size < SMALL:
            return 8
        return 3 if 6 * size < self._budget.room() else 1.7

    def _allocate(self, slots: int) -> Shard:
        keys = np.empty(slots * len(self._origin), np.int64)
        return Shard(keys, np.empty((slots, self._columns), np.int64))
