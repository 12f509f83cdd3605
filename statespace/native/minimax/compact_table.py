"""The compact form of the transposition table: one word an entry.

It is for keys of one word and small values. The hash of such a key is a permutation, so it names
the key exactly. A bucket's place tells its top 19 bits, and the entry holds the rest:

    | low bits of the hash: 45 | effort: 5 | upper: 7 | lower: 7 |

An entry is read and written whole, so threads need no lock. An empty one is 0.
"""

from statespace.compiler.hooks import UNBOUNDED
from statespace.compiler.intrinsics import atomic_load, atomic_store
from statespace.compiler.words import scale
from statespace.core.arrays import WordArray

BUCKET = 4  # entries
FACT_BITS = 19
FACTS = (1 << FACT_BITS) - 1
FIELD, MIDDLE = 127, 64  # the two ends of a field stand for "no bound"
LARGEST = 62
LEAST_BYTES = 8 * BUCKET << FACT_BITS + 1


def bucket_of(table: WordArray, hashed: int) -> int:
    return scale(hashed, len(table) // BUCKET) * BUCKET


def look_up(table: WordArray, hashed: int) -> tuple[int, int]:
    """The bounds stored for the key with this hash."""
    bucket, tag, facts = bucket_of(table, hashed), hashed << FACT_BITS, FIELD << 7
    for at in range(BUCKET):
        entry = atomic_load(table, bucket + at)
        facts = entry if entry & ~FACTS == tag and entry else facts
    return bounds_in(facts)


def bounds_in(entry: int) -> tuple[int, int]:
    lower, upper = entry & FIELD, entry >> 7 & FIELD
    return lower - MIDDLE if lower else -UNBOUNDED, upper - MIDDLE if upper < FIELD else UNBOUNDED


def record(table: WordArray, hashed: int, lower: int, upper: int, effort: int) -> int:
    """Add to what is known of a key. Return the effort of the entry that had to go, or 0.

    A bound that does not fit is weakened until it does.
    """
    bucket, tag = bucket_of(table, hashed), hashed << FACT_BITS
    lower = max(0, min(lower + MIDDLE, FIELD - 1))
    upper = max(1, min(upper + MIDDLE, FIELD))
    chosen, least = bucket, 32
    for at in range(BUCKET):
        old = atomic_load(table, bucket + at)
        if old & ~FACTS == tag and old:
            lower, upper = max(lower, old & FIELD), min(upper, old >> 7 & FIELD)
            chosen, least, effort = bucket + at, 0, max(effort, effort_in(old))
            break
        if effort_in(old) < least:
            chosen, least = bucket + at, effort_in(old)
    atomic_store(table, chosen, tag | min(effort, 31) << 14 | upper << 7 | lower)
    return least


def effort_in(entry: int) -> int:
    return entry >> 14 & 31


def hash_at(table: WordArray, at: int) -> int:
    """The whole hash of an entry: the one with its low bits that belongs in its bucket."""
    buckets = len(table) // BUCKET
    least = ((at // BUCKET << 32) + buckets - 1) // buckets << 32  # of the bucket's hashes
    return least + int((table[at] >> FACT_BITS) - least & (1 << 64 - FACT_BITS) - 1)
