"""A transposition table of one word an entry, for keys of one word and small values.

The hash of such a key is a permutation, so it names the key exactly. A bucket's place tells its
top 19 bits, and the entry holds the rest:

    | low bits of the hash: 45 | effort: 5 | upper: 7 | lower: 7 |

An entry is read and written whole, so threads need no lock. An empty one is 0.
"""

from statespace.compiler.hooks import UNBOUNDED
from statespace.compiler.intrinsics import atomic_load, atomic_store
from statespace.compiler.words import Array, scale

BUCKET = 4  # entries
FACT_BITS = 19
FACTS = (1 << FACT_BITS) - 1
FIELD, MIDDLE = 127, 64  # the two ends of a field stand for "no bound"
LARGEST = 62
LEAST_BYTES = 8 * BUCKET << FACT_BITS + 1


def bucket_of(table: Array, mixed: int) -> int:
    return scale(mixed, len(table) // BUCKET) * BUCKET


def look_up(table: Array, mixed: int) -> tuple[int, int]:
    """The bounds stored for the key with this hash."""
    bucket, name, facts = bucket_of(table, mixed), mixed << FACT_BITS, FIELD << 7
    for at in range(BUCKET):
        entry = atomic_load(table, bucket + at)
        facts = entry if entry & ~FACTS == name and entry else facts
    return bounds_in(facts)


def bounds_in(entry: int) -> tuple[int, int]:
    lower, upper = entry & FIELD, entry >> 7 & FIELD
    return lower - MIDDLE if lower else -UNBOUNDED, upper - MIDDLE if upper < FIELD else UNBOUNDED


def record(table: Array, mixed: int, lower: int, upper: int, effort: int) -> int:
    """Add to what is known of a key. Return the effort of the entry that had to go, or 0.

    A bound that does not fit is weakened until it does.
    """
    bucket, name = bucket_of(table, mixed), mixed << FACT_BITS
    lower = max(0, min(lower + MIDDLE, FIELD - 1))
    upper = max(1, min(upper + MIDDLE, FIELD))
    chosen, least = bucket, 32
    for at in range(BUCKET):
        old = atomic_load(table, bucket + at)
        if old & ~FACTS == name and old:
            lower, upper = max(lower, old & FIELD), min(upper, old >> 7 & FIELD)
            chosen, least, effort = bucket + at, 0, max(effort, old >> 14 & 31)
            break
        if old >> 14 & 31 < least:
            chosen, least = bucket + at, old >> 14 & 31
    atomic_store(table, chosen, name | min(effort, 31) << 14 | upper << 7 | lower)
    return least


def rehash(old: Array, first: int, end: int, table: Array) -> None:
    """Copy some entries of an old table into a larger one."""
    buckets = len(old) // BUCKET
    for at in range(first, end):
        entry = old[at]
        if entry:
            least = ((at // BUCKET << 32) + buckets - 1) // buckets << 32  # of the bucket's hashes
            mixed = least + ((entry >> FACT_BITS) - least & (1 << 64 - FACT_BITS) - 1)
            lower, upper = bounds_in(entry)
            record(table, mixed, lower, upper, entry >> 14 & 31)
