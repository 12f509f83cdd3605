"""A compact hash table: keys in buckets of about a cache line, less the bits that a bucket implies.

The top of a key's hash says which bucket is its *home*. If that is full, the key lies in one of
the next few. So the low bytes of the hash, its *remainder*, are enough to tell it from all others
there (quotienting; Cleary, "Compact hash tables using bidirectional linear probing", 1984).

    | an entry for each slot | unused | a tag for each slot | how many slots are taken |

A tag is the lowest byte of a remainder, and one instruction compares all of them. An entry has the
other bytes, and then the key's other words, of which the last is cut to the bytes that vary.
"""

from typing import NamedTuple

import numpy as np

from statespace.bits import lowest, prefetch, put, shift_right, wrap
from statespace.compiler.words import load, scale, store, unsigned
from statespace.core.arrays import AnyArray, ByteArray, RowArray, WordArray
from statespace.core.record import Words
from statespace.native.breadth_first.invertible_hash import (
    InvertibleHash,
    hashed,
    relative,
    unhashed,
)
from statespace.native.support.unaligned import VECTOR, equal_bytes, read_word, write_word

LINE = 64  # bytes
FEWEST_SLOTS, MOST_SLOTS = 4, VECTOR - 1  # in a bucket
FARTHEST = 512  # slots between a key and its home; in a table three quarters full, none gets there
AHEAD = 32  # keys whose buckets are on their way into the cache, in each of two stages

ADDED, UNFORESEEN_BITS, CROWDED = range(3)  # how `add` ends


class Geometry(NamedTuple):
    homes: int
    farthest: int  # buckets; so many follow the last home
    slots: int  # in a bucket
    stride: int  # bytes in a bucket
    size: int  # bytes in an entry
    head: int  # those of them that come from the remainder
    masks: Words  # what an entry keeps of each word

    def buckets(self) -> int:
        return self.homes + self.farthest


class Buckets(NamedTuple):
    function: InvertibleHash
    geometry: Geometry
    data: ByteArray
    seen: WordArray  # the bits of all relative keys so far, and then the number of keys


class IncomingKeys(NamedTuple):
    """Keys for one table, in pieces. Each array has a row, or a number, for each piece."""

    keys: RowArray
    spans: RowArray  # where this table's keys begin and end
    is_new: AnyArray  # beside `keys`
    slots: RowArray  # beside `keys`; it holds a key's hash until its slot is known
    new: WordArray  # how many are new


def geometry_for(function: InvertibleHash, slots: int) -> Geometry:
    """The smallest buckets that tell all keys apart, in a table of at least so many slots."""
    tail = [bytes_in(word) for word in function.varying[1:]]
    width = 64 - function.spare
    for head in range(8):
        size = head + sum(tail)
        lines = -(-(1 + FEWEST_SLOTS * (size + 1)) // LINE)
        stride = min(lines * LINE, VECTOR << size.bit_length())
        each = min(MOST_SLOTS, (stride - 1) // (size + 1))
        homes, farthest = -(-slots // each), -(-FARTHEST // each)
        hashes_nearby = ((farthest + 1 << 32) // homes + 2 << width >> 32) + 2
        if min(hashes_nearby, 1 << width) <= 256 << 8 * head:
            break
    masks = tuple(wrap((1 << 8 * count) - 1) for count in (head, *tail))
    return Geometry(homes, farthest, each, stride, size, head, masks)


def bytes_in(word: int) -> int:
    return -(-(word % 2**64).bit_length() // 8)


def allocate(function: InvertibleHash, geometry: Geometry) -> Buckets:
    data = np.zeros(geometry.buckets() * geometry.stride + 2 * LINE, np.uint8)
    seen = np.zeros(len(function.origin) + 1, np.int64)
    return Buckets(function, geometry, data[-data.ctypes.data % LINE :], seen)


def add(table: Buckets, incoming: IncomingKeys, only_marked: bool) -> int:
    """Add keys, mark and count those that are new, and give each its slot.

    If that cannot go on in this table, `spans` is left with the keys that are still to come.
    With `only_marked`, the marks say which keys may be added; an absent key gets the slot -1.
    """
    for piece in range(len(incoming.spans)):
        first, end = incoming.spans[piece, 0], incoming.spans[piece, 1]
        width = len(table.function.origin)
        keys, hashes = incoming.keys[piece][first * width :], incoming.slots[piece][first:end]
        if not _hash_all(table, keys, hashes):
            return UNFORESEEN_BITS
        done, new = _add_all(table, keys, hashes, incoming.is_new[piece][first:], only_marked)
        incoming.spans[piece, 0] += done
        incoming.new[piece] += new
        table.seen[width] += new
        if done < len(hashes):
            return CROWDED
    return ADDED


def _hash_all(table: Buckets, keys: WordArray, hashes: WordArray) -> bool:
    """Whether the hash function has room for all their bits."""
    function = table.function
    seen = load(table.seen, 0, function.origin)
    for at in range(len(hashes)):
        key = relative(load(keys, at, seen), function.origin)
        hashes[at] = hashed(function, key)
        for word in range(len(key)):
            seen = put(seen, word, seen[word] | key[word])
    store(table.seen, 0, seen)
    unforeseen = 0
    for word in range(len(seen)):
        unforeseen |= seen[word] & ~function.varying[word]
    return unforeseen == 0


def _add_all(
    table: Buckets, keys: WordArray, hashes: WordArray, is_new: ByteArray, only_marked: bool
) -> tuple[int, int]:
    """How many keys were dealt with, and how many of those were new."""
    origin, new = table.function.origin, 0
    for at in range(-2 * AHEAD, len(hashes)):
        if at + 2 * AHEAD < len(hashes):
            _prefetch(table, scale(hashes[unsigned(at + 2 * AHEAD)], table.geometry.homes))
        if unsigned(at + AHEAD) < unsigned(len(hashes)):  # if a home is full, the next is needed
            home = scale(hashes[unsigned(at + AHEAD)], table.geometry.homes)
            _prefetch(table, home + int(_taken(table, home) == table.geometry.slots))
        if at >= 0:
            key, may_add = relative(load(keys, at, origin), origin), True
            if only_marked:
                may_add = is_new[unsigned(at)] != 0
            slot, is_added = _find_or_add(table, hashes[unsigned(at)], key, may_add)
            if slot < 0 and may_add:
                return at, new
            if not only_marked:
                is_new[unsigned(at)] = is_added
            hashes[unsigned(at)], new = slot, new + is_added
    return len(hashes), new


def _find_or_add(table: Buckets, word: int, key: Words, may_add: bool) -> tuple[int, int]:
    """The slot of a relative key with this hash, or -1; and 1 if it has just been added."""
    geometry, remainder = table.geometry, shift_right(word, table.function.spare)
    entry = put(key, 0, remainder >> 8 & geometry.masks[0])
    bucket = home = scale(word, geometry.homes)
    while True:
        end, taken = (bucket + 1) * geometry.stride, _taken(table, bucket)
        alike = equal_bytes(table.data, end - VECTOR, remainder) >> MOST_SLOTS - geometry.slots
        alike &= (1 << taken) - 1
        while alike:
            if _entry(table, bucket, lowest(alike)) == entry:
                return bucket * geometry.slots + lowest(alike), 0
            alike &= alike - 1
        if taken < geometry.slots or bucket == home + geometry.farthest:
            break
        bucket += 1
    if taken == geometry.slots or not may_add:
        return -1, 0
    for at in range(len(entry)):
        place = _place(geometry, bucket, taken, at)
        write_word(table.data, place, read_word(table.data, place) | entry[at])  # it was 0
    table.data[unsigned(end - 1 - geometry.slots + taken)] = remainder
    table.data[unsigned(end - 1)] = taken + 1
    return bucket * geometry.slots + taken, 1


def read_keys(table: Buckets, first: int, stop: int, keys: WordArray, slots: WordArray) -> int:
    """Write the keys in some buckets, and their slots. Return their number."""
    function, geometry, count = table.function, table.geometry, 0
    remainders = geometry.masks[0] << 8 | 255
    for bucket in range(first, stop):
        least = (max(0, bucket - geometry.farthest) << 32) // geometry.homes << 32
        least = shift_right(least, function.spare)  # of the hashes that may lie here
        tags = (bucket + 1) * geometry.stride - 1 - geometry.slots
        for at in range(_taken(table, bucket)):
            entry = _entry(table, bucket, at)
            remainder = entry[0] << 8 | read_word(table.data, tags + at) & 255
            store(keys, count, put(entry, 0, wrap(least + (wrap(remainder - least) & remainders))))
            slots[unsigned(count)] = bucket * geometry.slots + at
            count += 1
    for at in range(count):
        entry = load(keys, at, function.origin)
        key = unhashed(function, wrap(entry[0] << function.spare), entry)
        store(keys, at, relative(key, function.origin))
    return count


def _taken(table: Buckets, bucket: int) -> int:
    return int(np.int64(table.data[unsigned((bucket + 1) * table.geometry.stride - 1)]))


def _place(geometry: Geometry, bucket: int, slot: int, word: int) -> int:
    """Where one word of an entry begins."""
    offset = geometry.head + 8 * (word - 1) if word else 0
    return bucket * geometry.stride + slot * geometry.size + offset


def _entry(table: Buckets, bucket: int, slot: int) -> Words:
    entry = masks = table.geometry.masks
    for at in range(len(masks)):
        place = _place(table.geometry, bucket, slot, at)
        entry = put(entry, at, read_word(table.data, place) & masks[at])
    return entry


def _prefetch(table: Buckets, bucket: int) -> None:
    stride = table.geometry.stride
    prefetch(table.data, bucket * stride)
    if len(table.geometry.masks) > 1:
        for offset in range(LINE, stride, LINE):
            prefetch(table.data, bucket * stride + offset)
