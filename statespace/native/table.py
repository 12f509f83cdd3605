"""A transposition table that threads share.

The table is one array of *buckets*, each a whole number of cache lines:

    | version | claim | key ... facts | key ... facts | key ... facts | (padding) |

`facts` packs the effort that an entry took and two bounds, and is 0 in an empty entry:

    | effort: 7 bits | upper: 28 bits | lower: 28 bits |

`claim` is the hash of a state in this bucket that some thread is searching; it is only a hint.
A writer makes the version odd while it works. A reader that finds the version odd, or changed
afterwards, trusts nothing. Either simply skips a busy bucket, which costs time but never truth.
"""

import numpy as np

from statespace.bits import put
from statespace.compiler.hooks import UNBOUNDED
from statespace.compiler.intrinsics import atomic_load, atomic_store, swap_if
from statespace.compiler.words import Array, scale, scramble
from statespace.core.record import Words

FIELD = (1 << 28) - 1
MIDDLE = 1 << 27  # stands for 0; the two ends of a field stand for "no bound"
HEAD = 2  # words before a bucket's entries
LINE = 8  # words in a cache line


def bucket_size(key: Words) -> int:
    """The words in a bucket that holds at least three entries."""
    return (HEAD + 3 * (len(key) + 1) + LINE - 1) // LINE * LINE


def capacity(table: Array, key: Words) -> int:
    """How many entries fit."""
    return len(table) // bucket_size(key) * ((bucket_size(key) - HEAD) // (len(key) + 1))


def allocate(size: int, key: Words) -> Array:
    """An empty table of about `size` bytes, aligned to cache lines."""
    words = max(1, size // 8 // bucket_size(key)) * bucket_size(key)
    block = np.zeros(words + LINE, np.int64)
    skip = -block.ctypes.data // 8 % LINE
    return block[skip : skip + words]


def bucket_of(table: Array, key: Words, mixed: int) -> int:
    return scale(mixed, len(table) // bucket_size(key)) * bucket_size(key)


def claim(table: Array, key: Words, mixed: int, wanted: bool) -> None:
    """Say that a state is being searched, or no longer is."""
    atomic_store(table, bucket_of(table, key, mixed) + 1, mixed if wanted else 0)


def is_claimed(table: Array, key: Words, mixed: int) -> bool:
    return bool(atomic_load(table, bucket_of(table, key, mixed) + 1) == mixed)


def look_up(table: Array, key: Words, mixed: int) -> tuple[int, int]:
    """The bounds stored under `key`, whose hash is `mixed`."""
    bucket, width = bucket_of(table, key, mixed), len(key)
    version, facts = atomic_load(table, bucket), 0
    for entry in range(bucket + HEAD, bucket + bucket_size(key) - width, width + 1):
        same = True
        for at in range(width):
            same &= atomic_load(table, entry + at) == key[at]
        facts |= atomic_load(table, entry + width) & -int(same)
    if facts == 0 or version & 1 or atomic_load(table, bucket) != version:
        return -UNBOUNDED, UNBOUNDED
    lower, upper = facts & FIELD, facts >> 28 & FIELD
    return lower - MIDDLE if lower else -UNBOUNDED, upper - MIDDLE if upper < FIELD else UNBOUNDED


def facts_of(lower: int, upper: int, effort: int) -> int:
    """Pack bounds. One that does not fit is weakened until it does."""
    lower = max(0, min(lower + MIDDLE, FIELD - 1))
    upper = max(1, min(upper + MIDDLE, FIELD))
    return effort << 56 | upper << 28 | lower


def record(table: Array, key: Words, mixed: int, facts: int) -> None:
    """Add to what is known of `key`. A new entry replaces the one that took the least effort."""
    bucket, width = bucket_of(table, key, mixed), len(key)
    version = atomic_load(table, bucket)
    if version & 1 or not swap_if(table, bucket, version, version + 1):
        return
    chosen = bucket + HEAD
    for entry in range(bucket + HEAD, bucket + bucket_size(key) - width, width + 1):
        old = table[entry + width]
        if old and key_at(table, entry, key) == key:
            lower = max(old & FIELD, facts & FIELD)
            upper = min(old >> 28 & FIELD, facts >> 28 & FIELD)
            chosen, facts = entry, max(old, facts) >> 56 << 56 | upper << 28 | lower
            break
        if old < table[chosen + width]:
            chosen = entry
    for at in range(width):
        atomic_store(table, chosen + at, key[at])
    atomic_store(table, chosen + width, facts)
    atomic_store(table, bucket, version + 2)


def key_at(table: Array, entry: int, like: Words) -> Words:
    for at in range(len(like)):
        like = put(like, at, table[entry + at])
    return like


def refile(part: Array, table: Array, like: Words) -> None:
    """Copy the entries in some buckets of an old table into `table`."""
    width = len(like)
    for bucket in range(0, len(part), bucket_size(like)):
        for entry in range(bucket + HEAD, bucket + bucket_size(like) - width, width + 1):
            if part[entry + width]:
                key = key_at(part, entry, like)
                record(table, key, scramble(key), part[entry + width])
