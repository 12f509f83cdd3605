"""The wide form of the transposition table, for any key and any value.

The table is one array of *buckets*, each a whole number of cache lines:

    | version | key ... facts | key ... facts | key ... facts | (padding) |

`facts` is 0 in an empty entry. Else it packs the effort that the entry took with two bounds, or,
if they are large, with one value and the bounds that it stands for:

    | effort: 6 bits | 0 | upper: 28 bits | lower: 28 bits |
    | effort: 6 bits | 1 | is upper | is lower | value: 54 bits |

A writer makes the version odd while it works. A reader that finds the version odd, or changed
afterwards, trusts nothing. Either simply skips a busy bucket, which costs time but never truth.
"""

from statespace.bits import put
from statespace.compiler.hooks import UNBOUNDED
from statespace.compiler.intrinsics import atomic_load, atomic_store, swap_if
from statespace.compiler.words import scale
from statespace.core.arrays import WordArray
from statespace.core.record import Words
from statespace.native.support.memory import LINE

FIELD = (1 << 28) - 1
MIDDLE = 1 << 27  # stands for 0; the two ends of a field stand for "no bound"
EFFORT, LARGE, IS_UPPER, IS_LOWER = 57, 1 << 56, 1 << 55, 1 << 54


def bucket_size(key: Words) -> int:
    """The words in a bucket that holds at least three entries."""
    return (1 + 3 * (len(key) + 1) + LINE - 1) // LINE * LINE


def entries_of(bucket: int, key: Words) -> range:
    """Where each entry of a bucket starts."""
    return range(bucket + 1, bucket + bucket_size(key) - len(key), len(key) + 1)


def bucket_of(table: WordArray, key: Words, hashed: int) -> int:
    return scale(hashed, len(table) // bucket_size(key)) * bucket_size(key)


def look_up(table: WordArray, key: Words, hashed: int) -> tuple[int, int]:
    """The bounds stored under `key`, whose hash is `hashed`."""
    bucket, width = bucket_of(table, key, hashed), len(key)
    version, facts = atomic_load(table, bucket), 0
    for entry in entries_of(bucket, key):
        same = True
        for at in range(width):
            same &= atomic_load(table, entry + at) == key[at]
        facts |= atomic_load(table, entry + width) & -int(same)
    if facts == 0 or version & 1 or atomic_load(table, bucket) != version:
        return -UNBOUNDED, UNBOUNDED
    return bounds_in(facts)


def bounds_in(facts: int) -> tuple[int, int]:
    if facts & LARGE:
        value = (facts & IS_LOWER - 1) - IS_LOWER // 2
        return value if facts & IS_LOWER else -UNBOUNDED, value if facts & IS_UPPER else UNBOUNDED
    lower, upper = facts & FIELD, facts >> 28 & FIELD
    return lower - MIDDLE if lower else -UNBOUNDED, upper - MIDDLE if upper < FIELD else UNBOUNDED


def fits(lower: int, upper: int, largest: int) -> bool:
    return (lower == -UNBOUNDED or abs(lower) <= largest) and (
        upper == UNBOUNDED or abs(upper) <= largest
    )


def facts_of(lower: int, upper: int, newest: int) -> int:
    """Pack bounds. If both cannot be kept, it is the newest, which the search is asking about."""
    if fits(lower, upper, MIDDLE - 2):
        return min(upper + MIDDLE, FIELD) << 28 | max(0, lower + MIDDLE)
    kinds = IS_LOWER * (lower == newest) | IS_UPPER * (upper == newest)
    return LARGE | kinds | newest + IS_LOWER // 2


def record(table: WordArray, key: Words, hashed: int, lower: int, upper: int, effort: int) -> int:
    """Add to what is known of `key`. Return the effort of the entry that had to go, or 0."""
    bucket, width = bucket_of(table, key, hashed), len(key)
    version = atomic_load(table, bucket)
    if version & 1 or not swap_if(table, bucket, version, version + 1):
        return 0
    chosen, least, is_lower = bucket + 1, 64, lower > -UNBOUNDED
    for entry in entries_of(bucket, key):
        old = table[entry + width]
        if old and key_at(table, entry, key) == key:
            old_lower, old_upper = bounds_in(old)
            lower, upper = max(lower, old_lower), min(upper, old_upper)
            chosen, least, effort = entry, 0, max(effort, old >> EFFORT)
            break
        if old >> EFFORT < least:
            chosen, least = entry, old >> EFFORT
    for at in range(width):
        atomic_store(table, chosen + at, key[at])
    facts = facts_of(lower, upper, lower if is_lower else upper)
    atomic_store(table, chosen + width, effort << EFFORT | facts)
    atomic_store(table, bucket, version + 2)
    return least


def key_at(table: WordArray, entry: int, like: Words) -> Words:
    for at in range(len(like)):
        like = put(like, at, table[entry + at])
    return like
